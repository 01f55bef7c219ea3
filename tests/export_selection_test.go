package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// selectedJSON is a JSON export of an excerpt or a dossier.
type selectedJSON struct {
	Coverage  coverage `json:"coverage"`
	Selection struct{ Chosen, Omitted int }
	Chats     []struct {
		Chat         struct{ Name string }
		First        int      `json:"first_message"`
		MessageCount int      `json:"message_count"`
		Omitted      int      `json:"omitted"`
		Coverage     coverage `json:"coverage"`
	}
	Participants []struct{ Name string }
	Messages     []struct {
		Number        int
		Text, Chat    string
		Quote         *struct{ Text string }
		OmittedBefore int  `json:"omitted_before"`
		OmittedAfter  int  `json:"omitted_after"`
		Context       bool `json:"context"`
		QuoteOmitted  bool `json:"quote_omitted"`
	}
}

// outline gives each message's number and text, with the counts of omissions in brackets, and a + before context.
func (s selectedJSON) outline() string {
	var parts []string
	omit := func(n int) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("[%d]", n))
		}
	}
	for _, m := range s.Messages {
		omit(m.OmittedBefore)
		if m.Context {
			m.Text = "+" + m.Text
		}
		parts = append(parts, fmt.Sprint(m.Number, ":", m.Text))
		omit(m.OmittedAfter)
	}
	return strings.Join(parts, " ")
}

func (c *client) exportSelected(format string, args ...any) (all []selectedJSON) {
	c.w.Helper()
	for _, f := range c.export(format, args...).Files {
		if strings.HasSuffix(f.Path, ".json") {
			c.w.validExport(c.w.content(f))
			all = append(all, as[selectedJSON](c.w, c.w.content(f)))
		}
	}
	return all
}

// rentDispute has Bruno speak of the rent in his own chat and in the shop's group. Everybody is invented.
func rentDispute(t *testing.T) (*world, *client) {
	t.Helper()
	var lines []sandbox.Line
	for i, m := range []sandbox.Message{
		{Chat: brunoPhone, ID: "PRIVATE", FromMe: true, Text: "meu diagnóstico saiu"},
		{Chat: brunoPhone, ID: "DUE", ReplyTo: "PRIVATE", Text: "o aluguel venceu"},
		{Chat: brunoPhone, FromMe: true, Text: "pago o aluguel amanhã"},
		{Chat: brunoPhone, Text: "certo"},
		{Chat: brunoPhone, ReplyTo: "DUE", Text: "são dois aluguéis"},
		{Chat: brunoPhone, Text: "boa noite"},
		{Chat: shopGroup, Sender: sandbox.AnaLimaPhone, Text: "e o aluguel?"},
		{Chat: shopGroup, Sender: brunoPhone, Text: "aluguel sobe em março"},
	} {
		m.Time = ago(time.Duration(30-i) * time.Minute)
		lines = append(lines, sandbox.Line{Message: m})
	}
	return shop(t, lines...)
}

func TestAnExcerptMarksWhatItLeavesOutAndQuotesNoneOfIt(t *testing.T) {
	w, c := rentDispute(t)
	const rent = `{"selector": "Bruno", "query": "aluguel", "sender": "Bruno"`
	excerpt := c.exportSelected(rent + `}`)[0]
	w.equal("the excerpt", excerpt.outline(), "[2] 1:o aluguel venceu [2] 2:são dois aluguéis [1]")
	w.equal("its counts", fmt.Sprint(excerpt.Selection), "{2 5}")
	w.equal("its coverage", fmt.Sprint(excerpt.Coverage.Complete, " ", excerpt.Coverage.StopReason), "false selection")
	w.equal("a reply to what is left out", excerpt.Messages[0].Quote == nil && excerpt.Messages[0].QuoteOmitted, true)
	w.equal("a reply to what is there", excerpt.Messages[1].Quote.Text, "o aluguel venceu")
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		text := w.readable(c.export(rent+`, "format": %s}`, format).Files[0])
		w.contains("the document", text, "são dois aluguéis")
		if format != "json" {
			w.contains("the cover", text, "pode começar depois do início da conversa")
		}
		w.equal("what is left out", strings.Contains(text, "diagnóstico") || strings.Contains(text, "amanhã"), false)
	})

	w.equal("with context", c.exportSelected(`{"selector": "Bruno", "query": "venceu", "context": 1}`)[0].outline(),
		"[1] 1:+meu diagnóstico saiu 2:o aluguel venceu 3:+pago o aluguel amanhã [3]")
	newest := c.exportSelected(rent + `, "max_messages": 1}`)[0]
	w.equal("past the limit", newest.outline()+" "+newest.Coverage.StopReason, "[5] 1:são dois aluguéis [1] limit_reached")
	whole := c.exportSelected(`{"selector": "Ana Lima", "sender": "eu"}`)[0]
	w.equal("an excerpt that leaves nothing out", fmt.Sprint(whole.Selection.Omitted, whole.Coverage.Complete), "0 false")
	inGroup := c.exportSelected(`{"selector": "Loja", "query": "março"}`)[0]
	w.equal("the people named", fmt.Sprint(inGroup.Participants), "[{Bruno Dias}]")
}

