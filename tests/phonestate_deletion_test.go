package tests

import (
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestAMessageDeletedOnThePhoneIsDeletedHere(t *testing.T) {
	w := unlinkedShop(t)
	c := w.link()
	c.awaitAppState()
	attached := []byte("a senha é jabuticaba")
	w.deliver(sandbox.Message{ID: "SECRET", Chat: shopGroup, Sender: brunoPhone, Text: "segue jabuticaba", Media: &sandbox.Media{Kind: sandbox.Document, Data: attached, Name: "a.txt"}})
	w.deliver(sandbox.Message{Chat: shopGroup, FromMe: true, Text: "anotado", ReplyTo: "SECRET"})
	c.settle()
	c.understand(c.idOf("segue"))
	w.equal("cached before", w.isCached(attached), true)

	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "SECRET", Unheeded: true}, sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "HELLO"})
	w.eventually("the messages to go", func() bool { return c.chatTexts("Ana Lima") == "[]" && !w.isCached(attached) })
	w.ok(w.server.Redeliver("SECRET"))
	w.deliver(sandbox.Message{Chat: shopGroup, Sender: sandbox.AnaLimaPhone, Text: "vi", ReplyTo: "SECRET"})
	w.ok(w.server.PushHistory())
	c.settle()
	w.equal("what is left", c.chatTexts("Loja"), "[Quem fecha hoje? anotado vi]")
	w.equal("quoted", strings.Contains(c.call("get_messages", `{"selector": "Loja"}`).raw, "jabuticaba"), false)
	w.equal("found", len(c.call("find", `{"query": "jabuticaba"}`).Messages), 0)
}

func TestReplayedAppStateRemovesNoMessage(t *testing.T) {
	w := unlinkedShop(t)
	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "HELLO", Unheeded: true})
	w.run("config", "set", "keep_deleted", "true")
	c := w.link()
	c.awaitMessageMarks("Oi", "deleted_for_me")
	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "PRICE"})
	c.awaitMessageMarks("custa", "deleted_for_me")

	w.run("config", "set", "keep_deleted", "false")
	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "QUESTION", Time: ago(30 * time.Minute), Unheeded: true}) // written late
	c.awaitMessageMarks("fecha", "deleted_for_me")
	w.server.DamageState(sandbox.MutesLog, sandbox.DamagedLog)
	w.mark(sandbox.Mark{Kind: sandbox.Mute, Chat: shopGroup})
	c.awaitChatMarks("Loja", "muted")
	w.equal("after the phone's copy", c.call("status", `{}`).Archive.Messages, 3)

	w.server.DamageState(sandbox.MutesLog, sandbox.NoDamage)
	w.deliver(sandbox.Message{ID: "LAST", Chat: brunoPhone, Text: "última"})
	c.settle()
	c.close()
	w.run("logout")
	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "LAST"}, sandbox.Mark{Kind: sandbox.Mute, Chat: shopGroup, Remove: true})
	w.server.CompactState()
	c = w.link()
	c.awaitMessageMarks("última", "deleted_for_me")
	w.equal("after linking again", c.call("status", `{}`).Archive.Messages, 4)
	w.equal("a mute that left the log meanwhile", c.chatMarks("Loja").String(), "")
}

func TestAChatClearedOnThePhoneKeepsItsMessagesAndSaysSo(t *testing.T) {
	w := unlinkedShop(t)
	c := w.link()
	c.awaitAppState()
	c.carryOut(safe, `{"kind": "clear_chat", "selector": "Ana Lima"}`)
	w.mark(sandbox.Mark{Kind: sandbox.ClearChat, Chat: shopGroup}, sandbox.Mark{Kind: sandbox.DeleteChat, Chat: brunoPhone})
	c.awaitChatMarks("Bruno", "deleted")
	w.equal("the list", c.markedChats(`{}`), "Bruno Dias: deleted; Loja: cleared")
	w.equal("the messages", c.chatTexts("Bruno")+c.chatTexts("Loja"), "[Quanto custa?][Quem fecha hoje?]")
	w.equal("a chat that we cleared ourselves", c.chatMarks("Ana Lima").String(), "")
}

func TestADeletionCountsThoughTheLogForgotItMeanwhile(t *testing.T) {
	w := unlinkedShop(t)
	c := w.link()
	c.awaitAppState()
	c.close()
	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "HELLO", Unheeded: true})
	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "HELLO", Unheeded: true, Remove: true}, sandbox.Mark{Kind: sandbox.Mute, Chat: shopGroup})
	c = w.serve()
	c.awaitChatMarks("Loja", "muted")
	w.equal("what is left", c.chatTexts("Ana Lima"), "[]")
}
