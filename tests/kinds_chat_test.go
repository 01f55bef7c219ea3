package tests

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func (w *world) lastRequest() sandbox.Request {
	requests := w.server.Requests()
	return requests[len(requests)-1]
}

func (c *client) chatTexts(selector string) string {
	c.w.Helper()
	return fmt.Sprint(texts(c.call("get_messages", `{"selector": %s, "order": "oldest"}`, selector).Messages))
}

func TestTypingReadMarksAndMutes(t *testing.T) {
	w, c := shop(t)
	c.carryOut(safe, `{"kind": "typing", "selector": "Ana Lima"}`)
	w.equal("typing", w.lastRequest(), sandbox.Request{Kind: "composing", Chat: sandbox.AnaLimaPhone, Applied: true})

	var ids []string
	for _, author := range []string{sandbox.AnaLimaPhone, brunoPhone} {
		ids = append(ids, w.deliver(sandbox.Message{Chat: shopGroup, Sender: author, Text: "novidade"}))
	}
	c.settle()
	isUnread := func() bool {
		return slices.ContainsFunc(c.call("list_chats", `{"view": "unread"}`).Chats, func(chat chat) bool { return chat.Name == "Loja" })
	}
	w.equal("unread before", isUnread(), true)
	w.contains("preview", c.carryOut(safe, `{"kind": "mark_read", "selector": "Loja"}`).Preview, " 2 mensagem")
	w.equal("receipts", fmt.Sprint(slices.Sorted(slices.Values(w.server.Status().ReadReceipts))), fmt.Sprint(slices.Sorted(slices.Values(ids))))
	w.equal("unread after", isUnread(), false)

	c.carryOut(safe, `{"kind": "mute", "selector": "Loja", "duration": "8h"}`)
	mute := w.lastRequest()
	w.equal("mute", fmt.Sprint(mute.Kind, mute.Chat, mute.Muted, time.Until(mute.Until).Round(time.Hour)), "mute"+shopGroup+"true 8h0m0s")
	c.carryOut(risky, `{"kind": "mute", "selector": "Ana Lima"}`)
	w.equal("for good", w.lastRequest(), sandbox.Request{Kind: "mute", Chat: sandbox.AnaLimaPhone, Applied: true, Muted: true})
	c.carryOut(safe, `{"kind": "unmute", "selector": "Ana Lima"}`)
	w.equal("unmute", w.lastRequest(), sandbox.Request{Kind: "mute", Chat: sandbox.AnaLimaPhone, Applied: true})
	c.refuses("invalid_request", "send_message", `{"kind": "mute", "selector": "Loja", "duration": "logo"}`)
}

func TestChannels(t *testing.T) {
	const channel = "120363000000000072@newsletter"
	w, c := sender(t, sandbox.Line{Channel: &sandbox.Channel{ID: channel, Name: "Feira Livre", Invite: "0029Feira", Unfollowed: true}})
	done := c.carryOut(risky, `{"kind": "follow_channel", "selector": "https://whatsapp.com/channel/0029Feira"}`)
	w.equal("phrase", done.ConfirmationPhrase, "CONFIRMO SEGUIR Feira Livre (canal) "+done.ActionID)
	w.equal("follow", w.lastRequest(), sandbox.Request{Kind: "follow", Chat: channel, Applied: true})
	c.carryOut(risky, `{"kind": "unfollow_channel", "selector": "Feira"}`)
	w.equal("unfollow", w.lastRequest(), sandbox.Request{Kind: "unfollow", Chat: channel, Applied: true})
	c.refuses("not_found", "send_message", `{"kind": "follow_channel", "selector": "whatsapp.com/channel/0029Nada"}`)
	c.refuses("invalid_request", "send_message", `{"kind": "follow_channel", "selector": "Ana Lima"}`)
	c.refuses("invalid_request", "send_message", `{"selector": "Feira", "text": "oi"}`)
}

