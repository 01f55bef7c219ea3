package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestAnImportIntoAnotherContactsChatIsRefused(t *testing.T) {
	w, c := withCast(t)
	path := w.saveExport("Conversa do WhatsApp com Duda.txt", []byte("25/03/2025 09:00 - Duda: te devo 500\n25/03/2025 09:01 - Renata: ok\n"))
	refused := w.try("import", path, "--into", "Bia")
	w.equal("the exit status", refused.status, 1)
	w.contains("the refusal", refused.stderr, "Duda (+"+duda+")")
	w.equal("Bia's chat", c.said("Bia"), "")

	w.run("import", path, "--into", "Bia", "--sender", "Duda=Bia")
	w.equal("the sender, on the owner's word", c.call("find", `{"query": "devo"}`).Messages[0].Sender, "Bia")
}

func TestAnImportInAWrongZoneIsNeitherDoubledNorStuck(t *testing.T) {
	w, c := withCast(t)
	start := time.Now().AddDate(0, 0, -3).In(zone)
	var export []byte
	var lines []sandbox.Line
	var want []string
	for i := range 100 {
		m := sandbox.Message{Chat: bia, Text: fmt.Sprint("recado ", i), Time: start.Add(time.Duration(i) * 7 * time.Minute)}
		export = fmt.Appendf(export, "%s - Bia: %s\n", m.Time.Format("02/01/2006 15:04"), m.Text)
		lines, want = append(lines, sandbox.Line{Message: m}), append(want, m.Text)
	}
	command := []string{"import", w.saveExport("chat.txt", export), "--into", "Bia", "--date-order", "dmy", "--timezone"}
	w.run(append(command, "America/Manaus")...)
	w.ok(w.server.Seed(lines[40:]...))
	w.ok(w.server.PushHistory())
	c.settle()
	w.equal("messages after history", strings.Count(c.said("Bia"), "recado"), 100)

	w.contains("the wrong zone again", w.try(append(command, "America/Manaus")...).stderr, "1h later")
	w.contains("the report", w.run(append(command, zoneName)...), "Moved:       40")
	w.equal("the chat", c.said("Bia"), strings.Join(want, "|"))
	w.equal("the first message's minute", c.call("find", `{"query": "\"recado 0\""}`).Messages[0].Time.Unix()/60, start.Unix()/60)
}
