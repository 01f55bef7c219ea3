package inbound

import (
	"go.mau.fi/whatsmeow/proto/waCommon"

	"wamcp/domain"
)

// target converts a key, which is relative to its sender.
// The chat that it names is ignored: a message can only change one in its own chat.
func (b *builder) target(from origin, key *waCommon.MessageKey) domain.Key {
	target := domain.Key{Chat: from.Chat, ID: domain.Plain(key.GetID())}
	switch kind := from.Chat.Kind(); {
	case key.GetFromMe(), kind == domain.ChannelChat:
		target.Sender = from.Sender
	case kind != domain.DirectChat:
		target.Sender = b.person(parseJID(key.GetParticipant()))
	case from.Sender == b.owner:
		target.Sender = from.Chat
	default:
		target.Sender = b.owner
	}
	return target
}

// change records what m does to the message under key, at the sender's time in milliseconds.
func (b *builder) change(from origin, m unwrapped, key *waCommon.MessageKey, kind domain.ChangeKind, millis int64, value string) {
	if key.GetID() == "" || from.Sender == "" {
		b.add(from, malformed(m))
		return
	}
	at := preciseTime(from.Time, millis)
	b.Changes = append(b.Changes, domain.Change{Target: b.target(from, key), Kind: kind, Actor: from.Sender, At: at, Value: value})
}

// edit handles m, which gives the message under key a new body.
func (b *builder) edit(from origin, m unwrapped, key *waCommon.MessageKey, body unwrapped, millis int64) {
	kind := domain.ChangeEdit
	switch {
	case body.isCopy():
		if from.stored && key.GetID() != "" { // the entry stands in the place of the copy
			from.ID = domain.Plain(key.GetID())
			b.mediaCopy(from, body)
		}
		key = ownKey(body.copyOf.ParentMessageKey)
	case from.stored && key.GetID() != "":
		// The entry stands in the place of the message, under the editor's name whatever the key claims.
		from.ID, body.edited = domain.Plain(key.GetID()), true
		row, ok := b.row(from, body)
		if !ok {
			row = malformed(m)
		}
		b.add(from, row)
		return
	case parseJID(from.Sender).IsBot():
		// Only a bot may change its words and leave no mark.
		key, kind = ownKey(key), domain.ChangeStream
	}
	switch c := read(body); {
	case c.Details.ViewOnce, c.Type == domain.TextMessage && c.Text == "":
	case c.Type == "", c.Type == domain.UnsupportedMessage:
		b.add(from, malformed(m))
	case c.Type == domain.EventMessage:
		// An edit changes only text, and a new date or a cancellation must not be lost.
		b.answer(from, key, body)
	default:
		// The sender's clock must not bring a late edit back into its window.
		b.change(from, m, key, kind, max(millis, from.Time.UnixMilli()), b.text(c.Text, c.context))
	}
}

// ownKey names the sender's own message with the ID of key.
func ownKey(key *waCommon.MessageKey) *waCommon.MessageKey {
	return &waCommon.MessageKey{ID: new(key.GetID()), FromMe: new(true)}
}

// answer adds body as a reply to the message under key.
func (b *builder) answer(from origin, key *waCommon.MessageKey, body unwrapped) {
	row, ok := b.row(from, body)
	if !ok {
		row = unsupported("commentMessage")
	}
	b.replyTo(&row, from, b.target(from, key))
	b.add(from, row)
}

// replyTo makes row a reply to target, if that has an ID.
func (b *builder) replyTo(row *domain.Incoming, from origin, target domain.Key) {
	if target.ID != "" {
		row.Reply = &domain.Reply{ID: target.ID, Sender: target.Sender}
		row.ToMe = row.ToMe || target.Sender == b.owner && from.Sender != b.owner
	}
}

func (b *builder) revoke(from origin, m unwrapped, key *waCommon.MessageKey) {
	// The phone keeps a revocation in the place of its target once it has checked the right to it.
	if target := b.target(from, key); from.stored && target.ID != "" && target.Sender != "" &&
		(target.Sender == from.Sender || from.Chat.Kind() == domain.GroupChat) {
		from.Key = target
		b.add(from, deleted())
		return
	}
	b.change(from, m, key, domain.ChangeRevoke, 0, "")
}

// deleted is the row of a message of which history kept nothing, not even the type.
func deleted() domain.Incoming { return domain.Incoming{Type: domain.TextMessage, Deleted: true} }
