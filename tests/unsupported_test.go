package tests

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/sandbox"
)

// wireField encodes a protobuf field that holds text or another message.
func wireField(number protowire.Number, parts ...string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), strings.Join(parts, "")))
}

func TestUnreadableMessagesAreStoredAndStopNothing(t *testing.T) {
	const news = "120363000000000301@newsletter"
	w, c := withCast(t, sandbox.Line{Channel: &sandbox.Channel{ID: news, Name: "Notícias"}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: sandbox.MetaAI, Name: "Meta AI", Addressing: sandbox.NumberOnly}},
		sandbox.Line{Message: sandbox.Message{Chat: caio, Wire: []byte(wireField(1000, "novo"))}})
	garbage, tick := []byte{0x0a, 0xff}, ticking()
	for _, m := range []sandbox.Message{
		{Chat: bia, Wire: garbage},
		{Chat: bia, Wire: []byte(wireField(1000, "novo"))},
		{Chat: bia, Wire: []byte(wireField(40, wireField(1, wireField(1001, "novo"))))}, // inside ephemeralMessage
		{Chat: bia, Text: "depois"},
		{Chat: duda, Text: "cifra nova", EncType: "newmsg"},
		{Chat: choir, Sender: bia, Wire: garbage},
		{Chat: choir, Sender: bia, Text: "depois"},
		{Chat: news, Wire: garbage},
		{ID: "Q", Chat: sandbox.MetaAI, FromMe: true, Text: "Oi"},
		{Chat: sandbox.MetaAI, Text: "Olá", Bot: &sandbox.BotChunk{Question: "Q"}, Corrupt: true}, // on which whatsmeow panics
	} {
		m.Time = tick()
		w.deliver(m)
	}
	c.settle()
	const unreadable, later = `"" unsupported="unreadable_text"`, "\n" + `"text" "Bia" "depois"`
	w.equal("a direct chat", c.rowsOf("Bia"), `"unsupported" "Bia" `+unreadable+"\n"+`"unsupported" "Bia" "" unsupported="field_1000"`+"\n"+
		`"unsupported" "Bia" "" disappearing=true unsupported="field_1001"`+later)
	w.equal("a group", c.rowsOf("Coral"), `"unsupported" "Bia" `+unreadable+later)
	w.equal("history", c.rowsOf("Caio"), `"unsupported" "Caio" "" unsupported="field_1000"`)
	w.equal("an unknown cipher", c.rowsOf("Duda"), `"unsupported" "Duda" `+unreadable)
	w.contains("a bot", c.rowsOf("Meta AI"), `"unsupported" "Meta AI" `+unreadable)
	w.eventually("the channel's name", func() bool { return len(c.call("list_chats", `{"query": "Notícias"}`).Chats) > 0 })
	w.contains("a channel", c.rowsOf("Notícias"), unreadable)

	w.ok(w.server.PushHistory())
	c.settle()
	w.equal("once the phone's copy has come", c.rowsOf("Duda"), `"text" "Duda" "cifra nova"`)
}

func TestWhatAnEarlierReleaseCouldNotShowIsReadAgain(t *testing.T) {
	w, c := withCast(t)
	c.close()
	rich := func(text string) string { return wireField(97, wireField(2, wireField(3, text))) }
	const ownKey, editType = "\x10\x01", "\x10\x0e"
	var batch domain.Batch
	for i, old := range [][3]string{
		{"AI", "richResponseMessage", rich("Use")},
		{"CHUNK", "protocolMessage", wireField(12, wireField(1, ownKey, wireField(3, "AI")), editType, wireField(14, rich("Use farinha.")))},
		{"NEW", "field_1000", wireField(1000, "novo")},
		{"CODE", "placeholderMessage", wireField(80)},
		{"BUNDLE", "messageHistoryBundle", wireField(70, wireField(8, wireField(1, string(domain.PhoneAddress(duda)))))},
	} {
		sender := domain.PhoneAddress(bia)
		chat := sender
		if old[0] == "BUNDLE" { // for another member, so it gives no row
			chat = choir
		}
		batch.Messages = append(batch.Messages, domain.Incoming{
			Key: domain.Key{Chat: chat, Sender: sender, ID: old[0]}, Time: time.Now().Add(time.Duration(i-60) * time.Second),
			Type: domain.UnsupportedMessage, Details: domain.Details{Unsupported: old[1]}, Raw: []byte(old[2]),
		})
	}
	store, err := archive.Open(t.Context(), w.inProfile("archive.db"))
	w.ok(err)
	w.ok(store.Apply(t.Context(), batch, archive.WriteOptions{}))
	w.ok(store.Close())
	w.tamper("archive.db", `DELETE FROM meta WHERE name = 'reader_edition'`)

	offline := w.serve("--offline")
	id := offline.call("get_messages", `{"selector": "Bia", "order": "oldest"}`).Messages[0].ID
	offline.close()
	c = w.serve()
	w.eventually("the answer", func() bool { return len(c.call("find", `{"query": "farinha"}`).Messages) > 0 })
	w.equal("rows", c.rowsOf("Bia"), `"text" "Bia" "Use farinha." edited=true`+"\n"+`"unsupported" "Bia" "" unsupported="field_1000"`+"\n"+
		`"system" "Bia" "Mensagem que só o celular mostra, como um código de verificação"`)
	w.equal("the answer by its old ID", c.call("get_message", `{"message_id": %s}`, id).Message.Text, "Use farinha.")
	w.equal("the count", c.call("status", `{}`).Archive.Messages, 3)
}
