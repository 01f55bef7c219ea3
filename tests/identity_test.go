package tests

import (
	"fmt"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// nextSecond waits for the clock to tick, since coverage is kept in whole seconds.
func (w *world) nextSecond() {
	start := time.Now().Unix()
	w.eventually("the next second", func() bool { return time.Now().Unix() > start })
}

func TestLateMappingMakesOneChatAndKeepsEveryID(t *testing.T) {
	const lia = "5511900000021"
	start := time.Now().Add(-time.Hour)
	w, c := withCast(t, sandbox.Line{Contact: &sandbox.Contact{Phone: lia, Addressing: sandbox.NumberOnly}},
		sandbox.Line{Message: sandbox.Message{Chat: lia, Text: "antiga", Time: start.AddDate(0, 0, -1)}})

	w.ok(w.server.Seed(sandbox.Line{Contact: &sandbox.Contact{Phone: lia, PushName: "lia ✨", Addressing: sandbox.LIDOnly}}))
	w.deliver(sandbox.Message{ID: "HIDDEN", Chat: lia, Text: "oculta", Time: start})
	w.deliver(sandbox.Message{Chat: choir, Sender: lia, Text: "no grupo", Time: start})
	c.settle()
	hidden, numbered := c.call("find", `{"query": "oculta"}`).Messages[0], c.call("find", `{"query": "antiga"}`).Messages[0]
	w.equal("the hidden sender", hidden.Sender, "~lia ✨")
	w.equal("her number, while hidden", c.call("get_messages", `{"chat_id": %s}`, hidden.ChatID).Chat.Phone, "")
	if hidden.SenderID == numbered.SenderID || hidden.ChatID == numbered.ChatID {
		t.Fatal("the two addresses were one person before the mapping came")
	}

	w.ok(w.server.Seed(sandbox.Line{Contact: &sandbox.Contact{Phone: lia, Name: "Lia Reis", Addressing: sandbox.ByNumber}}))
	w.deliver(sandbox.Message{Chat: lia, Text: "pelo número", Time: start.Add(time.Minute)})
	w.deliver(sandbox.Message{Chat: lia, Text: "oculta, editada", Edit: "HIDDEN", Time: start.Add(2 * time.Minute)})
	w.ok(w.server.Redeliver("HIDDEN"))
	c.settle()
	w.eventually("the saved name", func() bool { return len(c.call("find", `{"query": "Lia Reis", "scope": "contacts"}`).Contacts) == 1 })

	w.equal("chats", len(c.call("list_chats", `{"kind": "direct"}`).Chats), 1)
	for _, selector := range []string{hidden.ChatID, numbered.ChatID, "lia reis", "11 90000-0021"} {
		w.equal("the chat as "+selector, c.said(selector), "antiga|oculta, editada|pelo número")
	}
	for _, id := range []string{hidden.SenderID, numbered.SenderID} {
		w.equal("messages by "+id, len(c.call("find", `{"sender": %s}`, id).Messages), 4)
		contact := as[person](w, c.call("get_contact", `{"contact_id": %s}`, id).raw)
		w.equal("the contact", fmt.Sprint(contact.Name, " ", contact.NameSource, " ", contact.Phone), "Lia Reis saved +"+lia)
	}
	old := c.call("get_message", `{"message_id": %s}`, hidden.ID).Message
	w.equal("the old message", old.Sender+": "+old.Text, "Lia Reis: oculta, editada")
}

func TestNamesResolveWhenRead(t *testing.T) {
	const stranger = "5511900000022"
	w, c := withCast(t)
	w.deliver(sandbox.Message{Chat: choir, Sender: bia, Text: "Oi, @" + stranger, Mentions: []string{stranger}})
	w.deliver(sandbox.Message{Chat: stranger, FromMe: true, Text: "Quem é?"})
	c.settle()
	w.equal("with no name", c.said("Coral"), "Oi, @+"+stranger)
	w.deliver(sandbox.Message{Chat: stranger, PushName: "Téo 🚲", Text: "Eu"})
	c.settle()
	w.equal("with a self-chosen name", c.said("Coral"), "Oi, @~Téo 🚲")
	w.ok(w.server.Seed(sandbox.Line{Contact: &sandbox.Contact{Phone: stranger, Name: "Teodoro"}}))
	w.eventually("the saved name", func() bool { return c.said("Coral") == "Oi, @Teodoro" })
	w.deliver(sandbox.Message{Chat: stranger, PushName: "Mãe", Text: "Troquei de número"})
	c.settle()
	w.equal("after another self-chosen name", c.said("Coral"), "Oi, @Teodoro")
}

func TestNumbersAsBraziliansTypeThem(t *testing.T) {
	const short, long, landline, abroad = "553188880005", "5521977770006", "551133330007", "351912000008"
	var lines []sandbox.Line
	for _, number := range []string{short, long, landline, abroad} {
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: number, Text: "oi"}})
	}
	w, c := withCast(t, lines...)
	for number, spellings := range map[string][]string{
		short: {
			"(31) 98888-0005", "31 8888-0005", "+55 31 9 8888-0005", "5531988880005", "031 98888 0005", "0 15 31 98888-0005", "98888-0005", "8888-0005",
			"\u202a+55\u00a031\u00a098888\u20110005\u202c", // as copied from WhatsApp
		},
		long:     {"21977770006", "(21) 7777-0006", "+55 (21) 97777.0006", "552177770006"},
		landline: {"(11) 3333-0007", "3333-0007"},
		abroad:   {"+351 912 000 008", "351912000008"},
	} {
		for _, typed := range spellings {
			w.equal("the chat of "+typed, c.try("get_messages", `{"selector": %s}`, typed).Chat.Phone, "+"+number)
			found := c.call("find", `{"query": %s, "scope": "chats"}`, typed).Chats
			w.equal("a search for "+typed, len(found) == 1 && found[0].Phone == "+"+number, true)
		}
	}
	for _, other := range []string{"(32) 98888-0005", "(11) 93333-0007", "93333-0007"} {
		c.refuses("not_found", "get_messages", `{"selector": %s}`, other)
	}
}

