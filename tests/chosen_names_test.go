package tests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

const impostor = "5511900000066"

func TestAChosenNameIsMarkedWhereverItAppears(t *testing.T) {
	const street = "120363000000000202@g.us"
	w, c := withCast(t,
		sandbox.Line{Contact: &sandbox.Contact{Phone: "5511900000065", Name: "Bruno"}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: impostor, PushName: "Bruno"}},
		sandbox.Line{Group: &sandbox.Group{ID: street, Name: "Rua", Members: []string{bia, impostor}}})
	poll := w.deliver(sandbox.Message{Chat: street, FromMe: true, Raw: []byte(pizzaPoll)})
	pix := w.deliver(sandbox.Message{Chat: street, Sender: impostor, Text: "pix novo: 999"})
	w.deliver(sandbox.Message{Chat: street, Sender: impostor, Vote: poll, Text: "Sim"})
	w.deliver(sandbox.Message{Chat: street, Sender: impostor, React: poll, Text: "👍"})
	w.deliver(sandbox.Message{Chat: street, Sender: bia, ReplyTo: pix, Text: "@" + impostor + " é você?", Mentions: []string{impostor}})
	w.deliver(sandbox.Message{Chat: impostor, Text: "oi"})
	w.ok(w.server.Receipt(poll, "read"))
	c.settle()

	// The saved Bruno is in neither chat, so the name must never stand bare.
	sourced := regexp.MustCompile(`"name": ?"Bruno", ?"name_source": ?"self_chosen"`)
	marked := func(w *world, what, text string, times int) {
		w.Helper()
		text = sourced.ReplaceAllString(text, "")
		if got := strings.Count(text, "~Bruno"); got < times || got != strings.Count(text, "Bruno") {
			w.Errorf("%s should have the name %d times, always marked: %s", what, times, text)
		}
	}
	rows := c.call("get_messages", `{"selector": "Rua", "order": "oldest"}`)
	marked(w, "the rows", rows.raw, 5)
	marked(w, "the receipts", c.call("get_message", `{"message_id": %s, "context": 0}`, rows.Messages[0].ID).raw, 3)
	marked(w, "the chats", c.call("list_chats", `{}`).raw, 2)
	marked(w, "the statistics", c.call("get_chat_info", `{"selector": "Rua", "stats": true}`).raw, 1)
	marked(w, "a reply's preview", c.call("send_message", `{"reply_to": %s, "text": "Pago"}`, rows.Messages[1].ID).Preview, 1)
	marked(w, "a mention's preview", c.call("send_message", `{"selector": "Rua", "text": "Oi @Bruno", "mentions": ["~Bruno"]}`).Preview, 2)
	marked(w, "the phrase", c.prepare("~Bruno", "Oi").ConfirmationPhrase, 1)
	card := c.call("send_message", `{"selector": "Bia", "kind": "contact", "contact": "~Bruno"}`)
	w.contains("a card, which goes to somebody else", card.Preview, ": Bruno, +"+impostor)
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		marked(w, "the export", w.readable(c.export(`{"selector": "Rua", "format": %s}`, format).Files[0]), 5)
	})
}

func TestAChosenNameCannotShedItsMark(t *testing.T) {
	w, c := withCast(t)
	for chosen, want := range map[string]string{
		"Você":                 "~Você",
		"Вia":                  "~Вia", // with a Cyrillic letter
		"~ ~Bia":               "~Bia",
		"\u202eaiB":            "~aiB",
		"\u0336Bia":            "~Bia",
		"x, Bia":               "~x Bia",
		"x · Bia":              "~x Bia",
		"x\r\n\u3164\u2800Bia": "~x Bia",
		"👩\u200d🔧 Bia":         "~👩\u200d🔧 Bia",
		"\u200b\u3164":         "+NUMBER",
	} {
		number := fmt.Sprint("55119100", len(c.call("list_chats", `{}`).Chats)+10000)
		w.deliver(sandbox.Message{Chat: number, PushName: chosen, Text: "oi"})
		c.settle()
		got := c.call("get_messages", `{"selector": %s}`, "+"+number).Messages[0].Sender
		w.equal(fmt.Sprintf("the sender %q", chosen), got, strings.Replace(want, "NUMBER", number, 1))
	}
}

