package tests

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// filesIn gives the name and content of every file under dir.
func (w *world) filesIn(dir string) map[string]string {
	w.Helper()
	all := map[string]string{}
	w.ok(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name] = w.textOf(filepath.Join(dir, name))
		}
		return err
	}))
	return all
}

// leavesAlone runs an export that must fail and change nothing in dir.
func (w *world) leavesAlone(dir, says string, flags ...string) {
	w.Helper()
	before := fmt.Sprint(w.filesIn(dir))
	done := w.try(append([]string{"export", "Ana"}, flags...)...)
	w.equal(fmt.Sprint("refused ", flags), done.status != 0, true)
	w.contains("the refusal", done.stderr, says)
	w.equal(fmt.Sprint("untouched by ", flags), fmt.Sprint(w.filesIn(dir)) == before, true)
}

func longMessages(n int) []sandbox.Message {
	messages := make([]sandbox.Message, n)
	for i := range messages {
		messages[i].Text = fmt.Sprintf("pedido%03d ", i+1) + strings.Repeat("cimento ", 100)
	}
	return messages
}

func TestAnOutputReplacesNothingWithoutForce(t *testing.T) {
	w, c := chatWithAna(t, append(longMessages(30), sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Voice, Data: []byte("a voice note")}})...)
	for _, taken := range []string{"m.txt", "m.txt.sha256", "m.txt.missing.csv", "m_vol002.txt"} {
		dir := t.TempDir()
		w.ok(os.WriteFile(filepath.Join(dir, taken), []byte("mine"), 0o600))
		w.leavesAlone(dir, taken+" already exists", "-o", filepath.Join(dir, "m.txt"))
	}
	dir := t.TempDir()
	w.leavesAlone(dir, `".docx"`, "-o", filepath.Join(dir, "m.docx"))
	w.leavesAlone(dir, `".docx"`, "-o", filepath.Join(dir, "m.docx"), "--format", "pdf", "--force")
	w.leavesAlone(dir, "the format is csv", "-o", filepath.Join(dir, "m.pdf"), "--format", "csv")
	w.equal("an export was made before a refusal", strings.Contains(c.call("jobs", `{}`).raw, "job_id\":"), false)

	dotted := filepath.Join(t.TempDir(), "2026.1")
	w.run("export", "Ana", "-o", dotted+"/")
	w.leavesAlone(dotted, "--force", "-o", dotted)

	target := filepath.Join(dir, "m.TXT")
	first := as[result](w, w.run("export", "Ana", "-o", target, "--include-media", "--max-part-mb", "0.01"))
	voice := first.Files[len(first.Files)-2].Path
	w.ok(os.WriteFile(voice, []byte("trimmed by the user"), 0o600))
	w.leavesAlone(dir, filepath.Base(voice)+" already exists", "-o", filepath.Join(dir, "other.html"))
	w.run("export", "Ana", "-o", filepath.Join(dir, "other.html"), "--force")

	// The volumes of the export that is replaced go, and the attachment that the other one lists stays.
	w.run("export", "Ana", "-o", target, "--force")
	w.run("verify", dir)
	w.equal("files left", len(w.filesIn(dir)), 5)

	w.ok(os.MkdirAll(filepath.Join(dir, "n.txt.sha256", "inner"), 0o700))
	w.ok(os.WriteFile(filepath.Join(dir, "n.txt"), []byte("mine"), 0o600))
	w.leavesAlone(dir, "is a folder", "-o", filepath.Join(dir, "n.txt"), "--force")
}

func TestOfExportsThatRaceForANameOneGetsIt(t *testing.T) {
	w, _ := chatWithAna(t, longMessages(4)...)
	dir := t.TempDir()
	var racers []*process
	for n := range 4 {
		racers = append(racers, w.start("export", "Ana", "--max-messages", fmt.Sprint(n+1), "-o", filepath.Join(dir, "m.pdf")))
	}
	var winners []string
	for _, racer := range racers {
		if done := racer.finish(); done.status == 0 {
			winners = append(winners, done.stdout)
		}
	}
	if len(winners) != 1 {
		t.Fatalf("%d exports took the name", len(winners))
	}
	w.content(as[result](w, winners[0]).Files[0]) // which checks its hash
	w.run("verify", dir)
}

func TestChatsOfTheSameNameGetDifferentFiles(t *testing.T) {
	var lines []sandbox.Line
	names := []string{"Roberto Almeida", "Roberto Almeida", "ROBÉRTO ALMEIDA 🔧", "李明", "🌻"}
	for n, name := range names {
		lines = append(lines,
			sandbox.Line{Contact: &sandbox.Contact{Phone: memberPhone(n), Name: name}},
			sandbox.Line{Message: sandbox.Message{Chat: memberPhone(n), Media: &sandbox.Media{Kind: sandbox.Voice, Data: []byte{byte(n)}}}})
	}
	w := newWorld(t, sandbox.Options{}, lines...)
	c := w.link()
	dir := t.TempDir()
	var taken []string
	for n := range names {
		copied := as[result](w, w.run("export", "+"+memberPhone(n), "--include-media", "-o", dir))
		name := filepath.Base(copied.Files[0].Path)
		taken = append(taken, name, filepath.Dir(copied.Files[1].Path))
		label, _, _ := strings.Cut(name, copied.Chat.ID)
		w.contains("the name in the profile", c.export(`{"chat_id": %s}`, copied.Chat.ID).Files[0].Path, label+copied.Chat.ID)
	}
	slices.Sort(taken)
	w.equal("different documents and folders", len(slices.Compact(taken)), 2*len(names))
	w.run("verify", dir)
}

func TestAnImportedChatIsNoNamesakeOfItsSender(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.run("import", w.saveExport("Conversa do WhatsApp com Duda.txt", []byte("25/03/2025 09:00 - Duda: oi\n")))
	name := filepath.Base(as[result](w, w.run("export", "Duda")).Files[0].Path)
	w.equal(name+" is the chat's name and a date", len(name), len("duda_2025-03-25.json"))
}
