package tests

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// An invented chat, as an Android phone in Portuguese exports it.
const exportedChat = `14/03/2025 09:00 - As mensagens e ligações são protegidas com a criptografia de ponta a ponta. Toque para saber mais.
14/03/2025 09:00 - Lúcia Prado: Bom dia! O orçamento da reforma já saiu?
14/03/2025 09:12 - Otávio: orçamento.pdf (arquivo anexado)
Segue, com a mão de obra.
14/03/2025 09:30 - Lúcia Prado: ok
14/03/2025 09:30 - Lúcia Prado: ok
16/03/2025 18:05 - Lúcia Prado: <Mídia oculta>
17/03/2025 08:00 - Otávio: Começamos na segunda.
`

type importResult struct {
	ChatID     string   `json:"chat_id"`
	Imported   int      `json:"imported"`
	Duplicates int      `json:"duplicates"`
	DateOrder  string   `json:"date_order"`
	Timezone   string   `json:"timezone"`
	SHA256     string   `json:"sha256"`
	Warnings   []string `json:"warnings"`
}

func (r importResult) counts() string {
	return fmt.Sprintf("%d new, %d duplicates", r.Imported, r.Duplicates)
}

func (w *world) saveExport(name string, content []byte) string {
	w.Helper()
	path := filepath.Join(w.TempDir(), name)
	w.ok(os.WriteFile(path, content, 0o600))
	return path
}

func (w *world) importFile(path string, flags ...string) importResult {
	w.Helper()
	done := w.try(append([]string{"import", path, "--json"}, flags...)...)
	if done.status != 0 || done.stderr != "" {
		w.Fatalf("import %q: %+v", flags, done)
	}
	return as[importResult](w, done.stdout)
}

func (w *world) zippedExport() []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, f := range [][2]string{{"Conversa do WhatsApp com Lúcia Prado.txt", exportedChat}, {"orçamento.pdf", "%PDF-invented"}} {
		entry, err := archive.Create(f[0])
		w.ok(err)
		_, err = entry.Write([]byte(f[1]))
		w.ok(err)
	}
	w.ok(archive.Close())
	return data.Bytes()
}

func TestAnImportedChatWorksWithNoAccount(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	zipped := w.zippedExport()
	path := w.saveExport("download.zip", zipped)
	imported := w.importFile(path, "--me", "otavio")
	w.equal("import", imported.counts()+" "+imported.DateOrder+" "+imported.Timezone, "7 new, 0 duplicates dmy "+zoneName)
	w.equal("hash", imported.SHA256, fmt.Sprintf("%x", sha256.Sum256(zipped)))
	again := w.run("import", path)
	for _, part := range []string{"Imported 0 messages into Lúcia Prado (" + imported.ChatID + "); 7 were", zoneName, "dmy, because", "you are Otávio", "1 stored"} {
		w.contains("the report", again, part)
	}

	c := w.serve()
	all := c.call("get_messages", `{"selector": "lucia", "order": "oldest"}`)
	if len(all.Messages) != 7 {
		t.Fatal(all.raw)
	}
	w.equal("coverage of all time", all.Coverage.verdict(), "partial import_only")
	w.contains("coverage", all.raw, imported.SHA256)
	document := all.Messages[2]
	w.equal("the document", fmt.Sprint(document.Time.Format(time.RFC3339), document.FromMe, document.Text), "2025-03-14T09:12:00-03:00trueSegue, com a mão de obra.")
	w.equal("coverage inside the file", c.call("get_messages", `{"selector": "lucia", "period": "15/03/2025"}`).Coverage.verdict(), "complete period_covered")
	w.equal("coverage past its end", c.call("get_messages", `{"selector": "lucia", "period": "17/03/2025"}`).Coverage.verdict(), "partial import_only")

	w.equal("search", fmt.Sprint(texts(c.call("find", `{"query": "reforma", "sender": "Lúcia"}`).Messages)), "[Bom dia! O orçamento da reforma já saiu?]")
	info := as[struct {
		Participants []person
		Stats        struct {
			Messages int
			FromMe   int `json:"from_me"`
		}
	}](w, w.run("call", "whatsapp_get_chat_info", request(`{"chat_id": %s, "stats": true}`, imported.ChatID)))
	w.equal("messages, mine and participants", fmt.Sprint(info.Stats.Messages, info.Stats.FromMe, len(info.Participants)), "6 2 2")
	w.equal("the attachment", w.content(c.call("get_media", `{"message_id": %s}`, document.ID).file), "%PDF-invented")
	w.contains("the hint for omitted media", c.refuses("media_unavailable", "get_media", `{"message_id": %s}`, all.Messages[5].ID).Hint, "with media")

	text := w.content(c.call("get_chat", `{"chat_id": %s}`, imported.ChatID).Files[0])
	export := as[result](w, text)
	w.equal("the JSON export", fmt.Sprint(len(export.Messages), export.Coverage.verdict()), "7partial import_only")
	w.contains("the JSON export", text, imported.SHA256)
	w.equal("the PDF", w.content(c.call("get_chat", `{"chat_id": %s, "format": "pdf"}`, imported.ChatID).Files[0])[:5], "%PDF-")

	w.contains("the refusal to send", c.refuses("invalid_request", "send_message", `{"chat_id": %s, "text": "oi"}`, imported.ChatID).Message, "imported")
}

