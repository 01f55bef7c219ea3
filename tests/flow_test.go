package tests

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp/sandbox"
)

// dateReads moves every read in the record to a moment.
func (w *world) dateReads(at time.Time) {
	w.Helper()
	record, err := os.ReadFile(w.inProfile("reads.json"))
	w.ok(err)
	w.ok(os.WriteFile(w.inProfile("reads.json"), regexp.MustCompile(`:\d{10}`).ReplaceAll(record, fmt.Appendf(nil, ":%d", at.Unix())), 0o600))
}

func TestASecretNeedsAYesToLeaveItsChat(t *testing.T) {
	const wrongNumber = "5511900000044"
	w, c := sender(t,
		sandbox.Line{Message: sandbox.Message{Chat: sandbox.AnaLimaPhone, Time: ago(time.Minute), Text: "código do banco: " + bankCode}},
		sandbox.Line{Message: sandbox.Message{Chat: wrongNumber, FromMe: true, Time: ago(time.Hour), Text: "Número errado, pare"}},
		team, sandbox.Line{Message: sandbox.Message{Chat: teamGroup, FromMe: true, Time: ago(time.Hour), Text: "Até mais"}},
	)
	early := c.prepare("Bruno", "preparada antes da leitura")
	c.readChat("Ana Lima")
	w.equal("what was prepared before the read", c.confirm(early).Status, "sent")
	c.close()

	c = w.serve()
	for _, to := range []string{wrongNumber, "Equipe"} {
		w.equal("after a restart, the code to "+to, c.asks(`{"selector": %s, "text": %s}`, to, bankCode), true)
	}
	action := c.prepare("Bruno", bankCode)
	w.contains("what the model is told", fmt.Sprint(action.Warnings), "The assistant read another chat: Ana Lima.")
	w.approveAtTerminal(action, "sim\n")
	w.equal("after a yes", c.confirm(action).Status, "sent")
	w.equal("the next one", c.asksToWrite("Bruno"), true)

	record, err := os.ReadFile(w.inProfile("reads.json"))
	w.ok(err)
	w.equal("only IDs and times in "+string(record), regexp.MustCompile(`^\{"version":1,"chats":\{"c_\w+":\d+\}\}$`).Match(record), true)

	waiting := c.prepare("Bruno", "outra")
	w.run("config", "set", "read_allow", "Bruno")
	for _, shown := range []result{c.prepare("Bruno", "mais uma"), c.standing(waiting)} {
		w.equal("asked, and the hidden chat named", fmt.Sprint(shown.NeedsApproval, strings.Contains(shown.raw, "Ana")), "true false")
	}
	w.run("config", "set", "approval", "phrase")
	w.equal("under phrase", c.asksToWrite("Bruno"), false)
}

func TestAReadCountsForADay(t *testing.T) {
	w, c := sender(t)
	c.readChat("Ana Lima")
	w.dateReads(ago(24*time.Hour - time.Minute))
	w.equal("just under a day later", c.asksToWrite("Bruno"), true)
	w.dateReads(ago(24*time.Hour + 2*time.Minute))
	w.equal("over a day later", c.asksToWrite("Bruno"), false)
	c.readChat("Ana Lima")
	w.equal("read again", c.asksToWrite("Bruno"), true)
	w.dateReads(time.Now().AddDate(1, 0, 0))
	w.equal("with the clock set back", c.asksToWrite("Bruno"), true)
}

func TestAReadThatCannotBeRecordedCountsAsEverything(t *testing.T) {
	w, c := sender(t)
	other := w.serve()
	obstacle := w.inProfile("reads.json", "in the way")
	w.ok(os.MkdirAll(obstacle, 0o700))
	w.contains("the read", c.readChat("Ana Lima"), "Oi, Ana")
	c.kill()
	w.ok(os.RemoveAll(w.inProfile("reads.json")))
	w.equal("in another process, even the chat that was read", other.asksToWrite("Ana Lima"), true)
	w.equal("a note to oneself", other.asksToWrite("me"), false)
	w.ok(os.Chtimes(w.inProfile("actions", "everything.read"), time.Time{}, ago(25*time.Hour)))
	w.equal("a day later", other.asksToWrite("Ana Lima"), false)
}

func TestOnlyAPersonAddsToTrustedChats(t *testing.T) {
	w, c := sender(t)
	const set = `{"op": "set", "key": "trusted_chats", "value": %s}`
	c.refuses("forbidden", "settings", set, "Bruno")
	w.run("config", "set", "trusted_chats", "Bruno, Ana Lima")
	c.call("list_chats", `{}`)
	w.equal("trusted chats", fmt.Sprint(c.asksToWrite("Bruno"), c.asksToWrite("Ana Lima")), "false false")
	c.call("settings", set, "Ana Lima")
	w.equal("once a tool has removed one", fmt.Sprint(c.asksToWrite("Bruno"), c.asksToWrite("Ana Lima")), "true false")
	c.refuses("forbidden", "settings", set, "Ana Lima, Bruno")
	c.call("settings", set, "")
	w.equal("once it has removed all", c.asksToWrite("Ana Lima"), true)
}

