package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// sentAfter waits for the message that follows the first so many at WhatsApp.
func (w *world) sentAfter(before int) sandbox.Sent {
	w.Helper()
	w.eventually("a frame", func() bool { return len(w.server.Sent()) > before })
	return w.server.Sent()[before]
}

func TestEachSendFault(t *testing.T) {
	w, c := sender(t)
	w.equal("a send with no fault", c.confirm(c.prepare("Ana Lima", "aquecendo")).Status, "sent")
	for _, tc := range []struct {
		fault sandbox.FaultKind
		// settled is how the action stands once every receipt is in. An answer may still be in doubt when racy is set.
		settled        string
		racy           bool
		frames, copies int
	}{
		{sandbox.Swallow, "delivery_unconfirmed ", false, 1, 0},
		{sandbox.DropAck, "sent delivered", true, 1, 1},
		{sandbox.CloseBefore, "delivery_unconfirmed ", false, 1, 0},
		{sandbox.CloseAfter, "sent delivered", true, 1, 1},
		{sandbox.AckError, "failed ", false, 1, 0},
		{sandbox.AckOnly, "sent accepted", false, 1, 0},
		{sandbox.NoReceipt, "sent accepted", false, 1, 1},
		// The second frame answers the recipient's request to encrypt the same message again.
		{sandbox.AskRetry, "sent delivered", false, 2, 1},
	} {
		timeout := "30s"
		if tc.fault == sandbox.Swallow || tc.fault == sandbox.DropAck {
			timeout = "2s"
		}
		w.run("config", "set", "ack_timeout", timeout)
		name, before := string(tc.fault), len(w.server.Sent())
		action := c.prepare("Ana Lima", name)
		w.fault(tc.fault, 1)
		answer := c.confirm(action)
		if !strings.HasPrefix(tc.settled, answer.Status) && (!tc.racy || answer.Status != "delivery_unconfirmed") {
			t.Errorf("%s: confirm answered %s", name, answer.raw)
		}
		w.equal(name+": sent", answer.Sent, answer.Status == "sent")
		w.equal(name+": has a reason", answer.Reason != "", !answer.Sent)
		w.eventually(name+" to reach the server", func() bool { return w.sentAfter(before).Frames >= tc.frames })
		c.settle()
		again := c.confirm(action)
		w.equal(name+": settled", fmt.Sprintf("%s %s", again.Status, again.Delivery), tc.settled)
		w.equal(name+": replayed", again.Replayed, true)
		archived := slices.Contains(texts(c.call("get_messages", `{"selector": "Ana Lima"}`).Messages), name)
		w.equal(name+": in the archive", archived, again.Sent)
		// Counted at the end, when a frame written again after a reconnect would have come.
		defer func() {
			sent := w.server.Sent()[before]
			w.equal(name+": frames and copies", fmt.Sprint(sent.Frames, sent.Received[sandbox.AnaLimaPhone]), fmt.Sprint(tc.frames, tc.copies))
		}()
	}
	w.equal("message IDs", len(w.server.Sent()), 9)
	w.contains("preparing a text left in doubt", fmt.Sprint(c.prepare("Ana Lima", "swallow").Warnings), "in doubt")
}

// WhatsApp acknowledges such a message and the owner's phone confirms its own copy, yet the recipient has none.
func TestAMessageNotEncryptedForItsRecipientIsNotSent(t *testing.T) {
	w, c := sender(t)
	w.equal("a send that sets up the owner's phone", c.confirm(c.prepare("Ana Lima", "oi")).Status, "sent")
	w.fault(sandbox.NoPreKeys, sandbox.Always)
	action := c.prepare("Bruno", "sem chaves")
	w.equal("answer", c.confirm(action).Status, "delivery_unconfirmed")
	sent := w.sentAfter(1)
	w.equal("acks, the owner's copy, the recipient's", fmt.Sprint(sent.Acks, sent.OnPhone, sent.Received[brunoPhone]), "1 true 0")
	c.settle()
	again := c.confirm(action)
	w.equal("after the owner's phone confirmed", fmt.Sprint(again.Status, again.Sent, w.frames()), "delivery_unconfirmedfalse 2")
	w.contains("the reason", again.Reason, "could not be encrypted")
}

func TestARefusalIsExplainedAndNeverTriedAgain(t *testing.T) {
	w, c := sender(t)
	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.AckError, Code: 463}))
	action := c.prepare("Bruno", "promoção")
	answer := c.confirm(action)
	w.equal("answer", fmt.Sprint(answer.Status, answer.Sent), "failedfalse")
	w.contains("the reason", answer.Reason, "463")
	w.contains("the reason", answer.Reason, "people who have not written first")
	c.close()
	again := w.serve().confirm(action)
	w.equal("after a restart", fmt.Sprint(again.Status, again.Replayed, again.Reason == answer.Reason, w.frames()), "failedtrue true 1")
}

func TestALateReceiptSettlesADoubtAfterARestart(t *testing.T) {
	w, c := sender(t)
	action := c.prepare("Ana Lima", "chegou?")
	// The receipts stay queued at WhatsApp, since nobody can connect.
	w.fault(sandbox.Refuse, sandbox.Always)
	w.fault(sandbox.CloseAfter, 1)
	w.equal("answer", c.confirm(action).Status, "delivery_unconfirmed")
	c.kill()
	w.contains("the command", w.run("actions", "show", action.ActionID), "delivery_unconfirmed")

	w.fault(sandbox.Clear, 1)
	c = w.serve()
	c.settle()
	now := c.standing(action)
	w.equal("after the receipt", fmt.Sprint(now.Status, now.Sent, now.Delivery, now.Reason), "senttruedelivered")
	w.equal("the message", c.call("get_message", `{"message_id": %s}`, now.MessageID).Message.Text, "chegou?")
	w.ok(w.server.Receipt(w.server.Sent()[0].ID, "read"))
	c.settle()
	w.equal("after it was read", fmt.Sprint(c.confirm(action).Delivery, w.frames()), "read1")
}
