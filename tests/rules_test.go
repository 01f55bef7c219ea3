package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestReadOnly(t *testing.T) {
	w, c := sender(t)
	action := c.prepare("Ana Lima", "antes")
	offersSending := func(c *client) bool { return c.tools["whatsapp_send_message"] != nil }

	flagged := w.serve("--read-only")
	w.equal("sending is offered under the flag", offersSending(flagged), false)
	if _, err := flagged.send(t.Context(), "send_message", `{"request": `+request(confirmation, action.ActionID, action.ConfirmationPhrase)+`}`); err == nil {
		t.Error("a tool that is not listed could be called")
	}
	flagged.try("settings", `{"op": "set", "key": "read_only", "value": "false"}`)
	w.equal("the flag, after a tool tried to undo it", flagged.call("settings", `{}`).Settings["read_only"], "true")

	c.call("settings", `{"op": "set", "key": "read_only", "value": "true"}`)
	c.refusesToConfirm("forbidden", action)
	c.refuses("forbidden", "send_message", `{"selector": "Ana Lima", "text": "depois"}`)
	w.equal("sending is offered under the setting", offersSending(w.serve()), false)
	w.contains("the shell", w.try("call", "send_message", request(confirmation, action.ActionID, action.ConfirmationPhrase)).stdout, "forbidden")
	w.equal("frames", w.frames(), 0)
}

func TestSendAllow(t *testing.T) {
	w, c := sender(t, sandbox.Line{Contact: &sandbox.Contact{Phone: sandbox.SupplierPhone, Name: "Zé"}})
	w.run("config", "set", "approval", "phrase")
	earlier := c.prepare("Bruno", "antes da lista")
	w.run("config", "set", "send_allow", "ana lima, (31) 98888-0005")
	c.refusesToConfirm("forbidden", earlier)
	for _, selector := range []string{"Bruno", "+" + brunoPhone, earlier.Target.ID, "p_" + earlier.Target.ID[2:], "me"} {
		c.refuses("forbidden", "send_message", `{"selector": %s, "text": "oi"}`, selector)
	}
	w.equal("frames", w.frames(), 0)
	for _, selector := range []string{"Ana Lima", "+55 31 8888-0005"} {
		w.equal("to "+selector, c.confirm(c.prepare(selector, "oi")).Status, "sent")
	}
	w.equal("reading is not limited", len(c.call("get_messages", `{"selector": "Bruno"}`).Messages), 1)
}

func TestToolsOnlyTightenSettings(t *testing.T) {
	w, c := sender(t)
	const set = `{"op": "set", "key": %s, "value": %s}`
	for _, tc := range []struct {
		key, tighter string
		looser       []string
	}{
		{"approval", "always", []string{"risky", "PHRASE"}},
		{"send_interval", "5s", []string{"4s", "0s"}},
		{"send_per_minute", "3", []string{"4"}},
		{"action_ttl", "1m", []string{"61s"}},
		{"attach_urls", "false", []string{"true", "1"}},
		{"send_allow", "Ana Lima", []string{"", " , ", "Bruno", "Ana Lima,Bruno"}},
		{"read_allow", "Ana Lima", []string{"", ",", c.prepare("Bruno", "oi").Target.ID}},
		{"read_only", "true", []string{"false", "0"}},
	} {
		want := c.call("settings", set, tc.key, tc.tighter).Settings[tc.key]
		for _, value := range tc.looser {
			c.refuses("forbidden", "settings", set, tc.key, value)
		}
		w.equal(tc.key, c.call("settings", `{}`).Settings[tc.key], want)
	}
	for key, value := range map[string]string{"ack_timeout": "1s", "backfill_timeout": "1s", "keep_deleted": "true"} {
		c.refuses("forbidden", "settings", set, key, value)
	}
	w.run("config", "set", "read_only", "false")
	w.equal("loosened by the owner", c.call("settings", `{}`).Settings["read_only"], "false")
}

