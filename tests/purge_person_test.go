package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestOnePurgeErasesAPerson(t *testing.T) {
	const ana = sandbox.AnaLimaPhone
	const quietGroup = "120363000000000072@g.us"
	w, c := shop(t,
		sandbox.Line{Group: &sandbox.Group{ID: quietGroup, Name: "Prédio", Members: []string{ana, brunoPhone}}},
		sandbox.Line{Message: sandbox.Message{ID: "NOTICE", Chat: quietGroup, Sender: ana, Time: ago(50 * time.Minute), Text: "falta água"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(40 * time.Minute), Text: "contrato",
			Media: &sandbox.Media{Kind: sandbox.Document, Data: []byte("anexo"), Name: "a.txt"}}},
		sandbox.Line{Message: sandbox.Message{Chat: shopGroup, Sender: ana, Time: ago(30 * time.Minute), Text: "eu, @" + brunoPhone,
			Mentions: []string{brunoPhone}, ReplyTo: "QUESTION"}})
	untouched := c.export(`{"selector": "Ana Lima", "format": "txt"}`)
	w.deliver(sandbox.Message{Chat: quietGroup, Sender: brunoPhone, PushName: "Brunão", React: "NOTICE", Text: "😮"})
	w.deliver(sandbox.Message{Chat: sandbox.StatusChat, Sender: brunoPhone, Text: "de férias"})
	c.settle()
	bruno := c.call("find", `{"scope": "contacts", "query": "Bruno"}`).Contacts[0]
	cached := c.call("get_media", `{"message_id": %s}`, c.idOf("contrato")).Path
	sent := c.perform(`{"selector": "Bruno", "text": "recebido"}`)
	c.perform(`{"kind": "contact", "selector": "Ana Lima", "contact": "Bruno"}`)
	c.perform(`{"reply_to": %s, "text": "pode ser"}`, c.idOf("fecha"))
	pending := c.prepare("Bruno", "mais uma coisa")
	var going []result
	for _, chat := range []string{"Bruno", "Loja", "Prédio"} {
		going = append(going, c.export(`{"selector": %s, "format": "txt"}`, chat))
	}
	bySender := c.call("send_message", `{"kind": "purge_local", "sender": "Bruno"}`)
	inGroup := c.call("send_message", `{"kind": "purge_local", "sender": "Bruno", "selector": "Loja"}`)
	c.refuses("invalid_request", "send_message", `{"kind": "purge_local", "contact": "Bruno", "query": "oi"}`)
	c.refuses("invalid_request", "send_message", `{"kind": "purge_local", "contact": "me"}`)

	purge := c.call("send_message", `{"kind": "purge_local", "contact": "Bruno"}`)
	for _, action := range []result{purge, bySender, inGroup} {
		w.contains("the phrase", action.ConfirmationPhrase, "Bruno Dias")
		w.equal("it names all chats", strings.Contains(action.ConfirmationPhrase, "Todas"), false)
	}
	c.carryThrough(purge)
	for _, export := range going {
		w.equal("an export of "+export.Chat.Name+" stays", w.hasExport(export), false)
	}
	_, err := os.Stat(cached)
	w.equal("the file is gone", os.IsNotExist(err), true)
	w.equal("replays", c.confirm(sent).Status+c.confirm(purge).Status, "sentsent")
	w.equal("a pending send goes out", c.try("send_message", confirmation, pending.ActionID, pending.ConfirmationPhrase).Sent, false)
	w.equal("files with the number", w.filesWith(brunoPhone[1:], "actions", "jobs"), "")
	w.equal("the number is shown", strings.Contains(c.call("get_contact", `{"contact_id": %s}`, bruno.ID).raw, brunoPhone[1:]), false)
	w.equal("an export that does not name him stays", w.hasExport(untouched), true)

	// The phone still has it all, and gives it again.
	c.close()
	w.equal("the number in the archive", w.filesWith(brunoPhone[1:], "archive.db"), "")
	c = w.serve()
	c.settle()
	w.ok(w.server.Seed(sandbox.Line{Message: sandbox.Message{Chat: shopGroup, Sender: brunoPhone, Time: ago(45 * time.Minute), Text: "nunca guardada"}}))
	w.ok(w.server.PushHistory())
	c.settle()
	w.equal("the group", c.chatTexts("Loja"), "[Abrimos eu, @alguém pode ser]")
	w.equal("his reaction", len(c.reread(c.idOf("água")).Message.Reactions), 0)
	w.equal("his words", len(c.call("find", `{"scope": "messages", "query": "férias"}`).Messages), 0)
	w.equal("the group's coverage", c.call("get_messages", `{"selector": "Loja", "period": "últimas 3 horas"}`).Coverage.Complete, false)
	c.close()
	for _, name := range []string{"Bruno Dias", "bruno-dias", "Brunão"} {
		w.equal("files with "+name, w.filesWith(name, ""), "")
	}

	c = w.serve()
	w.deliver(sandbox.Message{Chat: brunoPhone, Time: time.Now().Add(2 * time.Second), Text: "voltei"})
	c.settle()
	w.equal("who writes again", c.reread(c.idOf("voltei")).Message.SenderID, bruno.ID)
}

func TestErasingAPersonOpensNoAllowList(t *testing.T) {
	w, c := shop(t)
	w.run("config", "set", "read_allow", "Bruno")
	purge := c.perform(`{"kind": "purge_local", "contact": "Bruno"}`)
	w.contains("the warnings", fmt.Sprint(purge.Warnings), "outside read_allow")
	w.equal("chats that can be read", len(c.call("list_chats", `{}`).Chats), 0)
	w.run("config", "set", "read_allow", "")
	w.equal("a chat that was hidden", c.chatTexts("Loja"), "[Abrimos Quem fecha hoje?]")
}

func TestErasingAPersonKnownOnlyFromAFile(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.importFile(w.saveExport("Conversa do WhatsApp com Lúcia Prado.txt", []byte(exportedChat)), "--me", "otavio")
	c := w.serve()
	c.perform(`{"kind": "purge_local", "contact": "Lúcia Prado"}`)
	w.equal("chats", len(c.call("list_chats", `{}`).Chats), 0)
	c.close()
	w.equal("files with her name", w.filesWith("cia Prado", ""), "")
}