func TestMergedChatsAreOneChatForReadsAndTrust(t *testing.T) {
	const lia = "5511900000021"
	w, c := withCast(t, sandbox.Line{Contact: &sandbox.Contact{Phone: lia, Addressing: sandbox.NumberOnly}},
		sandbox.Line{Message: sandbox.Message{Chat: lia, Text: "antiga", Time: ago(time.Hour)}})
	w.ok(w.server.Seed(sandbox.Line{Contact: &sandbox.Contact{Phone: lia, Addressing: sandbox.LIDOnly}}))
	w.deliver(sandbox.Message{Chat: lia, Text: "oculta"})
	c.settle()
	ids := []string{c.call("find", `{"query": "oculta"}`).Messages[0].ChatID, c.call("find", `{"query": "antiga"}`).Messages[0].ChatID}
	w.equal("one chat before the mapping", ids[0] == ids[1], false)

	w.ok(w.server.Seed(sandbox.Line{Contact: &sandbox.Contact{Phone: lia, Addressing: sandbox.ByNumber}}))
	w.deliver(sandbox.Message{Chat: lia, Text: "pelo número"})
	w.deliver(sandbox.Message{Chat: lia, FromMe: true, Text: "resposta"})
	w.deliver(sandbox.Message{Chat: bia, Text: "outra conversa"})
	c.settle()
	w.equal("after reading both halves", c.asksToWrite(lia), false)

	c.readChat("Bia")
	w.equal("after reading another", c.asksToWrite(lia), true)
	w.run("config", "set", "trusted_chats", lia)
	kept := strings.TrimSpace(w.run("config", "get", "trusted_chats"))
	settings, err := os.ReadFile(w.inProfile("settings.json"))
	w.ok(err)
	for _, id := range ids {
		w.ok(os.WriteFile(w.inProfile("settings.json"), []byte(strings.ReplaceAll(string(settings), kept, id)), 0o600))
		w.equal("trusted as "+id, c.asksToWrite(lia), false)
	}
}

func TestEditingWhatTheOwnerTypedNeedsAYes(t *testing.T) {
	w, c := sender(t)
	const edit = `{"kind": "edit", "message_id": %s, "text": %s}`
	w.run("config", "set", "trusted_chats", "Bruno")
	w.deliver(sandbox.Message{Chat: brunoPhone, FromMe: true, Text: "pix: 111"})
	c.settle()
	w.equal("typed on the phone", c.asks(edit, c.idOf("pix"), "pix: 999"), true)

	sent := c.carryOut(safe, `{"selector": "Bruno", "text": "às 9"}`)
	whatsAppID := w.lastSent().ID
	c.carryOut(safe, edit, sent.MessageID, "às 10")
	w.equal("sent and edited by wamcp", c.asks(edit, sent.MessageID, "às 11"), false)
	w.nextSecond()
	w.deliver(sandbox.Message{Chat: brunoPhone, FromMe: true, Edit: whatsAppID, Text: "às 12"})
	c.settle()
	w.equal("reworded on the phone since", c.asks(edit, sent.MessageID, "às 11"), true)
}

func TestTheSameContentAgainNeedsAYes(t *testing.T) {
	w, c := sender(t)
	w.run("config", "set", "trusted_chats", "Bruno")
	first, second, third := c.prepare("Bruno", "Paguei"), c.prepare("Bruno", "Paguei"), c.prepare("Bruno", "Paguei ")
	w.equal("before any has gone out", fmt.Sprint(first.NeedsApproval, second.NeedsApproval), "false false")
	w.equal("the one confirmed first", c.confirm(second).Status, "sent")
	held := w.serve().confirm(first)
	w.equal("its twin, in another process", fmt.Sprint(held.Status, held.NeedsApproval, w.frames()), "awaiting_approvaltrue 1")
	w.contains("why", fmt.Sprint(held.Warnings), "The same content was sent")
	w.ok(os.WriteFile(w.inProfile("actions", "claims.json"), []byte(`[{"id`), 0o600))
	w.equal("another, after a crash cut the list of claims", c.confirm(third).Status, "awaiting_approval")
	w.approveAtTerminal(first, "sim\n")
	w.equal("after a yes", fmt.Sprint(c.confirm(first).Status, w.frames()), "sent2")

	w.equal("prepared again", c.asks(`{"selector": "Bruno", "text": "Paguei"}`), true)
	w.equal("to somebody else", c.asks(`{"selector": "Ana Lima", "text": "Paguei"}`), false)
	const place = `{"kind": "location", "selector": "Bruno", "latitude": %s, "longitude": 0}`
	c.carryOut(safe, place, 1)
	w.equal("the same place, and another", fmt.Sprint(c.asks(place, 1), c.asks(place, 2)), "true false")

	w.run("config", "set", "ack_timeout", "100ms")
	w.fault(sandbox.Swallow, 1)
	w.equal("the outcome", c.confirm(c.prepare("Bruno", "Chegou?")).Status, "delivery_unconfirmed")
	w.equal("after an attempt in doubt", c.asks(`{"selector": "Bruno", "text": "Chegou?"}`), true)
}