func TestADossierNumbersThroughItsChatsAndItsVolumes(t *testing.T) {
	w, c := rentDispute(t)
	dossier := c.exportSelected(`{"selectors": ["Loja", "Ana Lima", "Bruno", "Bruno Dias"], "query": "aluguel", "sender": "Bruno"}`)[0]
	w.equal("the dossier", dossier.outline(), "[3] 1:aluguel sobe em março [2] 2:o aluguel venceu [2] 3:são dois aluguéis [1]")
	var chats []string
	for _, chat := range dossier.Chats {
		chats = append(chats, fmt.Sprint(chat.Chat.Name, " ", chat.First, chat.MessageCount, chat.Omitted, " ", chat.Coverage.StopReason))
	}
	w.equal("its chats", strings.Join(chats, "; "), "Loja 1 1 3 selection; Ana Lima 0 0 1 selection; Bruno Dias 2 2 5 selection")
	w.equal("a message's chat", dossier.Messages[1].Chat, "Bruno Dias")

	byID := c.exportSelected(`{"message_ids": [%s, %s, %s]}`, c.idOf("noite"), c.idOf("março"), c.idOf("venceu"))[0]
	w.equal("by IDs", byID.outline(), "[2] 1:o aluguel venceu [3] 2:boa noite [3] 3:aluguel sobe em março")

	for n := range 60 {
		w.deliver(sandbox.Message{Chat: []string{brunoPhone, sandbox.AnaLimaPhone}[n%2], Text: fmt.Sprint(n, strings.Repeat(" texto", 60))})
	}
	c.settle()
	const both = `{"selectors": ["Ana Lima", "Bruno"]`
	whole := c.exportSelected(both + `}`)[0]
	w.equal("whole chats", fmt.Sprint(len(whole.Messages), whole.Coverage.Complete), "68 true")
	var volumes []string
	for _, volume := range c.exportSelected(both + `, "max_part_mb": 0.012}`) {
		volumes = append(volumes, volume.outline())
	}
	w.equal("more than two volumes", len(volumes) > 2, true)
	w.equal("the volumes", strings.Join(volumes, " "), whole.outline())
	cut := c.exportSelected(both + `, "max_messages": 35}`)[0]
	w.equal("one chat cut", fmt.Sprint(cut.Chats[0].Coverage.Complete, cut.Coverage.Complete, " ", cut.Coverage.StopReason), "true false limit_reached")
}

func TestABadSelectionIsRefusedAndLeavesNoFile(t *testing.T) {
	w, c := rentDispute(t)
	due, march := c.idOf("venceu"), c.idOf("março")
	for _, query := range []string{"alugel", "aluguel jabuticaba"} {
		w.contains(query, c.refuses("not_found", "get_chat", `{"selector": "Bruno", "query": %s}`, query).Message, "no message matches")
	}
	c.refuses("invalid_request", "get_chat", `{"selector": "Bruno", "message_ids": [%s]}`, march)
	c.refuses("invalid_request", "get_chat", `{"message_ids": [%s], "period": "ano passado"}`, due)
	c.refuses("invalid_request", "get_chat", `{"message_ids": [%s], "query": "aluguel"}`, due)
	c.refuses("invalid_request", "get_chat", `{"selector": "Bruno", "context": 2}`)
	c.refuses("invalid_request", "get_chat", `{"selector": "Bruno", "all_chats": true}`)
	// An empty list or blank words must not be taken for the whole chat.
	for _, nothing := range []string{`"message_ids": []`, `"query": " "`, `"sender": " "`} {
		c.refuses("invalid_request", "get_chat", `{"selector": "Bruno", `+nothing+`}`)
	}
	left, err := os.ReadDir(w.inProfile("exports"))
	w.ok(err)
	w.equal("what is left", len(left), 0)

	dossier := c.export(`{"selectors": ["Bruno", "Loja"]}`)
	w.run("config", "set", "read_allow", "Bruno Dias")
	w.contains("the refusal", c.refuses("forbidden", "get_chat", `{"message_ids": [%s, %s]}`, due, march).Message, march)
	c.refuses("forbidden", "jobs", `{"op": "repeat", "job_id": %s}`, dossier.JobID)
	c.refuses("forbidden", "jobs", `{"op": "get", "job_id": %s}`, dossier.JobID)
}

func TestASenderIsOnePersonInAllOfADossier(t *testing.T) {
	w, c := shop(t,
		sandbox.Line{Contact: &sandbox.Contact{Phone: sandbox.AnaSouzaPhone, Name: "Ana Souza"}},
		sandbox.Line{Message: sandbox.Message{Chat: sandbox.AnaSouzaPhone, Time: ago(time.Hour), Text: "segue a guia"}},
		sandbox.Line{Message: sandbox.Message{Chat: shopGroup, Sender: sandbox.AnaLimaPhone, Time: ago(time.Minute), Text: "eu fecho"}})
	refusal := c.refuses("ambiguous", "get_chat", `{"selectors": ["Ana Souza", "Loja"], "sender": "Ana"}`)
	w.contains("the refusal", refusal.Message, "Ana Lima")
	w.equal("where only one of them wrote", c.exportSelected(`{"selectors": ["Bruno", "Loja"], "sender": "Ana"}`)[0].outline(), "[2] 1:eu fecho")
}

