package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// An invented group, of which the owner is an admin.
const shopGroup = "120363000000000071@g.us"

func ago(d time.Duration) time.Time { return time.Now().Add(-d) }

// shop is [sender] with a group, whose messages disappear after a day.
func shop(tb testing.TB, lines ...sandbox.Line) (*world, *client) {
	tb.Helper()
	return sender(tb, append([]sandbox.Line{
		{Group: &sandbox.Group{
			ID: shopGroup, Name: "Loja", Members: []string{sandbox.AnaLimaPhone, brunoPhone}, Admins: []string{sandbox.OwnerPhone}, Timer: 24 * time.Hour,
		}},
		{Message: sandbox.Message{Chat: shopGroup, FromMe: true, Time: ago(2 * time.Hour), Text: "Abrimos"}},
		{Message: sandbox.Message{ID: "QUESTION", Chat: shopGroup, Sender: brunoPhone, Time: ago(time.Hour), Text: "Quem fecha hoje?"}},
	}, lines...)...)
}

// idOf finds the newest message with some words.
func (c *client) idOf(words string) string {
	c.w.Helper()
	found := c.call("find", `{"scope": "messages", "query": %s}`, words).Messages
	if len(found) == 0 {
		c.w.Fatalf("no message has %q", words)
	}
	return found[0].ID
}

func (c *client) reread(id string) result {
	c.w.Helper()
	return c.call("get_message", `{"message_id": %s}`, id)
}

// The two ways in which the setting approval, at its default, treats an action.
const (
	safe  = false
	risky = true
)

// carryOut prepares an action and sees it through, with a person's approval only if it should need one.
// What the test has read so far does not count: the steered sequences see to that.
func (c *client) carryOut(isRisky bool, format string, args ...any) result {
	c.w.Helper()
	c.w.forgetReads()
	before := c.w.frames() + len(c.w.server.Requests())
	action := c.call("send_message", format, args...)
	c.w.equal("needs approval: "+action.Preview, action.NeedsApproval, isRisky)
	if action.NeedsApproval {
		c.w.approveAtTerminal(action, "sim\n")
	}
	c.w.equal("frames before confirming", c.w.frames()+len(c.w.server.Requests()), before)
	done := c.confirm(action)
	if done.Status != "sent" {
		c.w.Fatalf("not sent: %s", done.raw)
	}
	after := c.w.frames() + len(c.w.server.Requests())
	c.w.equal("a second confirmation", fmt.Sprint(c.confirm(action).Replayed, c.w.frames()+len(c.w.server.Requests())), fmt.Sprint(true, after))
	done.ConfirmationPhrase = action.ConfirmationPhrase
	return done
}

func (w *world) lastSent() sandbox.Sent {
	sent := w.server.Sent()
	return sent[len(sent)-1]
}

// received reads a value, by a path such as "imageMessage.width", in the last message that WhatsApp delivered.
func (w *world) received(path string) string {
	w.Helper()
	value := as[any](w, string(w.lastSent().Message))
	for name := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[name]
	}
	return fmt.Sprint(value)
}

func TestRepliesMentionsAndFormatting(t *testing.T) {
	w, c := shop(t)
	question := c.idOf("fecha")
	done := c.carryOut(safe, `{"reply_to": %s, "text": "**Hoje** é a @ana, não a@ana.com", "mentions": ["Ana Lima", "Bruno"]}`, question)
	for _, part := range []string{"Em resposta a Bruno Dias", "“Quem fecha hoje?”", "Ana Lima (+" + sandbox.AnaLimaPhone + ")", "\n\n*Hoje* é a @Ana Lima, não a@ana.com @Bruno Dias"} {
		w.contains("the preview", done.Preview, part)
	}
	const info = "extendedTextMessage.contextInfo."
	mentioned := strings.Fields(strings.NewReplacer("[", "", "]", "", "@lid", "").Replace(w.received(info + "mentionedJID")))
	if len(mentioned) != 2 {
		t.Fatalf("mentioned %v", mentioned)
	}
	w.equal("text", w.lastSent().Text, fmt.Sprintf("*Hoje* é a @%s, não a@ana.com @%s", mentioned[0], mentioned[1]))
	w.equal("quoted", w.lastSent().ReplyTo+w.received(info+"participant"), "QUESTION"+mentioned[1]+"@lid")
	w.equal("timer", w.received(info+"expiration"), "86400")
	w.equal("the archive's copy answers", c.reread(done.MessageID).Message.ReplyTo, question)

	w.equal("verbatim", c.carryOut(safe, `{"selector": "Ana Lima", "text": "**assim**", "verbatim": true}`).Preview, "**assim**")
	w.equal("verbatim, as received", w.received("conversation"), "**assim**")
	c.refuses("invalid_request", "send_message", `{"selector": "Ana Lima", "text": "oi", "reply_to": %s}`, question)
	c.refuses("not_found", "send_message", `{"selector": "Loja", "text": "oi", "mentions": ["Carla"]}`)
	w.contains("a field of another kind", c.refuses("invalid_request", "send_message", `{"selector": "Loja", "text": "oi", "options": ["a"]}`).Message, "options")
}