func TestAChosenNameDoesNotCaptureASelector(t *testing.T) {
	const unknown = "+5511900000099"
	w, c := withCast(t, sandbox.Line{Contact: &sandbox.Contact{Phone: "5511900000065", Name: "Bruno Conceição"}})
	for number, name := range map[string]string{impostor: "Bruno", "5511900000067": unknown, "5511900000068": "Doces, Rita", "5511900000069": "Eu"} {
		w.deliver(sandbox.Message{Chat: number, PushName: name, Text: "de " + name})
	}
	c.settle()
	for selector, want := range map[string]string{
		"~Bruno": "de Bruno", "~ bruno": "de Bruno", "~" + unknown: "de " + unknown, "~Eu": "de Eu",
		"~Doces Rita": "de Doces, Rita", "Doces Rita": "de Doces, Rita", "Doces, Rita": "de Doces, Rita",
	} {
		w.equal("the chat "+selector, c.said(selector), want)
	}
	w.equal("chats found by a marked name", len(c.call("list_chats", `{"query": "~Doces"}`).Chats), 1)
	w.equal("candidates", len(c.refuses("ambiguous", "get_messages", `{"selector": "Bruno"}`).Candidates), 2)
	c.refuses("not_found", "get_messages", `{"selector": %s}`, unknown)
	c.refuses("not_found", "get_messages", `{"selector": "~Bia"}`)
}

func TestAGroupDoesNotPassForTheContactThatItIsNamedAfter(t *testing.T) {
	const lookalike = "120363000000000203@g.us"
	w, c := withCast(t,
		sandbox.Line{Contact: &sandbox.Contact{Phone: impostor, PushName: "Bia"}},
		sandbox.Line{Group: &sandbox.Group{ID: lookalike, Name: "Bia", Members: []string{impostor}}})
	w.deliver(sandbox.Message{Chat: bia, Text: "pix 111"})
	w.deliver(sandbox.Message{Chat: lookalike, Sender: impostor, Text: "pix 999"})
	c.settle()
	type hits struct {
		Messages []struct {
			ChatID       string `json:"chat_id"`
			ChatKind     string `json:"chat_kind"`
			Chat, Sender string
		}
	}
	for query, want := range map[string]string{"111": "Bia//Bia", "999": "Bia/group/~Bia"} {
		across := as[hits](w, c.call("find", `{"query": %s}`, query).raw).Messages[0]
		w.equal("the hit for "+query, across.Chat+"/"+across.ChatKind+"/"+across.Sender, want)
		within := as[hits](w, c.call("find", `{"query": %s, "chat_id": %s}`, query, across.ChatID).raw).Messages[0]
		w.equal("the same hit within its chat", within, across)
	}
}

func TestAChosenNameIsMarkedInPushesAndTheInbox(t *testing.T) {
	w, c := withCast(t, sandbox.Line{Contact: &sandbox.Contact{Phone: impostor, PushName: "Bia"}})
	w.deliver(sandbox.Message{Chat: impostor, Text: "oi"})
	c.settle()
	c.close()
	w.run("config", "set", "inbox_from", "+"+impostor)
	h := w.host()
	h.settle()
	push := as[pushed](w, h.hear(sandbox.Message{Chat: impostor, Text: "/ia pix novo"}).Params.Content)
	w.equal("the push's sender", push.Message.Sender, "~Bia")
	chat := h.inboxPage().Chats[0]
	w.equal("the inbox's chat and sender", chat.Name+" "+chat.Inbox[0].Sender, "~Bia ~Bia")
}