func TestAPurgeDeletesOnlyTheSelectionsThatHoldItsMessages(t *testing.T) {
	w, c := rentDispute(t)
	going := []result{
		c.export(`{"selectors": ["Loja", "Bruno"]}`), c.export(`{"selector": "Bruno", "query": "diagnóstico"}`),
		w.withoutContents(c.export(`{"selectors": ["Loja", "Bruno"], "query": "saiu"}`)),
	}
	staying := []result{c.export(`{"selectors": ["Loja", "Ana Lima"]}`), c.export(`{"selectors": ["Loja", "Bruno"], "query": "noite"}`)}
	c.perform(`{"kind": "purge_local", "query": "diagnóstico"}`)
	for i, export := range append(going, staying...) {
		w.equal(fmt.Sprintf("export %d is gone", i), !w.hasExport(export), i < len(going))
	}
	w.equal("files with the word", w.filesWith("diagnóstico", "actions", "jobs", "exports"), "")
	// Without its words, it would be the whole chat.
	c.refuses("invalid_request", "jobs", `{"op": "repeat", "job_id": %s}`, going[1].JobID)
}

func TestAPurgeDeletesADossierWithAHiddenChatAndDoesNotNameIt(t *testing.T) {
	w, c := rentDispute(t)
	going, staying := c.export(`{"selectors": ["Loja", "Bruno"], "query": "diagnóstico"}`), c.export(`{"selectors": ["Loja", "Bruno"], "query": "noite"}`)
	w.run("config", "set", "read_allow", "Bruno Dias")
	purge := c.perform(`{"kind": "purge_local", "query": "diagnóstico"}`)
	w.equal("the exports stay", fmt.Sprint(w.hasExport(going), w.hasExport(staying)), "false true")
	w.equal("the hidden chat is named", strings.Contains(strings.ToLower(purge.raw), "loja"), false)
	w.equal("files with the word", w.filesWith("diagnóstico", "actions", "jobs", "exports"), "")
}

func TestADossierIsNotWrittenOnceOneOfItsChatsIsHidden(t *testing.T) {
	w := behindASilentPhone(t)
	running := w.start("export", "Marcos", "Ana Lima", "--sender", "me", "--format", "txt")
	c := w.serve()
	job := c.askingExport()
	c.close()
	running.interrupt()
	w.run("config", "set", "read_allow", "Ana Lima")
	w.run("config", "set", "backfill_timeout", "1s")
	w.serve() // which goes on with the job
	w.eventually("the job to fail", func() bool { return strings.Contains(w.filesWith("not in read_allow", "jobs"), job) })
	left, err := os.ReadDir(w.inProfile("exports"))
	w.ok(err)
	w.equal("what is left", len(left), 0)
}

func TestAnExcerptCountsADeletedMessageButNotOneThatDisappeared(t *testing.T) {
	w, c := shop(t,
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, ID: "GONE", Time: ago(9 * time.Minute), Text: "aluguel apagado"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(8 * time.Minute), Revoke: "GONE"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(7 * time.Minute), Text: "aluguel temporário", Expiration: time.Minute}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(6 * time.Minute), Text: "aluguel pago"}})
	w.equal("the excerpt", c.exportSelected(`{"selector": "Bruno", "query": "aluguel"}`)[0].outline(), "[2] 1:aluguel pago")
}

func TestASelectionNamesASenderOfSeveralFilesOnce(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.importFile(w.saveExport("Conversa do WhatsApp com Lúcia Prado.txt", []byte(exportedChat)), "--me", "otavio")
	w.importFile(w.saveExport("Conversa do WhatsApp com Obra.txt", []byte("21/03/2024 10:00 - Lúcia Prado: oi\n21/03/2024 10:01 - Otávio: oi\n21/03/2024 10:02 - Ivo: oi\n")), "--me", "otavio")
	text := w.readable(w.serve().export(`{"selectors": ["Lúcia Prado", "Obra"], "sender": "Lúcia", "format": "txt"}`).Files[0])
	w.contains("the cover", text, "5 mensagens escolhidas")
	w.contains("the cover", text, "enviadas por Lúcia Prado.")
}

func TestAnEmptySelectionSaysWhenTheArchiveIsPartial(t *testing.T) {
	w, c := rentDispute(t)
	const absent = `{"selector": "Bruno", "query": "jabuticaba"}`
	w.contains("the hint", c.refuses("not_found", "get_chat", absent).Hint, "no typo is corrected")
	c.close()
	w.contains("the hint offline", w.serve("--offline").refuses("not_found", "get_chat", absent).Hint, "lacks part of the period")
}
