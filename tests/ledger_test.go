package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// Invented people, besides Ana Lima. The owner has written to each of them but the stranger.
const (
	brunoPhone    = "5511900000021"
	strangerPhone = "5511900000022"
)

// sender returns a client of a small account, with no pause between sends and lines added to its phone.
func sender(tb testing.TB, lines ...sandbox.Line) (*world, *client) {
	tb.Helper()
	then := time.Now().Add(-time.Hour)
	w := newWorld(tb, sandbox.Options{}, append([]sandbox.Line{
		{Contact: &sandbox.Contact{Phone: sandbox.AnaLimaPhone, Name: "Ana Lima"}},
		{Contact: &sandbox.Contact{Phone: brunoPhone, Name: "Bruno Dias"}},
		{Contact: &sandbox.Contact{Phone: strangerPhone, PushName: "Carla"}},
		{Message: sandbox.Message{Chat: sandbox.AnaLimaPhone, FromMe: true, Time: then, Text: "Oi, Ana"}},
		{Message: sandbox.Message{Chat: brunoPhone, FromMe: true, Time: then, Text: "Oi, Bruno"}},
		{Message: sandbox.Message{Chat: strangerPhone, Time: then, Text: "Vocês entregam?"}},
	}, lines...)...)
	w.run("config", "set", "send_interval", "0s")
	w.run("config", "set", "send_per_minute", "100000")
	return w, w.link()
}

func (c *client) prepare(selector, text string) result {
	c.w.Helper()
	return c.call("send_message", `{"selector": %s, "text": %s}`, selector, text)
}

// standing asks how an action stands now.
func (c *client) standing(action result) result {
	c.w.Helper()
	return c.call("jobs", `{"op": "get", "action_id": %s}`, action.ActionID)
}

func (c *client) refusesToConfirm(code string, action result) toolError {
	c.w.Helper()
	return c.refuses(code, "send_message", confirmation, action.ActionID, action.ConfirmationPhrase)
}

// rewriteRecord replaces a piece of an action's file.
func (w *world) rewriteRecord(action result, old, replacement string) {
	w.Helper()
	path := w.inProfile("actions", action.ActionID+".json")
	data, err := os.ReadFile(path)
	w.ok(err)
	w.contains("the record", string(data), old)
	w.ok(os.WriteFile(path, []byte(strings.Replace(string(data), old, replacement, 1)), 0o600))
}

func TestOnlyTheLiteralPhraseSends(t *testing.T) {
	w, c := sender(t)
	action, other := c.prepare("Ana Lima", "um"), c.prepare("Ana Lima", "dois")
	phrase := action.ConfirmationPhrase
	for _, wrong := range []string{"", "sim", strings.ToLower(phrase), phrase + ".", strings.Replace(phrase, " ", "  ", 1), other.ConfirmationPhrase} {
		c.refuses("confirmation_mismatch", "send_message", confirmation, action.ActionID, wrong)
	}
	c.refuses("invalid_request", "send_message", `{"op": "confirm", "action_id": %s, "confirmation_text": %s, "text": "outro"}`, action.ActionID, phrase)
	c.refuses("not_found", "send_message", confirmation, "a_7k2m9x4q", phrase)
	c.refuses("invalid_request", "send_message", confirmation, "../settings", phrase)
	w.equal("after the refusals", fmt.Sprint(c.standing(action).Status, w.frames()), "pending_confirmation0")

	first := c.call("send_message", confirmation, action.ActionID, " "+phrase+"\n")
	again := c.confirm(action)
	w.equal("first", fmt.Sprint(first.Status, first.Replayed), "sentfalse")
	w.equal("again", fmt.Sprint(again.Status, again.Replayed, again.MessageID == first.MessageID), "senttrue true")
	w.equal("cancelling what was sent", c.call("send_message", `{"op": "cancel", "action_id": %s}`, action.ActionID).Status, "sent")
	c.refuses("invalid_request", "jobs", `{"op": "repeat", "action_id": %s}`, action.ActionID)
	w.equal("frames", w.frames(), 1)
}

func TestCancelledAndExpiredActionsNeverGoOut(t *testing.T) {
	w, c := sender(t)
	for name, cancel := range map[string]func(id string){
		"send_message": func(id string) { c.call("send_message", `{"op": "cancel", "action_id": %s}`, id) },
		"jobs":         func(id string) { c.call("jobs", `{"op": "cancel", "action_id": %s}`, id) },
		"the shell":    func(id string) { w.run("actions", "cancel", id) },
	} {
		action := c.prepare("Ana Lima", "desisti")
		cancel(action.ActionID)
		answer := c.confirm(action)
		w.equal("cancelled through "+name, fmt.Sprint(answer.Status, answer.Sent), "cancelledfalse")
	}

	w.run("config", "set", "action_ttl", "1ms")
	action := c.prepare("Ana Lima", "tarde demais")
	w.eventually("expiry", func() bool { return c.standing(action).Status == "expired" })
	w.run("config", "set", "action_ttl", "1h")
	c.refusesToConfirm("action_expired", action)
	w.equal("frames", w.frames(), 0)
}