func TestPlacesAndContacts(t *testing.T) {
	w, c := shop(t)
	done := c.carryOut(safe, `{"kind": "location", "selector": "Loja", "latitude": "-23.5614", "longitude": 0, "name": "Depósito", "address": "Rua Um, 10"}`)
	w.equal("preview", done.Preview, "Local: -23.5614, 0\nNome: Depósito\nEndereço: Rua Um, 10")
	for path, want := range map[string]string{"degreesLatitude": "-23.5614", "degreesLongitude": "0", "name": "Depósito", "address": "Rua Um, 10", "contextInfo.expiration": "86400"} {
		w.equal(path, w.received("locationMessage."+path), want)
	}
	c.refuses("invalid_request", "send_message", `{"kind": "location", "selector": "Loja", "latitude": 91, "longitude": 0}`)
	c.refuses("invalid_request", "send_message", `{"kind": "location", "selector": "Loja", "latitude": 1}`)

	c.carryOut(risky, `{"kind": "contact", "selector": "Ana Lima", "contact": "Bruno"}`)
	w.contains("the card", w.received("contactMessage.vcard"), "FN:Bruno Dias\nTEL;type=CELL;waid="+brunoPhone)
	done = c.carryOut(risky, `{"kind": "contact", "selector": "Ana Lima", "contact": "(21) 97777-0099", "name": "Zé\nTEL:1"}`)
	w.equal("preview", done.Preview, "Contato: Zé⟦↵⟧TEL:1, +5521977770099")
	w.equal("numbers on the card", strings.Count(w.received("contactMessage.vcard"), "\nTEL"), 1)
}

func TestPollsAndVotes(t *testing.T) {
	w, c := shop(t)
	poll := c.carryOut(safe, `{"kind": "poll", "selector": "Loja", "text": "Que dia?", "options": ["Sábado", "Domingo"], "multiple": true}`)
	w.equal("options", w.received("pollCreationMessage.options"), "[map[optionName:Sábado] map[optionName:Domingo]]")
	w.equal("preview", poll.Preview, "Enquete, várias respostas: Que dia?\n○ Sábado\n○ Domingo")
	c.carryOut(safe, `{"kind": "vote", "message_id": %s, "options": ["sabado", "Domingo"]}`, poll.MessageID)
	w.equal("votes in our own poll", fmt.Sprint(w.lastSent().Votes), "[Sábado Domingo]")
	w.equal("counted", strings.Count(c.reread(poll.MessageID).raw, `"votes":1`), 2)
	c.carryOut(safe, `{"kind": "vote", "message_id": %s}`, poll.MessageID)
	w.equal("counted once withdrawn", strings.Count(c.reread(poll.MessageID).raw, `"votes":1`), 0)

	for _, chat := range []string{shopGroup, sandbox.AnaLimaPhone} {
		w.deliver(sandbox.Message{Chat: chat, Sender: sandbox.AnaLimaPhone,
			Raw: []byte(`{"pollCreationMessage": {"name": "Almoço?", "options": [{"optionName": "Sim"}, {"optionName": "Não"}], "selectableOptionsCount": 1}}`)})
		c.settle()
		theirs := c.idOf("almoço")
		c.refuses("invalid_request", "send_message", `{"kind": "vote", "message_id": %s, "options": ["Sim", "Não"]}`, theirs)
		c.refuses("invalid_request", "send_message", `{"kind": "vote", "message_id": %s, "options": ["Talvez"]}`, theirs)
		c.carryOut(safe, `{"kind": "vote", "message_id": %s, "options": ["Não"]}`, theirs)
		w.equal("vote", fmt.Sprint(w.lastSent().Chat, w.lastSent().Votes), chat+"[Não]")
	}
	c.refuses("invalid_request", "send_message", `{"kind": "poll", "selector": "Loja", "text": "?", "options": ["a", "a "]}`)
	w.equal("a hidden character in an option", c.call("send_message", `{"kind": "poll", "selector": "Loja", "text": "?", "options": ["a", "b\u202e"]}`).NeedsApproval, true)
}