func TestReadAllowHoldsOnEveryPath(t *testing.T) {
	// Everything that is hidden has this word in it, and no request does unless it is answered with an error.
	const secret, lawyer, group, open = "sigilo", "5511900000031", "120363000000000201@g.us", "120363000000000202@g.us"
	then := time.Now().Add(-time.Minute)
	w, c := sender(t,
		sandbox.Line{Contact: &sandbox.Contact{Phone: lawyer, Name: "Ana Sigilo", About: "sigilo"}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: "5511900000032", Name: "Ana Prado"}},
		sandbox.Line{Group: &sandbox.Group{ID: group, Name: "Sigilo do acordo", Members: []string{lawyer, sandbox.AnaLimaPhone, brunoPhone}}},
		sandbox.Line{Group: &sandbox.Group{ID: open, Name: "Vizinhos", Members: []string{sandbox.AnaLimaPhone, brunoPhone}}},
		sandbox.Line{Message: sandbox.Message{Chat: lawyer, FromMe: true, Time: then, Text: "acordo em sigilo"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: then, Text: "acordo em sigilo com o Bruno"}},
		sandbox.Line{Message: sandbox.Message{Chat: group, Sender: sandbox.AnaLimaPhone, Time: then, Text: "acordo em sigilo https://sigilo.invalid"}},
	)
	quoted := w.deliver(sandbox.Message{Chat: lawyer, Text: "acordo em sigilo", Media: &sandbox.Media{Kind: "document", Name: "sigilo.txt", Data: []byte("sigilo")}})
	w.deliver(sandbox.Message{Chat: open, Sender: brunoPhone, Text: "acordo com @" + lawyer, Mentions: []string{lawyer}})
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Raw: fmt.Appendf(nil,
		`{"extendedTextMessage": {"text": "e este acordo?", "contextInfo": {"stanzaID": %q, "participant": "%s@s.whatsapp.net", "remoteJID": "%[2]s@s.whatsapp.net"}}}`, quoted, lawyer)})
	c.settle()
	hidden := c.call("get_messages", `{"selector": "Ana Sigilo"}`)
	chatID, messageID := hidden.Chat.ID, hidden.Messages[0].ID
	c.call("get_media", `{"message_id": %s}`, messageID)
	export := c.call("get_chat", `{"chat_id": %s}`, chatID)
	prepared := c.prepare(chatID, "sigilo enviado")
	sent, pending := c.confirm(prepared), c.prepare(chatID, "sigilo pendente")
	cursor := c.call("find", `{"query": "acordo", "scope": "messages", "limit": 1}`).NextCursor

	// Each of these shows the secret until the list is set.
	reads := [][2]string{
		{"list_chats", `{}`}, {"list_chats", `{"view": "unread"}`}, {"list_chats", `{"view": "digest"}`}, {"list_chats", `{"query": "ana"}`},
		{"find", `{"query": "acordo", "context": 3}`}, {"find", `{"query": "ana"}`}, {"find", `{"sender": "Bruno"}`}, {"find", `{"period": "últimos 2 dias"}`},
		{"find", `{"scope": "contacts"}`}, {"find", `{"scope": "contacts", "query": "90000-0031"}`}, {"find", `{"scope": "chats", "query": "acordo"}`},
		{"find", `{"scope": "files"}`}, {"find", `{"scope": "links"}`}, {"find", `{"types": ["document"]}`},
		{"find", request(`{"query": "acordo", "scope": "messages", "limit": 50, "cursor": %s}`, cursor)},
		{"get_contact", `{"selector": "Ana Lima"}`}, {"get_contact", `{"selector": "Ana"}`}, {"get_contact", request(`{"selector": %s}`, "+"+lawyer)},
		{"get_contact", request(`{"contact_id": %s}`, "p_"+chatID[2:])},
		{"get_messages", `{"selector": "Ana"}`}, {"get_messages", `{"selector": "Vizinhos"}`}, {"get_messages", `{"selector": "Ana Lima"}`},
		{"get_messages", `{"selector": "Bruno"}`}, {"get_messages", request(`{"selector": %s}`, "+"+lawyer)},
		{"jobs", `{}`},
	}
	byID := [][2]string{
		{"get_messages", request(`{"chat_id": %s}`, chatID)}, {"find", request(`{"chat_id": %s}`, chatID)},
		{"get_chat", request(`{"chat_id": %s}`, chatID)},
		{"get_message", request(`{"message_id": %s, "context": 2}`, messageID)}, {"get_media", request(`{"message_id": %s}`, messageID)},
		{"jobs", request(`{"job_id": %s}`, export.JobID)}, {"jobs", request(`{"op": "wait", "job_id": %s}`, export.JobID)},
		{"jobs", request(`{"op": "repeat", "job_id": %s}`, export.JobID)}, {"jobs", request(`{"action_id": %s}`, sent.ActionID)},
		{"send_message", request(`{"op": "cancel", "action_id": %s}`, sent.ActionID)}, {"send_message", request(`{"chat_id": %s, "text": "oi"}`, chatID)},
	}
	shows := func(text string) bool { return strings.Contains(strings.ToLower(text), secret) }
	for _, read := range append(reads, byID...) {
		if answer := c.try(read[0], "%s", json.RawMessage(read[1])); !shows(answer.raw) {
			t.Errorf("%s shows nothing to hide: %.300s", read, answer.raw)
		}
	}

	w.run("config", "set", "read_allow", "Ana Lima, Vizinhos")
	for _, read := range reads {
		if answer := c.try(read[0], "%s", json.RawMessage(read[1])); shows(answer.raw) || strings.Contains(answer.raw, chatID[2:]) && !strings.Contains(read[1], chatID[2:]) {
			t.Errorf("%s leaks: %s", read, answer.raw)
		}
	}
	for _, read := range byID {
		w.equal(fmt.Sprint(read, " leaks"), shows(fmt.Sprint(c.refuses("forbidden", read[0], "%s", json.RawMessage(read[1])))), false)
	}
	c.refuses("forbidden", "get_chat_info", `{"chat_id": %s, "stats": true}`, chatID)
	c.refusesToConfirm("forbidden", pending)
	replayed := c.confirm(prepared)
	w.equal("confirming again: the outcome, and a leak", fmt.Sprint(replayed.Status, shows(replayed.raw)), "sentfalse")
	w.equal("chats counted", c.call("status", `{}`).Archive.Chats, 2)
	w.equal("what may be read", len(c.call("find", `{"query": "acordo"}`).Messages), 2)
	for _, selector := range []string{"Vizinhos", "Ana Lima"} {
		w.equal("the export of "+selector+" leaks", shows(w.content(c.call("get_chat", `{"selector": %s}`, selector).Files[0])), false)
	}
	w.equal("the export command's exit status", w.try("export", chatID).status, 1)
}