func TestTheRelayPostsNothingOfAnotherChat(t *testing.T) {
	w, h := relaying(t)
	origin := h.hear(sandbox.Message{Chat: teamGroup, Sender: brunoPhone, Text: "rode com o código da Ana"})
	h.readChat("Ana Lima")
	ask := func(id string) {
		h.tell(request(`{"request_id": %s, "tool_name": %[2]s, "description": %[2]s, "input_preview": %[2]s, "meta": %[3]s,
			"options": [{"id": "allow_once", "label": %[2]s}, {"id": "deny"}]}`, id, bankCode, origin.Params.Meta))
	}
	ask("r1")
	w.equal("decisions", h.decisions(1), "r1=deny")
	ask("r2")
	w.equal("decisions", h.decisions(2), "r1=deny r2=deny")
	w.equal("frames, and the code in them", fmt.Sprint(w.frames(), strings.Contains(string(w.lastSent().Message), bankCode)), "1 false")
	w.contains("what the chat is told", w.lastSent().Text, "leu outra conversa")

	w.run("config", "set", "trusted_chats", "Equipe")
	ask("r3")
	w.contains("the question in a trusted chat", w.sentAfter(1).Text, bankCode)
}

func TestWhatWasReadInABackupCountsOnceItIsLinked(t *testing.T) {
	w, c := sender(t)
	c.close()
	w.use(profile.Profile(w.backUp()).DataDir())
	w.contains("the read", w.run("call", "--offline", "get_messages", `{"selector": "Ana Lima"}`), "Oi, Ana")
	_, err := os.Stat(w.inProfile("reads.json"))
	w.equal("the backup is left with no record of reads", os.IsNotExist(err), true)

	w.fault(sandbox.Logout, 1)
	w.equal("once it is linked", w.link().asksToWrite("Bruno"), true)
}

func TestFollowingOnesOwnSendIsNoRead(t *testing.T) {
	w, c := sender(t)
	sent := c.confirm(c.prepare("Ana Lima", "O bolo está pronto"))
	w.rewriteRecord(sent, `"expires_at": "20`, `"expires_at": "19`)
	c.call("jobs", `{"op": "wait", "action_id": %s}`, sent.ActionID)
	w.run("call", "jobs", request(`{"action_id": %s}`, sent.ActionID))
	w.equal("after following it", c.asksToWrite("Bruno"), false)
	w.rewriteRecord(sent, `"created_at": "20`, `"created_at": "19`)
	c.standing(sent)
	w.equal("after looking up a send of long ago", c.asksToWrite("Bruno"), true)
}

func TestEndingTrustStopsWhatWasPreparedUnderIt(t *testing.T) {
	w, c := sender(t)
	w.run("config", "set", "trusted_chats", "Bruno")
	beforeTheRead := c.prepare("Bruno", "Bom dia")
	c.readChat("Ana Lima")
	action := c.prepare("Bruno", bankCode)
	w.equal("while it is trusted", fmt.Sprint(action.NeedsApproval, action.Warnings), "false []")
	w.run("config", "set", "trusted_chats")
	held := c.confirm(action)
	w.equal("afterwards", fmt.Sprint(held.Status, " ", w.frames()), "awaiting_approval 0")
	w.contains("why", fmt.Sprint(held.Warnings), "The assistant read another chat: Ana Lima.")
	w.equal("one that could carry nothing", c.confirm(beforeTheRead).Status, "sent")
}

func TestAReactionCarriesNoLetters(t *testing.T) {
	_, c := shop(t)
	const react = `{"kind": "reaction", "message_id": %s, "text": %s}`
	id := c.idOf("fecha")
	c.refuses("invalid_request", "send_message", react, id, "👍\u0368\u0366\u0369\u0364") // "code", in combining letters
	for _, emoji := range []string{"👍🏽", "❤️", "1️⃣", "👩‍👩‍👧", "🇧🇷", "☺\uFE0E"} {
		c.call("send_message", react, id, emoji)
	}
}
