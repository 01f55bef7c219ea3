package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

type pollTurnout struct {
	Options   []struct{ Voters []person }
	NotVoted  []string `json:"not_voted"`
	Count     int      `json:"not_voted_count"`
	Uncertain bool     `json:"not_voted_uncertain"`
}

func (w *world) turnoutIn(r result) pollTurnout {
	w.Helper()
	return as[struct{ Message struct{ Poll pollTurnout } }](w, r.raw).Message.Poll
}

func TestAPollSaysWhoHasNotVoted(t *testing.T) {
	const group = "120363000000000778@g.us"
	roster := &sandbox.Group{ID: group, Name: "Prédio", Members: []string{sandbox.OwnerPhone}}
	var lines []sandbox.Line
	for i, name := range []string{"Ana", "Ana", "Bia", "Caio", "Davi"} {
		lines = append(lines, sandbox.Line{Contact: &sandbox.Contact{Phone: numberedPhone(i), Name: name}})
		roster.Members = append(roster.Members, numberedPhone(i))
	}
	w := newWorld(t, sandbox.Options{}, append(lines, sandbox.Line{Group: roster},
		sandbox.Line{Message: sandbox.Message{ID: "POLL", Chat: group, FromMe: true, Raw: []byte(pizzaPoll), Time: ago(time.Hour)}},
		sandbox.Line{Message: sandbox.Message{ID: "LUNCH", Chat: numberedPhone(2), FromMe: true, Raw: pollOf("Almoço?", "Sim"), Time: ago(time.Hour)}})...)
	c := w.link()
	w.deliver(sandbox.Message{Chat: group, Sender: numberedPhone(0), Vote: "POLL", Text: "Sim"})
	w.deliver(sandbox.Message{Chat: group, Sender: numberedPhone(2), Vote: "POLL", Text: "Não", Time: ago(time.Minute)})
	w.deliver(sandbox.Message{Chat: group, Sender: numberedPhone(2), Vote: "POLL"})
	w.deliver(sandbox.Message{Chat: group, Sender: numberedPhone(4), Vote: "POLL", Text: "Não"})
	w.deliver(sandbox.Message{Chat: numberedPhone(2), Vote: "LUNCH", Text: "Sim"})
	w.deliver(sandbox.Message{Chat: numberedPhone(2), FromMe: true, Vote: "LUNCH", Text: "Sim"})
	w.ok(w.server.ChangeGroup(sandbox.GroupChange{Group: group, By: numberedPhone(3), Kind: sandbox.LeaveGroup}))
	c.settle()

	id := c.idOf("pizza")
	otherAna := as[person](w, c.call("get_contact", `{"selector": %s}`, "+"+numberedPhone(1)).raw).ID
	answer := c.reread(id)
	poll := w.turnoutIn(answer)
	w.equal("the owner, a voter's namesake and a withdrawn vote", strings.Join(poll.NotVoted, ", "), sandbox.OwnerName+", Ana ("+otherAna+"), Bia")
	w.equal("the count, with no doubt", fmt.Sprint(poll.Count, poll.Uncertain, answer.Hint), "3 false")
	w.equal("a voter has an ID", strings.HasPrefix(poll.Options[1].Voters[0].ID, "p_"), true)
	w.contains("when all have voted", c.reread(c.idOf("almoço")).raw, `"not_voted":[]`)
	w.equal("in a list", strings.Contains(c.readChat("Prédio"), "not_voted"), false)

	c.close()
	c = w.serve("--offline")
	answer = c.reread(id)
	w.equal("offline, it is uncertain", w.turnoutIn(answer).Uncertain, true)
	w.contains("the reason", answer.Hint, "may lack votes")

	c.close()
	c = w.serve()
	c.settle()
	w.ok(w.server.ChangeGroup(sandbox.GroupChange{Group: group, Kind: sandbox.LeaveGroup}))
	c.settle()
	w.contains("once the owner has left", c.reread(id).Hint, "list of members")
}