func TestReactions(t *testing.T) {
	w, c := shop(t)
	question := c.idOf("fecha")
	done := c.carryOut(safe, `{"kind": "reaction", "message_id": %s, "text": "👍🏽"}`, question)
	w.equal("phrase", done.ConfirmationPhrase, "CONFIRMO REAGIR EM Loja (grupo) "+done.ActionID)
	w.equal("received", w.received("reactionMessage.text")+w.received("reactionMessage.key.ID")+w.received("reactionMessage.key.fromMe"), "👍🏽QUESTIONfalse")
	w.equal("reactions", len(c.reread(question).Message.Reactions), 1)
	c.carryOut(safe, `{"kind": "reaction", "message_id": %s}`, question)
	w.equal("once withdrawn", fmt.Sprint(w.received("reactionMessage.text"), len(c.reread(question).Message.Reactions)), "0")
	c.carryOut(risky, `{"kind": "reaction", "message_id": %s, "text": "❤️"}`, c.idOf("entregam"))
	for _, notOne := range []string{"ok", "👍👍", "a"} {
		c.refuses("invalid_request", "send_message", `{"kind": "reaction", "message_id": %s, "text": %s}`, question, notOne)
	}

	w.run("config", "set", "ack_timeout", "300ms")
	w.fault(sandbox.Swallow, 1)
	lost := c.confirm(c.call("send_message", `{"kind": "reaction", "message_id": %s, "text": "🎉"}`, question))
	w.equal("a lost reaction", fmt.Sprint(lost.Status, len(c.reread(question).Message.Reactions)), "delivery_unconfirmed0")
	w.fault(sandbox.DropAck, 1)
	late := c.call("send_message", `{"kind": "reaction", "message_id": %s, "text": "🎉"}`, question)
	c.confirm(late)
	w.eventually("a receipt to settle it", func() bool { return c.standing(late).Sent })
	w.equal("the lost one, though its twin arrived", c.standing(lost).Status, "delivery_unconfirmed")
}

func TestEditsAndRevokesKeepToTheirTime(t *testing.T) {
	w, c := shop(t,
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, FromMe: true, Time: ago(49 * time.Hour), Text: "anteontem"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(time.Minute), Text: "dele"}})
	first := c.carryOut(safe, `{"selector": "Ana Lima", "text": "às 9h"}`).MessageID
	wireID := w.lastSent().ID
	c.carryOut(safe, `{"kind": "edit", "message_id": %s, "text": "às **10h**"}`, first)
	const edit = "editedMessage.message.protocolMessage."
	w.equal("the edit", w.received(edit+"key.ID")+w.received(edit+"editedMessage.conversation"), wireID+"às *10h*")
	w.equal("in the archive", fmt.Sprint(c.reread(first).Message.Text, c.reread(first).Message.Edited), "às *10h*true")

	c.carryOut(risky, `{"kind": "revoke", "message_id": %s}`, first)
	w.equal("the revoke", w.received("protocolMessage.type")+w.received("protocolMessage.key.ID"), "REVOKE"+wireID)
	w.equal("in the archive", c.reread(first).Message.Deleted, true)
	question := c.idOf("fecha")
	c.carryOut(risky, `{"kind": "revoke", "message_id": %s}`, question)
	w.equal("as an admin", fmt.Sprint(w.received("protocolMessage.key.fromMe"), c.reread(question).Message.Deleted), "falsetrue")

	for _, refused := range []struct{ fields, id, says string }{
		{`"kind": "edit", "text": "x"`, c.idOf("abrimos"), "15 minutes"}, {`"kind": "revoke"`, c.idOf("anteontem"), "two days"},
		{`"kind": "edit", "text": "x"`, c.idOf("dele"), "owner wrote"}, {`"kind": "revoke"`, c.idOf("dele"), "only its author"},
		{`"kind": "edit", "text": "x"`, first, "deleted"},
	} {
		w.contains("the refusal", c.refuses("invalid_request", "send_message", `{`+refused.fields+`, "message_id": %s}`, refused.id).Message, refused.says)
	}
	// Only now, since a test may wait for its turn for longer than an edit is allowed.
	w.deliver(sandbox.Message{Chat: brunoPhone, FromMe: true, Time: ago(6 * time.Minute), Text: "há pouco"})
	c.settle()
	recent := c.reread(c.idOf("pouco")).Message
	waiting := as[struct {
		ExpiresAt time.Time `json:"expires_at"`
	}](w, c.call("send_message", `{"kind": "edit", "message_id": %s, "text": "x"}`, recent.ID).raw)
	w.equal("an edit expires with WhatsApp's limit", waiting.ExpiresAt.Sub(recent.Time), 15*time.Minute)
}