func TestStatusPosts(t *testing.T) {
	w, c := sender(t)
	c.carryOut(risky, `{"kind": "post_status", "text": "**Promoção** hoje"}`)
	post := w.lastSent()
	w.equal("the post", post.Chat+" "+post.Text, sandbox.StatusChat+" *Promoção* hoje")
	w.equal("copies at a contact and at a stranger", fmt.Sprint(post.Received[sandbox.AnaLimaPhone], post.Received[strangerPhone]), "1 0")
	w.putInOutbox("vitrine.png", picturePNG(w))
	c.carryOut(risky, `{"kind": "post_status", "file": "vitrine.png"}`)
	w.equal("a picture", w.lastSent().Media.Mime, "image/jpeg")
	c.refuses("invalid_request", "send_message", `{"kind": "post_status", "file": "data:,texto"}`)
	c.refuses("invalid_request", "send_message", `{"kind": "post_status", "selector": "Ana Lima", "text": "só ela"}`)
	w.run("config", "set", "send_allow", "Ana Lima")
	c.refuses("forbidden", "send_message", `{"kind": "post_status", "text": "para todos"}`)
}

func TestDeletingClearingAndLeaving(t *testing.T) {
	w, c := shop(t)
	c.carryOut(risky, `{"kind": "delete_for_me", "message_id": %s}`, c.idOf("fecha"))
	w.equal("deletion", w.lastRequest(), sandbox.Request{Kind: "deleteMessageForMe", Chat: shopGroup, Applied: true, MessageID: "QUESTION"})
	w.ok(w.server.Redeliver("QUESTION"))
	c.settle()
	w.equal("what is left, though the message came again", c.chatTexts("Loja"), "[Abrimos]")

	clearing := c.call("send_message", `{"kind": "clear_chat", "selector": "Ana Lima"}`)
	w.contains("the count", clearing.Preview, "1 mensagem(ns), 0 com anexo")
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "depois da prévia"})
	c.settle()
	onPhone := w.server.Status().Messages
	w.approveAtTerminal(clearing, "sim\n")
	w.equal("clearing", fmt.Sprint(clearing.NeedsApproval, c.confirm(clearing).Status, w.lastRequest().Kind), "truesentclearChat")
	w.equal("gone from the phone", onPhone-w.server.Status().Messages, 1)
	w.equal("what is left", c.chatTexts("Ana Lima"), "[depois da prévia]")

	c.refuses("invalid_request", "send_message", `{"kind": "delete_chat", "selector": "Loja"}`)
	w.contains("the count", c.carryOut(risky, `{"kind": "leave_group", "selector": "Loja"}`).Preview, "3 participantes")
	w.equal("leaving", w.lastRequest(), sandbox.Request{Kind: "leave", Chat: shopGroup, Applied: true})
	c.refuses("invalid_request", "send_message", `{"kind": "leave_group", "selector": "Loja"}`)
	c.settle()
	c.carryOut(risky, `{"kind": "delete_chat", "selector": "Loja"}`)
	w.equal("deleting", w.lastRequest(), sandbox.Request{Kind: "deleteChat", Chat: shopGroup, Applied: true})
	w.equal("what is left", c.chatTexts("Loja"), "[]")
}

func TestADeletionThatWhatsAppDidNotConfirmLeavesTheArchiveAlone(t *testing.T) {
	w, c := sender(t)
	w.run("config", "set", "approval", "phrase")
	for i, step := range []struct {
		fault           sandbox.FaultKind
		timeout, status string
	}{{sandbox.StateConflict, "30s", "failed"}, {sandbox.AckError, "30s", "failed"}, {sandbox.CloseBefore, "30s", "delivery_unconfirmed"}, {sandbox.DropAck, "1s", "delivery_unconfirmed"}} {
		c.settle()
		w.run("config", "set", "ack_timeout", step.timeout)
		w.fault(step.fault, 1)
		done := c.confirm(c.call("send_message", `{"kind": "clear_chat", "selector": "Bruno"}`))
		w.equal(string(step.fault), done.Status+c.chatTexts("Bruno"), step.status+"[Oi, Bruno]")
		w.eventually("one frame for each action", func() bool { return len(w.server.Requests()) == i+1 })
	}
}