func TestAnotherAccountIsRefused(t *testing.T) {
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "minha"}})
	c.close()
	w.run("logout")
	w.startWhatsApp(sandbox.Options{Phone: "5521900000099"}, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "alheia"}})

	auth := w.start("auth", "--qr-text", "--no-open")
	if w.server.PairQR(auth.line()) == nil {
		t.Error("the phone was told that it is linked")
	}
	done := auth.finish()
	w.equal("auth's exit status", done.status, 1)
	for _, part := range []string{"+" + sandbox.OwnerPhone, "+5521900000099", "--profile"} {
		w.contains("the refusal", done.stderr, part)
	}
	c = w.serve()
	w.equal("connection", c.call("status", `{}`).Connection, "not_linked")

	w.pair("--profile", "loja")
	other := w.serve("--profile", "loja")
	other.settle()
	w.equal("the other profile", other.said("+"+bia), "alheia")
	w.equal("the first profile", c.said("Bia"), "minha")
}

func TestRelinkingKeepsIDsAndOwnsUpToTheTimeAway(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast(sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "antes", Time: time.Now().AddDate(0, 0, -9)}})...)
	const week = `{"selector": "Bia", "period": "últimos 7 dias"}`
	c := w.link()
	before := c.call("get_messages", `{"selector": "Bia"}`)
	w.run("logout")
	w.deliver(sandbox.Message{Chat: bia, Text: "enquanto isso"})
	w.deliver(sandbox.Message{Chat: bia, Text: "e mais"})
	w.nextSecond()
	w.equal("while unlinked", c.call("get_messages", week).Coverage.verdict(), "partial offline")

	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.DownloadError, Code: 400, Count: sandbox.Always}))
	w.pair()
	w.awaitState(c, "connected")
	away := c.call("get_messages", week).Coverage
	w.equal("before history comes", away.verdict()+" "+away.causes(), "partial not_backfilled disconnected")

	w.fault(sandbox.Clear, 0)
	c.settle()
	w.equal("after history", c.call("get_messages", week).Coverage.verdict(), "complete period_covered")
	w.equal("messages", c.said(before.Chat.ID), "antes|enquanto isso|e mais")
	after := c.call("get_messages", `{"selector": "Bia", "order": "oldest"}`)
	w.equal("IDs", after.Chat.ID+after.Messages[0].ID+after.Messages[0].SenderID, before.Chat.ID+before.Messages[0].ID+before.Messages[0].SenderID)
}
