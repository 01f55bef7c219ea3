package sandbox_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"go.mau.fi/whatsmeow"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain/whatsapp/sandbox"
)

type change = sandbox.GroupChange

// admins maps the number of each member of the team to whether that is an admin.
func (r *rig) admins() map[string]bool {
	info, err := r.cli.GetGroupInfo(r.Context(), jid(team))
	r.ok(err)
	all := map[string]bool{}
	for _, p := range info.Participants {
		all[p.PhoneNumber.User] = p.IsAdmin
	}
	return all
}

func TestGroupSettings(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.ok(r.srv.Seed(sandbox.Line{Group: &sandbox.Group{ID: team, Description: "Só avisos", Admins: []string{ana}, Announce: true, Timer: time.Hour}}))
	r.seed(message{Chat: team, Sender: ana, Text: "x"})
	conv := conversation(r.pair()[0], jid(team))
	r.equal("history", []any{conv.GetName(), conv.GetDescription(), conv.GetEphemeralExpiration(), conv.Participant[1].GetRank()},
		[]any{"Team", "Só avisos", uint32(3600), hist.GroupParticipant_ADMIN})

	groups, err := r.cli.GetJoinedGroups(t.Context())
	r.ok(err)
	g := groups[0]
	r.equal("query", []any{g.Name, g.Topic, g.IsAnnounce, g.DisappearingTimer}, []any{"Team", "Só avisos", true, uint32(3600)})
	r.equal("admins", r.admins(), map[string]bool{owner: false, ana: true, bob: false})

	_, err = r.cli.SendMessage(t.Context(), jid(team), text("x"))
	r.equal("only admins write", errors.Is(err, whatsmeow.ErrServerReturnedError), true)
	r.ok(r.srv.ChangeGroup(change{Group: team, Kind: sandbox.Promote, By: ana, People: []string{owner}}))
	r.equal("as an admin", r.send(jid(team), text("x")).Received[bob], 1)
}

func TestGroupChanges(t *testing.T) {
	const carla = "5511900000003"
	r := linked(t)
	r.seedContact(sandbox.Contact{Phone: carla})
	one := func(phone string) []types.JID { return []types.JID{r.lid(phone)} }
	type event = *events.GroupInfo
	cases := []struct {
		change
		read            func(event) any
		want            any
		stub, parameter string
	}{
		{change{Kind: sandbox.AddMembers, People: []string{carla}}, func(e event) any { return e.Join }, one(carla), "GROUP_PARTICIPANT_ADD", r.lid(carla).String()},
		{change{Kind: sandbox.Promote, People: []string{carla}}, func(e event) any { return e.Promote }, one(carla), "GROUP_PARTICIPANT_PROMOTE", r.lid(carla).String()},
		{change{Kind: sandbox.Demote, People: []string{ana}}, func(e event) any { return e.Demote }, one(ana), "GROUP_PARTICIPANT_DEMOTE", r.lid(ana).String()},
		{change{Kind: sandbox.RemoveMembers, People: []string{bob}}, func(e event) any { return e.Leave }, one(bob), "GROUP_PARTICIPANT_REMOVE", r.lid(bob).String()},
		{change{Kind: sandbox.SetSubject, Text: "Equipe"}, func(e event) any { return e.Name.Name }, "Equipe", "GROUP_CHANGE_SUBJECT", "Equipe"},
		{change{Kind: sandbox.SetDescription, Text: "Regras"}, func(e event) any { return e.Topic.Topic }, "Regras", "GROUP_CHANGE_DESCRIPTION", "Regras"},
		{change{Kind: sandbox.SetDescription}, func(e event) any { return e.Topic.TopicDeleted }, true, "GROUP_CHANGE_DESCRIPTION", ""},
		{change{Kind: sandbox.SetAnnounce, On: true}, func(e event) any { return e.Announce.IsAnnounce }, true, "GROUP_CHANGE_ANNOUNCE", "on"},
		{change{Kind: sandbox.SetAnnounce}, func(e event) any { return e.Announce.IsAnnounce }, false, "GROUP_CHANGE_ANNOUNCE", "off"},
		{change{Kind: sandbox.SetTimer, Timer: time.Hour}, func(e event) any { return e.Ephemeral.DisappearingTimer }, uint32(3600), "CHANGE_EPHEMERAL_SETTING", "3600"},
		{change{Kind: sandbox.SetTimer}, func(e event) any { return e.Ephemeral.IsEphemeral }, false, "CHANGE_EPHEMERAL_SETTING", "0"},
		{change{Kind: sandbox.LeaveGroup}, func(e event) any { return e.Leave }, one(ana), "GROUP_PARTICIPANT_LEAVE", r.lid(ana).String()},
	}
	for _, c := range cases {
		c.Group, c.By = team, ana
		r.ok(r.srv.ChangeGroup(c.change))
		e := next[event](r)
		r.equal(c.stub, []any{e.JID, *e.Sender, *e.SenderPN, c.read(e)}, []any{jid(team), r.lid(ana), pn(ana), c.want})
	}
	stubs := slices.Clone(conversation(r.history(), jid(team)).Messages)
	slices.Reverse(stubs)
	for i, c := range cases {
		m := stubs[i].Message
		r.equal("stub", []any{m.GetMessageStubType().String(), m.MessageStubParameters, m.GetParticipant()}, []any{c.stub, []string{c.parameter}, r.lid(ana).String()})
	}
	r.seed(message{Chat: team, Sender: bob, Text: "an old message of someone who left"})
	r.equal("members", r.admins(), map[string]bool{owner: false, carla: true})
	r.drained()
}

func TestOwnerLeavesAndReturns(t *testing.T) {
	r := linked(t)
	r.ok(r.srv.ChangeGroup(change{Group: team, Kind: sandbox.LeaveGroup}))
	_, err := r.cli.GetGroupInfo(t.Context(), jid(team))
	r.equal("not in the group", errors.Is(err, whatsmeow.ErrNotInGroup), true)
	groups, err := r.cli.GetJoinedGroups(t.Context())
	r.ok(err)
	r.equal("joined groups", len(groups), 0)
	r.ok(r.srv.ChangeGroup(change{Group: team, Kind: sandbox.AddMembers, By: ana, People: []string{owner}}))
	joined := next[*events.JoinedGroup](r)
	r.equal("joined", []any{joined.Name, len(joined.Participants)}, []any{"Team", 3})
}

func TestOnlyAdminsRevokeForOthers(t *testing.T) {
	r := linked(t)
	id := r.deliver(message{Chat: team, Sender: bob, Text: "spam"})
	r.deliver(message{Chat: team, Sender: ana, Edit: id, Text: "forjada"})
	m := r.receive(message{Chat: team, Sender: ana, Revoke: id})
	key := m.Message.GetProtocolMessage().GetKey()
	r.equal("live", []any{m.Info.Edit, key.GetFromMe(), key.GetParticipant()}, []any{types.EditAttributeAdminRevoke, false, r.lid(bob).String()})
	r.equal("after a member tried", r.parse(r.history())[id].Message.GetConversation(), "spam")

	r.ok(r.srv.Seed(sandbox.Line{Change: &change{Group: team, Kind: sandbox.Promote, People: []string{ana}}}))
	r.deliver(message{Chat: team, Sender: ana, Revoke: id})
	stored := r.parse(r.history())[id]
	r.equal("after an admin did", []any{stored.SourceWebMsg.GetMessageStubType(), stored.Message == nil}, []any{waWeb.WebMessageInfo_ADMIN_REVOKE, true})
}
