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
func (b *builder) storedMessage(chat types.JID, web *waWeb.WebMessageInfo, at time.Time) origin {
	if web == nil {
		return origin{}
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
	b.guarded(from, web.Message, func() { b.storedContent(from, web) })
	return from
}

func (b *builder) storedContent(from origin, web *waWeb.WebMessageInfo) {
	rows, changes := len(b.Messages), len(b.Changes)
	if m := unwrap(web.Message); isStub(web, m) {
		b.stub(from, web)
	} else {
		m.ephemeral = m.ephemeral || web.GetEphemeralDuration() > 0
		b.message(from, m)
	}
	switch {
	case len(b.Messages) > rows && b.Messages[rows].Notice == nil:
		row := &b.Messages[rows]
		b.storedDetails(row, from, web)
		b.storedTimer(row, web)
		b.storedMarks(row.Key, web)
		b.storedReactions(row.Key, web, from.Time)
		if row.FromMe {
			b.storedReceipts(row.Key, web)
		}
	case len(b.Changes) > changes && b.Changes[changes].Kind == domain.ChangeCopyOf:
		b.storedReactions(b.Changes[changes].Target, web, from.Time)
	}
}

// storedDetails adds what the phone keeps beside a message's content.
func (b *builder) storedDetails(row *domain.Incoming, from origin, web *waWeb.WebMessageInfo) {
	addPaymentInfo(row, web.PaymentInfo)
	row.ToMe = row.ToMe || !row.FromMe && mentionsAll(web.GetNonJIDMentions())
	row.Details.SharedHistory = web.GetIsGroupHistoryMessage() || web.GroupHistoryIndividualMessageInfo != nil
	if parent := web.CommentMetadata.GetCommentParentKey(); parent != nil && row.Reply == nil {
		keeper := from
		keeper.Sender = b.owner // the key is written from the side of the phone that keeps it
		b.replyTo(row, from, b.target(keeper, parent))
	}
}

// authorOf is the sender of a stored message that is not the owner's.
func authorOf(chat types.JID, participant string) types.JID {
	author := parseJID(participant)
	if isPerson(chat) && !author.IsBot() { // Meta AI also answers in chats between people
		return chat
	}
	return author
}

// storedReactions converts the reactions, votes and answers that the phone keeps on their target.
func (b *builder) storedReactions(target domain.Key, web *waWeb.WebMessageInfo, sent time.Time) {
	record := func(kind domain.ChangeKind, key *waCommon.MessageKey, millis int64, value string) {
		actor := b.owner
		if !key.GetFromMe() {
			actor = b.person(authorOf(parseJID(target.Chat), key.GetParticipant()))
		}
		if actor != "" {
			b.Changes = append(b.Changes, domain.Change{Target: target, Kind: kind, Actor: actor, At: timeOr(fromMillis(millis), sent), Value: value})
		}
	}
	for _, reaction := range web.Reactions {
		record(domain.ChangeReaction, reaction.GetKey(), reaction.GetSenderTimestampMS(), domain.Plain(reaction.GetText()))
	}
	for _, update := range web.PollUpdates {
		record(domain.ChangeVote, update.GetPollUpdateMessageKey(), update.GetSenderTimestampMS(), choices(update.GetVote()))
	}
	for _, response := range web.EventResponses {
		answer := response.GetEventResponseMessage()
		record(domain.ChangeEventAnswer, response.GetEventResponseMessageKey(), cmp.Or(response.GetTimestampMS(), answer.GetTimestampMS()), eventAnswer(answer))
	}
	for _, addOn := range web.MessageAddOns {
		key := addOn.GetMessageAddOnKey()
		millis := addOn.GetSenderTimestampMS()
		opened := addOn.GetLegacyMessage()
		switch reaction := addOn.GetMessageAddOn().GetReactionMessage(); {
		case reaction != nil:
			record(domain.ChangeReaction, key, millis, domain.Plain(reaction.GetText()))
		case opened.GetPollVote() != nil:
			record(domain.ChangeVote, key, millis, choices(opened.PollVote))
		case opened.GetEventResponseMessage() != nil:
			record(domain.ChangeEventAnswer, key, millis, eventAnswer(opened.EventResponseMessage))
		}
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