func TestImportRefusesBadInput(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	good, zipped := w.saveExport("chat.txt", []byte(exportedChat)), w.zippedExport()
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{w.saveExport("notes.txt", []byte("comprar cimento\n"))}, 1, "export"},
		{[]string{w.saveExport("cut.zip", zipped[:len(zipped)/2])}, 1, "damaged"},
		{[]string{w.saveExport("either.txt", []byte("03/04/2025 10:00 - Ann: hi\n"))}, 1, "--date-order"},
		{[]string{good, "--me", "Zé"}, 1, `"Lúcia Prado", "Otávio"`},
		{[]string{good, "--into", "Zé"}, 1, "no chat"},
		{[]string{good, "--date-order", "soon"}, 2, "dmy"},
		{nil, 2, "--help"},
	} {
		done := w.try(append([]string{"import"}, c.args...)...)
		w.equal(fmt.Sprint("status and output of ", c.args), fmt.Sprint(done.status, done.stdout), fmt.Sprint(c.status))
		w.contains("the refusal", done.stderr, c.says)
	}
	w.equal("code with --json", as[result](w, w.try("import", good, "--me", "Zé", "--json").stdout).Error.Code, "invalid_request")
	w.equal("chats", as[result](w, w.run("call", "whatsapp_status")).Archive.Chats, 0)
}

// exportOf writes lines as the phone would export them, and lists their texts.
func exportOf(lines []sandbox.Line) (export []byte, all []string) {
	for _, line := range lines {
		name := "Marcos"
		if line.FromMe {
			name = "Renata"
		}
		export, all = fmt.Appendf(export, "%s - %s: %s\n", line.Time.In(zone).Format("02/01/2006 15:04"), name, line.Text), append(all, line.Text)
	}
	return export, all
}

func TestImportIntoALinkedChatDoublesNothing(t *testing.T) {
	var lines []sandbox.Line
	now := time.Now()
	for i := range 30 {
		lines = append(lines, sandbox.Line{Message: sandbox.Message{
			Chat: sandbox.AnaLimaPhone, FromMe: i%2 == 0, Text: fmt.Sprint("parcela ", i), Time: now.AddDate(0, 0, 10*i-305),
		}})
	}
	w := newWorld(t, sandbox.Options{HistoryDays: 100}, lines...)
	c := w.link()
	const everything = `{"selector": %s, "order": "oldest", "cursor": %s}`
	synced := len(c.readAll("get_messages", everything, sandbox.AnaLimaPhone))
	export, want := exportOf(lines[5:])
	path := w.saveExport("chat.txt", export)

	w.contains("the refusal of a wrong zone", w.try("import", path, "--into", sandbox.AnaLimaPhone, "--timezone", "UTC").stderr, "3h earlier")
	w.equal("import", w.importFile(path, "--into", sandbox.AnaLimaPhone).counts(), importResult{Imported: 25 - synced, Duplicates: synced}.counts())
	before := c.readAll("get_messages", everything, sandbox.AnaLimaPhone)
	w.equal("the chat", strings.Join(texts(before), ","), strings.Join(want, ","))
	w.equal("sides of the oldest two", fmt.Sprint(before[0].FromMe, before[1].FromMe), "false true")

	// Fetching what is older than the file takes the phone through the file's stretch.
	w.equal("export", c.call("get_chat", `{"selector": %s}`, sandbox.AnaLimaPhone).Coverage.verdict(), "complete start_of_history")
	_, want = exportOf(lines)
	after := c.readAll("get_messages", everything, sandbox.AnaLimaPhone)
	w.equal("the chat after backfill", strings.Join(texts(after), ","), strings.Join(want, ","))
	w.equal("an imported message, by its old ID", c.call("get_message", `{"message_id": %s}`, before[0].ID).Message.ID, after[5].ID)
}
