package tests

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

const day = 24 * time.Hour

// archiveHolds looks for text in the bytes of a closed archive.
func (w *world) archiveHolds(text string) bool {
	w.Helper()
	data, err := os.ReadFile(w.inProfile("archive.db"))
	w.ok(err)
	return bytes.Contains(data, []byte(text))
}

func TestRetentionRemovesAllThatIsKeptOfOldMessages(t *testing.T) {
	paper := documentFile("ata.txt", "text/plain", "carambola")
	w := newWorld(t, sandbox.Options{HistoryDays: 365}, cast(
		sandbox.Line{Message: sandbox.Message{Chat: bia, Time: ago(50 * day), Text: "ata", Media: &paper}},
		sandbox.Line{Message: sandbox.Message{ID: "OLD", Chat: bia, Time: ago(40 * day), Text: "a senha é jabuticaba"}},
		sandbox.Line{Message: sandbox.Message{Chat: bia, FromMe: true, Time: ago(29 * day), Text: "anotado", ReplyTo: "OLD"}},
		sandbox.Line{Message: sandbox.Message{Chat: choir, Sender: duda, Time: ago(day), Text: "ensaio"}})...)
	c := w.link()
	w.equal("before", c.exported(`{"selector": "Bia"}`)+", "+c.exported(`{"selector": "Coral"}`), "done complete start_of_history 3, done complete start_of_history 1")
	w.equal("the paper", c.understand(c.idOf("ata"))[0].Text, "carambola")
	w.equal("the default", c.call("settings", `{}`).Settings["retention_days"], "0")
	c.refuses("forbidden", "settings", `{"op": "set", "key": "retention_days", "value": "30"}`)

	w.contains("what the owner is told", w.try("config", "set", "retention_days", "30", "--yes").stderr, "remove 2 message")
	w.eventually("the server to apply it", func() bool { return !w.isCached(paper.Data) })
	all := c.call("get_messages", `{"selector": "Bia"}`)
	w.equal("what is left", fmt.Sprint(texts(all.Messages), all.Coverage.verdict()), "[anotado]partial retention")
	if gaps := all.Coverage.Gaps; len(gaps) != 1 || gaps[0].Cause != "pruned" || all.Coverage.From.Before(ago(31*day)) {
		t.Errorf("coverage: %+v", all.Coverage)
	}
	w.equal("a recent period", c.call("get_messages", `{"selector": "Bia", "period": "últimos 30 dias"}`).Coverage.Complete, true)
	w.equal("a chat that lost nothing", c.call("get_messages", `{"selector": "Coral"}`).Coverage.verdict(), "complete start_of_history")
	found := c.call("find", `{"query": "carambola"}`)
	w.equal("a search", fmt.Sprint(len(found.Messages), " ", found.Coverage.verdict()), "0 partial retention")
	w.contains("an export", w.readable(c.export(`{"selector": "Bia", "format": "txt"}`).Files[0]), "prazo")
	c.close()
	w.equal("the text is in the archive", w.archiveHolds("abuticaba"), false)
	w.equal("the transcript is in the archive", w.archiveHolds("arambola"), false)
}

func TestHistoryAndBackfillStopAtTheRetention(t *testing.T) {
	lines := slices.Delete(daily(bia, 230), 199, 201) // none at the edge, which moves at midnight
	w := newWorld(t, sandbox.Options{HistoryDays: 10}, cast(lines...)...)
	w.run("config", "set", "retention_days", "30")
	c := w.link()
	asked := w.phoneRequests()
	w.equal("a read", c.call("get_messages", `{"selector": "Bia"}`).Coverage.verdict(), "partial not_backfilled")
	for range 2 {
		w.equal("an export", c.exported(`{"selector": "Bia"}`), "done partial retention 29")
	}
	w.equal("a period before it", c.exported(`{"selector": "Bia", "period": "há 100 dias"}`), "done partial retention 0")
	w.equal("pages asked for", w.phoneRequests()-asked, 1)

	w.run("config", "set", "retention_days", "0")
	w.equal("once lifted", c.call("get_chat", `{"selector": "Bia"}`).Coverage.Complete, false)
}

func TestAnImportSaysWhatTheRetentionLeavesOut(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	var lines strings.Builder
	for _, age := range []time.Duration{60, 45, 20, 2} {
		fmt.Fprintf(&lines, "%s - Lúcia: há %d dias\n", ago(age*day).In(zone).Format("02/01/2006 15:04"), int(age))
	}
	path := w.saveExport("Conversa do WhatsApp com Lúcia.txt", []byte(lines.String()))
	w.run("config", "set", "retention_days", "30")
	first := w.importFile(path, "--date-order", "dmy")
	w.equal("the import", first.counts(), "2 new, 0 duplicates")
	w.contains("its warnings", fmt.Sprint(first.Warnings), "2 message(s) were left out")
	w.equal("again", w.importFile(path, "--date-order", "dmy").counts(), "0 new, 2 duplicates")
	c := w.serve("--offline")
	w.equal("inside the file", c.call("get_messages", `{"selector": "Lúcia", "period": "há 50 dias"}`).Coverage.verdict(), "partial retention")
	c.close()
	w.contains("a file that is all too old", w.try("import", w.saveExport("antiga.txt", []byte(exportedChat))).stderr, "retention_days")

	// As when days have passed since wamcp last ran.
	overdue := func() {
		w.ok(os.WriteFile(w.inProfile("settings.json"), []byte(`{"version": 1, "values": {"retention_days": "10"}}`), 0o600))
	}
	overdue()
	w.run("config", "set", "retention_days", "25")
	w.equal("raised in time", as[result](w, w.run("call", "status")).Archive.Messages, 2)
	overdue()
	w.equal("at the next start", w.serve("--offline").chatTexts("Lúcia"), "[há 2 dias]")
	w.run("config", "set", "retention_days")
	w.equal("once lifted", w.importFile(path, "--date-order", "dmy").counts(), "3 new, 1 duplicates")
}