func TestPurgingTheArchive(t *testing.T) {
	w, c := shop(t,
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(72 * time.Hour), Text: "antiga"}},
		sandbox.Line{Message: sandbox.Message{ID: "SECRET", Chat: brunoPhone, Time: ago(30 * time.Minute), Text: "a senha é jabuticaba"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, FromMe: true, Time: ago(20 * time.Minute), Text: "anotado", ReplyTo: "SECRET"}},
		sandbox.Line{Message: sandbox.Message{Chat: shopGroup, Sender: sandbox.AnaLimaPhone, Time: ago(10 * time.Minute), Text: "jabuticaba de novo",
			Media: &sandbox.Media{Kind: sandbox.Document, Data: []byte("anexo"), Name: "a.txt"}}})
	cached := c.call("get_media", `{"message_id": %s}`, c.idOf("novo")).Path
	w.equal("complete before", c.call("get_messages", `{"selector": "Bruno", "period": "últimas 3 horas"}`).Coverage.Complete, true)
	done := c.carryOut(risky, `{"kind": "purge_local", "query": "JABUTICABA"}`)
	w.contains("the count", done.Preview, "Conversas atingidas: 2\nSaem do arquivo local: 2 mensagem(ns), 1 com anexo")
	if _, err := os.Stat(cached); !os.IsNotExist(err) {
		t.Errorf("the attachment is still there: %v", err)
	}
	after := c.call("get_messages", `{"selector": "Bruno", "period": "últimas 3 horas"}`).Coverage
	if after.Complete || len(after.Gaps) != 1 || after.Gaps[0].Cause != "pruned" {
		t.Errorf("coverage after a purge: %+v", after)
	}
	w.equal("such a gap in another chat", strings.Contains(c.call("get_messages", `{"selector": "Ana Lima"}`).raw, `"pruned"`), false)
	w.contains("a search of all chats", c.call("find", `{"query": "jabuticaba"}`).raw, `"pruned"`)
	c.close()
	databases, err := filepath.Glob(w.inProfile("archive.db*"))
	w.ok(err)
	for _, path := range databases {
		data, err := os.ReadFile(path)
		w.ok(err)
		w.equal("the word is in "+filepath.Base(path), bytes.Contains(data, []byte("abuticaba")), false)
	}

	c = w.serve("--offline")
	c.carryOut(risky, `{"kind": "purge_local", "selector": "Bruno", "period": %s}`, "até "+ago(48*time.Hour).In(zone).Format(time.DateOnly))
	w.equal("by period", c.chatTexts("Bruno"), "[Oi, Bruno anotado]")
	c.carryOut(risky, `{"kind": "purge_local", "sender": "Bruno"}`)
	w.equal("by sender", c.chatTexts("Loja"), "[Abrimos]")
	w.equal("WhatsApp heard nothing", w.frames()+len(w.server.Requests()), 0)
	c.refuses("invalid_request", "send_message", `{"kind": "purge_local", "query": " "}`)
	c.refuses("not_found", "send_message", `{"kind": "purge_local", "query": "jabuticaba"}`)
	wide := c.call("send_message", `{"kind": "purge_local", "query": "oi"}`)
	w.run("config", "set", "read_allow", "Ana Lima, Loja")
	c.refusesToConfirm("forbidden", wide)
	narrower := c.call("send_message", `{"kind": "purge_local", "query": "oi"}`)
	w.equal("within the list", c.confirm(narrower).Status, "awaiting_approval")
	w.run("config", "set", "read_allow", "Ana Lima")
	c.refusesToConfirm("forbidden", narrower)
	limited := c.call("send_message", `{"kind": "purge_local", "query": "oi"}`)
	w.contains("with read_allow", limited.Preview, " 1 mensagem")
	w.contains("its warnings", fmt.Sprint(limited.Warnings), "outside read_allow")
}

func TestAnImportedChatIsPurgedWithNoAccount(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	path := w.saveExport("Conversa do WhatsApp com Lúcia Prado.txt", []byte(exportedChat))
	chat := w.importFile(path, "--me", "otavio").ChatID
	c := w.serve()
	whole := c.chatTexts(chat)
	c.refuses("invalid_request", "send_message", `{"kind": "reaction", "message_id": %s, "text": "👍"}`, c.idOf("reforma"))
	w.contains("the count", c.carryOut(risky, `{"kind": "purge_local", "chat_id": %s, "query": "ok"}`, chat).Preview, " 2 mensagem")
	w.equal("what is left", c.chatTexts(chat), strings.Replace(whole, " ok ok", "", 1))
	w.contains("coverage", c.call("get_messages", `{"chat_id": %s, "period": "14/03/2025"}`, chat).raw, `"pruned"`)
	w.equal("imported again", w.importFile(path, "--me", "otavio").Imported, 2)
	w.equal("the chat", c.chatTexts(chat), whole)
}
