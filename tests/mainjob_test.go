package tests

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

// content reads an exported file, and checks it against what the result says of it.
func (w *world) content(f file) string {
	w.Helper()
	data, err := os.ReadFile(f.Path)
	w.ok(err)
	w.equal("size of "+f.Path, len(data), f.Bytes)
	w.equal("hash of "+f.Path, fmt.Sprintf("%x", sha256.Sum256(data)), f.SHA256)
	return string(data)
}

func TestMainJob(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, invented()...)

	// The client is usually set up, and running, before the account is linked.
	c := w.serve()
	w.equal("connection before auth", c.call("status", `{}`).Connection, "not_linked")
	auth := w.start("auth", "--qr-text", "--no-open")
	code := auth.line()
	w.eventually("the warning", func() bool { return strings.Contains(auth.stderr.String(), "can ban an account") })
	w.ok(w.server.PairQR(code))
	done := auth.finish()
	w.equal("auth's exit status", done.status, 0)
	w.contains("auth's progress", done.stderr, "Syncing:")
	w.contains("auth's result", done.stdout, "setup CLIENT")
	w.equal("full history asked for", w.server.Status().FullSync, true)
	c.settle()

	week := c.call("get_messages", `{"selector": "ana lima", "period": "últimos 7 dias"}`)
	w.equal("days read", week.Period.To.Sub(week.Period.From), 7*24*time.Hour)
	w.equal("coverage of the week", week.Coverage.verdict(), "complete period_covered")
	var want []string
	for _, line := range invented() {
		if line.Chat == sandbox.AnaLimaPhone && !line.Time.Before(week.Period.From) && line.React == "" {
			want = append(want, line.Text)
		}
	}
	if slices.Reverse(want); len(want) == 0 || !slices.Equal(texts(week.Messages), want) {
		t.Errorf("the week reads %q, want %q", texts(week.Messages), want)
	}

	export := c.call("get_chat", `{"selector": "condominio", "period": "últimos 30 dias"}`)
	w.equal("export", export.Status+" "+export.Coverage.verdict(), "done complete period_covered")
	text := w.content(export.Files[0])
	document := as[result](w, text)
	w.equal("format", document.Format, "wamcp.export/1")
	w.equal("coverage in the file", document.Coverage.verdict(), "complete period_covered")
	w.equal("messages in the file", len(document.Messages), export.MessageCount)
	w.equal("an address in the file", address.FindString(text), "")
	read := c.readAll("get_messages", `{"chat_id": %s, "period": "últimos 30 dias", "order": "oldest", "cursor": %s}`, export.Chat.ID)
	if len(read) < 50 || len(document.Participants) < 3 || !slices.Equal(texts(document.Messages), texts(read)) {
		t.Errorf("the export has %d messages and %d participants; reading gives %d", len(document.Messages), len(document.Participants), len(read))
	}
	pdf := c.call("get_chat", `{"selector": "condominio", "period": "últimos 30 dias", "format": "pdf"}`)
	w.equal("start of the PDF", w.content(pdf.Files[0])[:5], "%PDF-")

	action := c.call("send_message", `{"selector": "Ana Lima", "text": "Chego às 15h 🎂"}`)
	w.equal("phrase", action.ConfirmationPhrase, "CONFIRMO ENVIAR PARA Ana Lima (final 0001) "+action.ActionID)
	w.equal("prepared", action.Status+" "+action.Target.Phone+" "+action.Preview, "pending_confirmation +5511900000001 Chego às 15h 🎂")
	w.equal("needs approval, since the group was read", action.NeedsApproval, true)
	w.approveAtTerminal(action, "sim\n")
	w.equal("frames after prepare", w.frames(), 0)
	c.close()
	c = w.serve()
	first, second := c.confirm(action), c.confirm(action)
	w.equal("first confirmation", fmt.Sprint(first.Status, first.Sent, first.Replayed), "senttrue false")
	w.equal("second confirmation", fmt.Sprint(second.Status, second.Sent, second.Replayed), "senttrue true")
	w.equal("frames", w.frames(), 1)
	w.eventually("delivery", func() bool {
		return c.call("jobs", `{"op": "get", "action_id": %s}`, action.ActionID).Delivery == "delivered"
	})
	sent := w.server.Sent()[0]
	w.equal("received", fmt.Sprint(sent.Text, sent.Received), "Chego às 15h 🎂map[5511900000001:1]")
	w.equal("newest message", c.call("get_messages", `{"selector": "Ana Lima", "limit": 1}`).Messages[0].ID, first.MessageID)

	whatsapp := w.server.Status()
	w.equal("presences", fmt.Sprint(slices.Compact(whatsapp.Presences)), "[unavailable]")
	w.equal("read receipts", len(whatsapp.ReadReceipts), 0)
}

func TestPDFStatesItsCoverageOnTheFirstPage(t *testing.T) {
	need.Program(t, "pdftotext")
	w, c := linked(t)
	export := c.call("get_chat", `{"selector": "condominio", "format": "pdf", "max_messages": 20}`)
	page, err := exec.Command("pdftotext", "-l", "1", export.Files[0].Path, "-").Output()
	w.ok(err)
	for _, part := range []string{sandbox.CondoName, "limit_reached", "+5511900000000"} {
		w.contains("the first page", string(page), part)
	}
}

func TestDemo(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	folder := t.TempDir()
	w.contains("the demo", w.run("demo", "-o", folder), "sent, replayed: true. Frames at the server: 1.")
	for _, pattern := range []string{"*.json", "*.pdf"} {
		files, err := filepath.Glob(filepath.Join(folder, pattern))
		w.ok(err)
		w.equal(pattern+" files", len(files), 1)
		w.ok(os.WriteFile(files[0], []byte("mine"), 0o600))
	}
	before := w.filesIn(folder)
	w.run("demo", "-o", folder)
	after := w.filesIn(folder)
	w.equal("files after a second demo", len(after), 2*len(before))
	for name, content := range before {
		w.equal(name+" is untouched", after[name] == content, true)
	}
	if _, err := os.Stat(w.dataDir); err == nil {
		t.Error("the demo touched the data folder")
	}
}

func TestSandboxServerUsesNeitherTheProfileNorTheNetwork(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	c := w.serve("--sandbox")
	w.equal("connection", c.call("status", `{}`).Connection, "connected")
	w.equal("send", c.confirm(c.call("send_message", `{"selector": "mae", "text": "Eu levo a senhora."}`)).Status, "sent")
	export := c.call("get_chat", `{"selector": "Marcos"}`)
	w.equal("export", export.Coverage.verdict(), "complete start_of_history")
	c.close()
	for _, path := range []string{w.dataDir, export.Files[0].Path} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s exists", path)
		}
	}
	w.equal("logins through the environment's proxy", w.server.Status().Counters["logins"], 0)
}
