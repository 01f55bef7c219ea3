package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// refusesAsChanged confirms at once, with the change still on its way from WhatsApp.
func (c *client) refusesAsChanged(action result, what string) {
	c.w.Helper()
	frames := c.w.frames()
	refusal := c.refusesToConfirm("changed_since_preview", action).Message
	c.w.contains("the refusal of "+action.Preview, refusal, "changed since the preview: ")
	c.w.contains("the refusal of "+action.Preview, refusal, what)
	again := c.confirm(action)
	c.w.equal("afterwards", fmt.Sprint(again.Status, " ", again.Reason, " ", c.w.frames()), fmt.Sprint("cancelled ", refusal, " ", frames))
}

func TestAMessageThatChangedSinceThePreviewStopsTheSend(t *testing.T) {
	w, c := shop(t)
	w.run("config", "set", "approval", "phrase")
	ana := sandbox.Message{Chat: sandbox.AnaLimaPhone}
	inGroup := sandbox.Message{Chat: shopGroup, Sender: brunoPhone}
	own := sandbox.Message{Chat: sandbox.AnaLimaPhone, FromMe: true}
	paper := ana
	paper.Media = new(documentFile("contrato.txt", "text/plain", "cláusula única"))
	for i, tc := range []struct {
		message sandbox.Message
		draft   string
	}{
		{ana, `{"kind": "reaction", "message_id": %s, "text": "👍"}`},
		{ana, `{"reply_to": %s, "text": "Aceito"}`},
		{inGroup, `{"reply_to": %s, "text": "Anotado"}`},
		{ana, `{"kind": "forward", "message_id": %s, "selector": "Bruno"}`},
		{paper, `{"kind": "forward", "message_id": %s, "selector": "Bruno"}`},
		{paper, `{"file": %s, "selector": "Bruno"}`},
		{own, `{"kind": "edit", "message_id": %s, "text": "Fecho por R$ 950"}`},
		{own, `{"kind": "revoke", "message_id": %s}`},
	} {
		for _, what := range []string{"edited", "deleted"} {
			word := fmt.Sprint("proposta", i, what)
			first := tc.message
			first.Text = "Fecho por R$ 900? " + word
			change := sandbox.Message{Chat: first.Chat, Sender: first.Sender, FromMe: first.FromMe}
			if id := w.deliver(first); what == "edited" {
				change.Edit, change.Text = id, "Fecho por R$ 9.000?"
			} else {
				change.Revoke = id
			}
			action := c.call("send_message", tc.draft, c.idOf(word))
			w.deliver(change)
			c.refusesAsChanged(action, "was "+what)
		}
	}
	w.equal("frames", w.frames(), 0)
}

func TestAPurgedOrKeptMessageCountsAsDeleted(t *testing.T) {
	w, c := shop(t)
	w.run("config", "set", "keep_deleted", "true")
	reply := c.call("send_message", `{"reply_to": %s, "text": "Eu fecho"}`, c.idOf("fecha"))
	w.deliver(sandbox.Message{Chat: shopGroup, Sender: brunoPhone, Revoke: "QUESTION", Time: ago(50 * time.Minute)})
	c.refusesAsChanged(reply, "was deleted")

	reaction := c.call("send_message", `{"kind": "reaction", "message_id": %s, "text": "👍"}`, c.idOf("Abrimos"))
	c.carryOut(risky, `{"kind": "purge_local", "query": "Abrimos"}`)
	answer := c.try("send_message", confirmation, reaction.ActionID, reaction.ConfirmationPhrase)
	w.equal("a reaction to what was purged", fmt.Sprint(answer.Sent, w.frames()), "false 0")
	w.equal("its record", c.standing(reaction).Status, "cancelled")
}

func TestWhatOthersAddToAMessageDoesNotStopTheSend(t *testing.T) {
	w, c := shop(t)
	reply := c.call("send_message", `{"reply_to": %s, "text": "Eu fecho"}`, c.idOf("fecha"))
	w.deliver(sandbox.Message{Chat: shopGroup, Sender: sandbox.AnaLimaPhone, React: "QUESTION", Text: "👀"})
	w.ok(w.server.ChangeGroup(sandbox.GroupChange{Group: shopGroup, Kind: sandbox.RemoveMembers, People: []string{sandbox.AnaLimaPhone}}))
	w.equal("the reply", c.confirm(reply).Status, "sent")
}

