package archive

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"wamcp/domain"
)

// ErrAlreadyDispatched refuses a message ID that has been handed to WhatsApp before.
var ErrAlreadyDispatched = errors.New("this message was already dispatched")

// Hold notes a message that is about to be sent. WhatsApp does not echo it, so this copy
// enters its chat, but only on evidence that it went out: [Archive.Resolve], or a later receipt.
func (a *Archive) Hold(ctx context.Context, out domain.Outgoing, now time.Time) error {
	return a.write(ctx, Retention{}, func(w *writer) error {
		message := domain.Incoming{
			Key: domain.Key{Chat: out.To, ID: out.ID}, FromMe: true, Time: now, Type: domain.TextMessage,
			Text: out.Text, Details: domain.Details{Disappearing: out.Timer > 0},
		}
		if !w.exec(`INSERT OR IGNORE INTO outbox (wa_id, message) VALUES (?, ?)`, out.ID, w.encode(message)) {
			return ErrAlreadyDispatched
		}
		return nil
	})
}

// Resolve records how the attempt to send a held message ended.
func (a *Archive) Resolve(ctx context.Context, waID string, result domain.Dispatch) error {
	return a.write(ctx, Retention{}, func(w *writer) error {
		if result.Verdict == domain.InDoubt {
			return nil
		}
		if message, held := w.takeHeld(waID); held && result.Verdict == domain.Acknowledged {
			if !result.At.IsZero() {
				message.Time = result.At
			}
			w.store(&message, afterOthers)
		}
		return nil
	})
}

// release moves a held message into its chat, now that a receipt shows that it went out.
func (w *writer) release(waID string) {
	if message, held := w.takeHeld(waID); held {
		w.store(&message, afterOthers)
	}
}

func (w *writer) takeHeld(waID string) (message domain.Incoming, held bool) {
	var encoded sql.NullString
	if w.one(`SELECT message FROM outbox WHERE wa_id = ?`, args{waID}, &encoded); !encoded.Valid {
		return message, false
	}
	w.fail(json.Unmarshal([]byte(encoded.String), &message))
	w.exec(`UPDATE outbox SET message = NULL WHERE wa_id = ?`, waID)
	return message, true
}

// OwnMessage is one of the owner's messages, reloaded.
type OwnMessage struct {
	ID domain.MessageID
	// Text is the first wording. It is unknown once the message has been Deleted.
	Text     string
	Deleted  bool
	Delivery domain.Delivery
}

// Reload finds the owner's message with WhatsApp's ID in the chat at an address.
func (r *Reader) Reload(to domain.Address, waID string) (OwnMessage, bool) {
	m, found := r.find(r.partyAt(to), owner, waID)
	if !found {
		return OwnMessage{}, false
	}
	own := OwnMessage{ID: messageID(m.ref), Text: m.text, Deleted: m.flags.has(flagDeleted), Delivery: domain.Accepted}
	for _, c := range r.changesTo(&m) {
		switch {
		case c.kind == changeOriginal:
			own.Text = c.value
		case c.kind == domain.ChangeRead:
			own.Delivery = domain.Read
		case c.kind == domain.ChangeDelivered && own.Delivery != domain.Read:
			own.Delivery = domain.Delivered
		}
	}
	return own, true
}
