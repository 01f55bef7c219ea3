package inbound

import (
	"cmp"
	"time"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// storedMessage converts the phone's record of a message, from history or sent on request.
func (b *builder) storedMessage(chat types.JID, web *waWeb.WebMessageInfo, at time.Time) {
	if web == nil {
		return
	}
	key := web.Key
	if Address(chat) == "" {
		chat = parseJID(key.GetRemoteJID())
	}
	id := key.GetID()
	if id == "" {
		id = syntheticID(string(encode(web)))
	}
	from := b.origin(chat, authorOf(chat, cmp.Or(web.GetParticipant(), key.GetParticipant())), key.GetFromMe(), id, at)
	from.stored = true
	b.name(from.Sender, domain.ChosenName, web.GetPushName(), at)
	b.name(from.Sender, domain.BusinessName, web.GetVerifiedBizName(), at)

	rows := len(b.Messages)
	if m := unwrap(web.Message); isStub(web, m) {
		b.stub(from, web)
	} else {
		m.ephemeral = m.ephemeral || web.GetEphemeralDuration() > 0
		b.message(from, m)
	}
	if len(b.Messages) > rows && b.Messages[rows].Notice == nil {
		b.storedReactions(b.Messages[rows].Key, web, at)
		if b.Messages[rows].FromMe {
			b.storedReceipts(b.Messages[rows].Key, web)
		}
	}
}

// authorOf is the sender of a stored message that is not the owner's.
func authorOf(chat types.JID, participant string) types.JID {
	if isPerson(chat) {
		return chat
	}
	return parseJID(participant)
}

// storedReactions converts the reactions and votes that the phone keeps on their target.
func (b *builder) storedReactions(target domain.Key, web *waWeb.WebMessageInfo, sent time.Time) {
	record := func(kind domain.ChangeKind, key *waCommon.MessageKey, millis int64, value string) {
		actor := b.owner
		if !key.GetFromMe() {
			actor = b.person(authorOf(parseJID(target.Chat), key.GetParticipant()))
		}
		if actor != "" {
			b.Changes = append(b.Changes, domain.Change{Target: target, Kind: kind, Actor: actor, At: or(fromMillis(millis), sent), Value: value})
		}
	}
	for _, reaction := range web.Reactions {
		record(domain.ChangeReaction, reaction.GetKey(), reaction.GetSenderTimestampMS(), domain.Plain(reaction.GetText()))
	}
	for _, update := range web.PollUpdates {
		record(domain.ChangeVote, update.GetPollUpdateMessageKey(), update.GetSenderTimestampMS(), choices(update.GetVote()))
	}
}

// storedReceipts converts how far one of the owner's messages got. A status has no time, so its change has none.
func (b *builder) storedReceipts(target domain.Key, web *waWeb.WebMessageInfo) {
	var furthest domain.ChangeKind
	record := func(kind domain.ChangeKind, actor domain.Address, at time.Time) {
		b.Changes = append(b.Changes, domain.Change{Target: target, Kind: kind, Actor: actor, At: at})
		furthest = max(furthest, kind)
	}
	for _, receipt := range web.UserReceipt {
		actor := b.person(parseJID(receipt.GetUserJID()))
		if actor == "" || actor == b.owner {
			continue
		}
		if at := fromSeconds(receipt.GetReceiptTimestamp()); !at.IsZero() {
			record(domain.ChangeDelivered, actor, at)
		}
		if at := fromSeconds(cmp.Or(receipt.GetReadTimestamp(), receipt.GetPlayedTimestamp())); !at.IsZero() {
			record(domain.ChangeRead, actor, at)
		}
	}
	kind, actor := statusKinds[web.GetStatus()], target.Chat
	if kind == domain.ChangeAccepted || target.Chat.Kind() != domain.DirectChat || target.Chat == b.owner {
		kind, actor = min(kind, domain.ChangeAccepted), b.owner // there is no one recipient to credit
	}
	if kind > furthest {
		record(kind, actor, time.Time{})
	}
}

var statusKinds = map[waWeb.WebMessageInfo_Status]domain.ChangeKind{
	waWeb.WebMessageInfo_SERVER_ACK:   domain.ChangeAccepted,
	waWeb.WebMessageInfo_DELIVERY_ACK: domain.ChangeDelivered,
	waWeb.WebMessageInfo_READ:         domain.ChangeRead,
	waWeb.WebMessageInfo_PLAYED:       domain.ChangeRead,
}
