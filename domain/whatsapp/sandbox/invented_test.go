package sandbox_test

import (
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestInventedAccountSyncs(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.ok(r.srv.Seed(sandbox.InventedAccount(time.Now())...))
	got := r.parse(r.pair()...)
	t.Log(len(got), r.srv.Status().Messages)
	r.equal("part is left on the phone", len(got) > 200 && len(got) < r.srv.Status().Messages, true)
	r.equal("live", r.receive(message{Chat: ana, Text: "oi"}).Message.GetConversation(), "oi")
	sent, err := r.cli.SendMessage(t.Context(), pn(ana), text("olá"))
	r.ok(err)
	r.equal("sent", r.srv.Sent()[0].ID, sent.ID)
}