func TestBeingOfflineLeavesAnActionPending(t *testing.T) {
	w, c := sender(t)
	action := c.prepare("Ana Lima", "quando voltar")
	w.serve("--offline").refusesToConfirm("offline", action)
	w.fault(sandbox.Replace, 1)
	w.eventually("the eviction", func() bool { return c.call("status", `{}`).Connection == "replaced" })
	c.refusesToConfirm("offline", action)
	w.equal("while offline", fmt.Sprint(c.standing(action).Status, w.frames()), "pending_confirmation0")
	c.close()
	answer := w.serve().confirm(action)
	w.equal("once connected", fmt.Sprint(answer.Status, answer.Replayed, w.frames()), "sentfalse 1")
}

func TestRateLimitsHoldAcrossProcesses(t *testing.T) {
	w, c := sender(t)
	other := w.serve()
	first, second, third := c.prepare("Ana Lima", "1"), c.prepare("Bruno", "2"), c.prepare("Bruno", "3")
	w.run("config", "set", "send_interval", "1h")
	w.equal("first", c.confirm(first).Status, "sent")
	w.contains("the hint", other.refusesToConfirm("rate_limited", second).Hint, "Confirm the same action again in")
	w.equal("a replay is not limited", other.confirm(first).Replayed, true)

	w.run("config", "set", "send_interval", "0s")
	w.run("config", "set", "send_per_minute", "2")
	w.equal("second, since a refusal spends nothing", other.confirm(second).Status, "sent")
	c.refusesToConfirm("rate_limited", third)
	w.equal("third", fmt.Sprint(c.standing(third).Status, w.frames()), "pending_confirmation2")
}

func TestARecordThatCannotBeReadIsReportedAndNeverSent(t *testing.T) {
	w, c := sender(t)
	for _, damage := range []struct{ old, replacement, says string }{
		{`"phrase":`, `"phrase"`, "never be sent"},
		{`"phrase":`, `"lost":`, "never be sent"},
		{`"status": "pending_confirmation"`, `"status": "queued"`, "never be sent"},
		{`"version": `, `"version": 99`, "format version 99"},
	} {
		action := c.prepare("Ana Lima", "estragada")
		w.rewriteRecord(action, damage.old, damage.replacement)
		w.contains("the refusal of "+damage.replacement, c.refusesToConfirm("internal", action).Message, damage.says)
	}
	w.equal("frames", w.frames(), 0)
	w.equal("a sound action beside them", c.confirm(c.prepare("Ana Lima", "inteira")).Status, "sent")
	w.equal("reported by the tool", strings.Count(c.call("jobs", `{}`).raw, `"unreadable"`), 4)
	w.equal("reported by the command", strings.Count(w.run("actions"), "unreadable"), 4)
}

func TestANumberIsBoundAsWhatsAppSpellsIt(t *testing.T) {
	w, c := sender(t)
	w.ok(w.server.Seed(sandbox.Line{Contact: &sandbox.Contact{Phone: sandbox.SupplierPhone}}))
	w.run("config", "set", "approval", "phrase")
	action := c.prepare("(31) 98888-0005", "Tem queijo?")
	w.equal("number in the preview", action.Target.Phone, "+"+sandbox.SupplierPhone)
	w.contains("warnings", fmt.Sprint(action.Warnings), "First contact")
	w.equal("the other spelling", c.prepare("+55 31 8888-0005", "Tem?").Target.ID, action.Target.ID)
	w.equal("status", c.confirm(action).Status, "sent")
	w.equal("copies at the registered number", w.server.Sent()[0].Received[sandbox.SupplierPhone], 1)

	refusal := c.refuses("not_found", "send_message", `{"selector": "(21) 97777-0099", "text": "Alô?"}`)
	w.contains("the refusal", refusal.Message, "not on WhatsApp")
	w.equal("frames", w.frames(), 1)
}

func TestRecordsOutliveTheLink(t *testing.T) {
	w, c := sender(t)
	sent, withdrawn := c.confirm(c.prepare("Ana Lima", "enviada")), c.prepare("Bruno", "retirada")
	w.run("actions", "cancel", withdrawn.ActionID)
	c.close()
	w.run("logout")
	c = w.serve()
	w.equal("what was sent", c.history(sent), "pending_confirmation; dispatching; sent")
	w.equal("what was withdrawn", c.history(withdrawn), "pending_confirmation; cancelled")
	w.contains("the command", w.run("actions"), "Bruno Dias: retirada")
}
