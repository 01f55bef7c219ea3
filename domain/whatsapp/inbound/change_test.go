package inbound_test

import (
	"testing"
	"time"

	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

func TestTargetIsReadFromTheActorsSide(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		chat, actor, key string
		author           domain.Address
	}{
		{bia, bia, `"fromMe":true,"remoteJID":"` + owner + `"`, bia},
		{bia, bia, `"remoteJID":"` + ownerLID + `"`, owner},
		{bia, owner, `"fromMe":true`, owner},
		{bia, owner, `"remoteJID":"` + bia + `"`, bia},
		{bia, bia, `"remoteJID":"` + group + `","participant":"` + ana + `"`, owner},
		{group, bia, `"fromMe":true,"participant":"` + ana + `"`, bia},
		{group, bia, `"participant":"` + anaLID + `"`, anaLID},
		{group, bia, `"participant":"` + ownerLID + `"`, owner},
		{group, bia, `"fromMe":false`, ""},
	} {
		batch := r.event(t, live(c.chat, c.actor, `{"protocolMessage":{"type":"REVOKE","key":{"ID":"T",`+c.key+`}}}`))
		same(t, batch.Messages, nil)
		same(t, only(t, batch.Changes), domain.Change{Target: key(domain.Address(c.chat), c.author, "T"), Kind: domain.ChangeRevoke, Actor: domain.Address(c.actor), At: sent})
	}
}

func edit(body string) string {
	return `{"editedMessage":{"message":{"protocolMessage":{"type":"MESSAGE_EDIT","key":{"ID":"T","fromMe":true},"editedMessage":` + body + `}}}}`
}

func TestEditsAndReactions(t *testing.T) {
	r := newRig(t)
	for message, want := range map[string]domain.Change{
		edit(hello): {Kind: domain.ChangeEdit, At: sent, Value: "Oi"},
		edit(`{"imageMessage":{"caption":"@5511900000002","contextInfo":{"mentionedJID":["` + bia + `"]}}}`): {Kind: domain.ChangeEdit, At: sent, Value: domain.Mention(bia)},
		`{"reactionMessage":{"key":{"ID":"T","fromMe":true},"text":"👍","senderTimestampMS":1750000000250}}`:  {Kind: domain.ChangeReaction, At: sent.Add(250 * time.Millisecond), Value: "👍"},
		`{"reactionMessage":{"key":{"ID":"T","fromMe":true},"senderTimestampMS":9750000000000}}`:             {Kind: domain.ChangeReaction, At: sent},
	} {
		want.Target, want.Actor = key(bia, bia, "T"), bia
		same(t, r.event(t, live(bia, bia, message)), domain.Batch{Changes: []domain.Change{want}})
	}
	same(t, r.event(t, live(bia, bia, edit(`{"imageMessage":{"caption":"x","viewOnce":true}}`))), domain.Batch{})

	unreadable := r.event(t, live(bia, bia, edit(`{}`)))
	same(t, unreadable.Changes, nil)
	same(t, only(t, unreadable.Messages).Details.Unsupported, "protocolMessage")

	cancelled := only(t, r.event(t, live(bia, bia, edit(`{"eventMessage":{"name":"Assembleia","isCanceled":true}}`))).Messages)
	same(t, cancelled.Details.Event, &domain.Event{Cancelled: true})
	same(t, cancelled.Reply, &domain.Reply{ID: "T", Sender: bia})
}

func TestChannelChanges(t *testing.T) {
	r := newRig(t)
	post, later := key(channel, channel, "M1"), sent.Add(time.Hour)
	e := live(channel, channel, hello)
	e.NewsletterMeta = &events.NewsletterMessageMeta{EditTS: later, OriginalTS: sent}
	same(t, r.event(t, e), domain.Batch{Changes: []domain.Change{{Target: post, Kind: domain.ChangeEdit, Actor: channel, At: later, Value: "Oi"}}})

	e = live(channel, channel, `{}`)
	e.Info.Edit = types.EditAttributeAdminRevoke
	same(t, r.event(t, e), domain.Batch{Changes: []domain.Change{{Target: post, Kind: domain.ChangeRevoke, Actor: channel, At: sent}}})
}

func TestReceipts(t *testing.T) {
	r := newRig(t)
	change := func(chat, actor domain.Address, kind domain.ChangeKind) (batch domain.Batch) {
		for _, id := range []string{"A", "B"} {
			batch.Changes = append(batch.Changes, domain.Change{Target: key(chat, owner, id), Kind: kind, Actor: actor, At: sent})
		}
		return batch
	}
	unread := func(chat domain.Address, count int) domain.Batch {
		return domain.Batch{Chats: []domain.ChatUpdate{{Chat: chat, At: sent, Unread: &domain.Unread{Count: count, At: sent}}}}
	}
	for _, c := range []struct {
		chat, sender string
		kind         types.ReceiptType
		want         domain.Batch
	}{
		{bia, owner, "sender", change(bia, owner, domain.ChangeAccepted)},
		{owner, owner, "", change(owner, owner, domain.ChangeAccepted)},
		{bia, bia, "", change(bia, bia, domain.ChangeDelivered)},
		{bia, bia, "inactive", change(bia, bia, domain.ChangeDelivered)},
		{group, bia, "read", change(group, bia, domain.ChangeRead)},
		{list, bia, "played", change(list, bia, domain.ChangeRead)},
		{bia, owner, "read-self", unread(bia, 0)},
		{group, owner, "read", unread(group, 0)},
		{bia, owner, "played", domain.Batch{}},
		{bia, owner, "", domain.Batch{}},
		{bia, bia, "retry", domain.Batch{}},
		{bia, bia, "sender", domain.Batch{}},
		{bia, bia, "read-self", domain.Batch{}},
	} {
		same(t, r.event(t, &events.Receipt{MessageSource: info(c.chat, c.sender).MessageSource, Type: c.kind, MessageIDs: []string{"A", "B"}, Timestamp: sent}), c.want)
	}
}