func TestNewMembersStopAMessageToAGroup(t *testing.T) {
	w, c := shop(t)
	w.run("config", "set", "approval", "phrase")
	said := c.confirm(c.prepare("Loja", "Engano"))
	text := c.prepare("Loja", "O código do cofre mudou")
	revoke := c.call("send_message", `{"kind": "revoke", "message_id": %s}`, said.MessageID)
	// One leaves as two come, so a count would be wrong.
	w.ok(w.server.ChangeGroup(sandbox.GroupChange{Group: shopGroup, Kind: sandbox.RemoveMembers, People: []string{brunoPhone}}))
	w.ok(w.server.ChangeGroup(sandbox.GroupChange{Group: shopGroup, Kind: sandbox.AddMembers, People: []string{strangerPhone, "5511900000023"}}))
	c.refusesAsChanged(text, "the group has 2 new member")
	w.equal("a revoke", c.confirm(revoke).Status, "sent")
	w.equal("prepared again", c.confirm(c.prepare("Loja", "O código do cofre mudou")).Status, "sent")
}

func TestAChangeThatWaitedAtWhatsAppStopsTheSend(t *testing.T) {
	w, c := shop(t)
	reply := c.call("send_message", `{"reply_to": %s, "text": "Eu fecho"}`, c.idOf("fecha"))
	c.close()
	w.deliver(sandbox.Message{Chat: shopGroup, Sender: brunoPhone, Edit: "QUESTION", Text: "Quem paga hoje?", Time: ago(55 * time.Minute)})
	w.serve().refusesAsChanged(reply, "was edited")
}

func TestAPreviewSaysWhichNumberSends(t *testing.T) {
	w, c := sender(t)
	from := func(action result) string { return as[struct{ From string }](w, action.raw).From }
	action := c.prepare("Ana Lima", "Bom dia")
	w.equal("the preview", from(action), "+"+sandbox.OwnerPhone)
	w.equal("the outcome", from(c.confirm(action)), "+"+sandbox.OwnerPhone)

	other := c.prepare("Ana Lima", "Boa tarde")
	w.rewriteRecord(other, `"from": "+`+sandbox.OwnerPhone, `"from": "+5511900000099`)
	c.refusesAsChanged(other, "another number is linked")
}

func TestACardOfSomebodyHiddenLeavesTheLedgersLists(t *testing.T) {
	w, c := sender(t)
	w.run("config", "set", "approval", "phrase")
	card := c.call("send_message", `{"kind": "contact", "selector": "Ana Lima", "contact": "Bruno"}`)
	w.run("config", "set", "read_allow", "Ana Lima")
	list := c.call("jobs", `{}`).raw
	w.equal("the list names him", strings.Contains(list, "Bruno") || strings.Contains(list, brunoPhone), false)
	c.refuses("forbidden", "jobs", `{"action_id": %s}`, card.ActionID)
	c.refusesToConfirm("forbidden", card)
	// A refusal here would tell that the archive knows the number.
	typed := c.call("send_message", `{"kind": "contact", "selector": "Ana Lima", "contact": %s}`, "+"+brunoPhone)
	w.equal("a card of a number that was typed", c.confirm(typed).Status, "sent")
}

func TestMembersWhoseNoticeWasLostAreFound(t *testing.T) {
	w, c := shop(t)
	w.eventually("the listing", func() bool { return c.members("Loja") == 3 })
	joinUnannounced := func(phone string) {
		w.ok(w.server.Seed(sandbox.Line{Group: &sandbox.Group{ID: shopGroup, Members: []string{phone}}}))
	}
	joinUnannounced(strangerPhone)
	first := c.prepare("Loja", "Bom dia")
	w.equal("with one who joined before the preview", c.confirm(first).Status, "sent")
	second := c.prepare("Loja", "O código do cofre mudou")
	joinUnannounced("5511900000023")
	c.refusesAsChanged(second, "new member")
}
