package tests

import (
	"fmt"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func (w *world) stateRepairs(log sandbox.StateLog) string {
	counters := w.server.Status().Counters
	return fmt.Sprintf("%d whole, %d from the phone", counters["whole "+string(log)], counters["state copies"])
}

func TestABadPatchIsMendedByAFullFetch(t *testing.T) {
	w := unlinkedShop(t)
	w.mark(sandbox.Mark{Kind: sandbox.Star, Message: "HELLO"})
	c := w.link()
	c.awaitAppState()
	c.close()
	w.server.DamageState(sandbox.MutesLog, sandbox.DamagedUpdate)
	w.mark(sandbox.Mark{Kind: sandbox.DeleteForMe, Message: "PRICE"}, sandbox.Mark{Kind: sandbox.Mute, Chat: shopGroup})
	c = w.serve()
	c.awaitChatMarks("Loja", "muted")
	w.equal("a new deletion before the bad patch", c.chatTexts("Bruno"), "[]")
	c.carryOut(safe, `{"kind": "mute", "selector": "Ana Lima"}`)
	c.awaitChatMarks("Ana Lima", "muted")
	w.contains("repairs", w.stateRepairs(sandbox.MutesLog), " 0 from the phone")
}

func TestThePhoneMendsDamagedAppState(t *testing.T) {
	w := unlinkedShop(t)
	w.mark(someMarks...)
	w.server.CompactState()
	for _, log := range []sandbox.StateLog{sandbox.ContactsLog, sandbox.MutesLog, sandbox.PinsLog, sandbox.LabelsLog} {
		w.server.DamageState(log, sandbox.DamagedLog)
	}
	c := w.link()
	c.awaitAppState()
	c.awaitSomeMarks()
	c.carryOut(safe, `{"kind": "mute", "selector": "Ana Lima"}`)
	c.awaitChatMarks("Ana Lima", "muted")
	c.carryOut(safe, `{"kind": "delete_for_me", "message_id": %s}`, c.idOf("custa"))
	w.equal("what is left", c.chatTexts("Bruno"), "[]")
	c.awaitAppState()
	w.equal("status and doctor", c.call("status", `{}`).Problem+w.findings()["app state"].Status, "ok")
}

func TestDamagedAppStateIsNamedAndThePhoneIsAskedOnce(t *testing.T) {
	w := unlinkedShop(t)
	c := w.link()
	c.awaitAppState()
	asked := func() int { return w.server.Status().Counters["phone requests"] }
	before := asked()
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.server.DamageState(sandbox.MutesLog, sandbox.DamagedLog)
	w.mark(sandbox.Mark{Kind: sandbox.Star, Message: "HELLO"})
	w.eventually("the problem", func() bool { return c.call("status", `{}`).Problem == "state_damaged" })
	w.contains("status", c.call("status", `{}`).Hint, "integrity check")
	w.contains("a filtered list", c.call("list_chats", `{"label": "Pago"}`).Hint, "integrity check")
	c.close()
	finding := w.findings()["app state"]
	w.contains("doctor, with no process connected", finding.Status+finding.Detail, "warnit fails its integrity check")

	c = w.serve()
	c.settle()
	mute := c.call("send_message", `{"kind": "mute", "selector": "Loja"}`)
	refusal := c.refusesToConfirm("state_damaged", mute)
	w.equal("the network is blamed", strings.Contains(refusal.Message+refusal.Hint, "network"), false)
	w.equal("requests to the phone, and patches", fmt.Sprint(asked()-before, len(w.server.Requests())), "1 0")

	w.server.DamageState(sandbox.MutesLog, sandbox.NoDamage)
	w.equal("the same action, later", c.confirm(mute).Status, "sent")
	w.equal("the problem, and the star", c.call("status", `{}`).Problem+c.messageMarks("Oi"), "starred")
}
