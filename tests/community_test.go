package tests

import (
	"fmt"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestReactionsInACommunityAreEncrypted(t *testing.T) {
	const notices, react = "120363000000000072@g.us", `{"kind": "reaction", "message_id": %s, "text": %s}`
	w, c := shop(t,
		sandbox.Line{Group: &sandbox.Group{ID: notices, Name: "Avisos do bairro", Admins: []string{brunoPhone}, Community: true}},
		sandbox.Line{Message: sandbox.Message{Chat: notices, FromMe: true, Time: ago(2 * time.Hour), Text: "Assembleia amanhã"}},
		sandbox.Line{Message: sandbox.Message{ID: "NOTICE", Chat: notices, Sender: brunoPhone, Time: ago(time.Hour), Text: "Faltará água"}},
		sandbox.Line{Message: sandbox.Message{Chat: notices, Sender: brunoPhone, Time: ago(time.Hour), Raw: []byte(`{"conversation": "Antigo", "messageContextInfo": {}}`)}})
	c.close()
	c = w.serve() // a connection that has not listed the groups
	notice := c.idOf("água")
	c.carryOut(safe, react, notice, "😢")
	w.equal("what Bruno decrypted", w.lastSent().Reaction+w.received("encReactionMessage.targetMessageKey.ID"), "😢NOTICE")
	w.equal("in the archive", len(c.reread(notice).Message.Reactions), 1)
	c.carryOut(safe, react, notice, "")
	w.equal("withdrawn", fmt.Sprint(w.received("encReactionMessage.targetMessageKey.ID"), len(c.reread(notice).Message.Reactions)), "NOTICE0")
	c.carryOut(safe, react, c.idOf("Assembleia"), "👍")
	w.equal("to the owner's own message", w.lastSent().Reaction, "👍")
	c.carryOut(safe, react, c.idOf("fecha"), "🙋")
	w.equal("in an ordinary group", w.received("reactionMessage.text"), "🙋")

	keyless, frames := c.call("send_message", react, c.idOf("Antigo"), "👍"), w.frames()
	w.contains("with no secret", c.refusesToConfirm("invalid_request", keyless).Hint, "react on the phone")
	w.equal("frames", w.frames(), frames)
}

func TestAVoteInTheOwnersPollFromHistory(t *testing.T) {
	w, c := shop(t, sandbox.Line{Message: sandbox.Message{Chat: shopGroup, FromMe: true, Time: ago(time.Minute),
		Raw: []byte(`{"pollCreationMessage": {"name": "Abrimos no feriado?", "options": [{"optionName": "Sim"}, {"optionName": "Não"}], "selectableOptionsCount": 1}}`)}})
	c.carryOut(safe, `{"kind": "vote", "message_id": %s, "options": ["Sim"]}`, c.idOf("feriado"))
	w.equal("what the others decrypted", fmt.Sprint(w.lastSent().Votes), "[Sim]")
}

func TestACommunityItselfLacksNoHistory(t *testing.T) {
	const notices = "120363000000000077@g.us"
	w := newWorld(t, sandbox.Options{AllHistory: true}, cast(saidAt(choir, "ensaio", time.Now().AddDate(0, 0, -20)),
		sandbox.Line{Group: &sandbox.Group{ID: notices, Name: "Avisos do prédio", Admins: []string{duda}, Community: true}},
		saidAt(notices, "bem-vindos", time.Now().AddDate(0, 0, -20)), saidAt(notices, "boleto da obra", time.Now().AddDate(0, 0, -3)))...)
	c := w.link()
	w.eventually("the community", func() bool { return len(c.try("get_chat_info", `{"selector": "Comunidade"}`).Participants) == 2 })
	found := c.call("find", `{"query": "boleto", "period": "últimos 7 dias"}`)
	w.equal("a search", fmt.Sprint(w.lacking(found), texts(found.Messages)), "complete period_covered [][boleto da obra]")
}
