package chats

import (
	"time"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/exports/wording"
)

const day = 24 * time.Hour

// length words a duration in its largest unit, rounded down.
func (b base) length(d time.Duration) string {
	switch {
	case d < time.Minute:
		return b.r.T("less than a minute ## length")
	case d < time.Hour:
		return b.r.Words.Count(int(d/time.Minute), "1 minute ## length", "%s minutes ## length")
	case d < 2*day:
		return b.r.Words.Count(int(d/time.Hour), "1 hour ## length", "%s hours ## length")
	case d < 61*day:
		return b.r.T("%d days ## length", int(d/day))
	}
	return b.r.T("%d months ## length", int(d.Hours()/24/30.4))
}

// Kind says what sort of chat this is, or is "" for a direct chat on WhatsApp.
func (b base) Kind(chat domain.Chat) string {
	var kind, origin string
	if chat.Kind != domain.DirectChat {
		kind = b.r.Words.ChatKind(chat.Kind)
	}
	if chat.Imported {
		origin = b.r.T("imported from a file")
	}
	return wording.Join(kind, origin)
}

// Sender names who wrote, with "you" for the owner.
func (b base) Sender(name string, isOwner bool) string {
	if isOwner {
		return b.r.T("You ## a sender")
	}
	return b.r.Name(name)
}

// typeName names a type of message, or is "" for a text or a notice.
func (b base) typeName(kind domain.MessageType) string {
	switch kind {
	case domain.PaymentMessage:
		return b.r.T("Payment details")
	case domain.UnsupportedMessage:
		return b.r.T("Message ## of another kind")
	}
	return b.r.Words.Describe(domain.Message{Type: kind})
}

// About tells a chat from others of its name: by its kind, or by its number.
func (b base) About(chat domain.Chat) string {
	if kind := b.Kind(chat); kind != "" || chat.Name == chat.Phone {
		return kind
	}
	return phone.Readable(chat.Phone)
}
