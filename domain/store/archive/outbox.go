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

// held is what the outbox keeps of a dispatch whose outcome is not known.
type held struct {
	domain.Outgoing
	At time.Time `json:"at"`
}

// Hold notes what is about to be sent. WhatsApp does not echo it, so this copy takes effect
// in the archive, but only on evidence that it went out: [Archive.Resolve], or a later receipt.
func (a *Archive) Hold(ctx context.Context, out domain.Outgoing, now time.Time) error {
	return a.write(ctx, WriteOptions{}, func(w *writer) error {
		if !w.exec(`INSERT OR IGNORE INTO outbox (wa_id, message) VALUES (?, ?)`, out.ID, w.encode(held{out, now})) {
			return ErrAlreadyDispatched
		}
		return nil
	})
}

// Resolve records how the attempt to send what is held ended.
func (a *Archive) Resolve(ctx context.Context, waID string, result domain.Dispatch, opts WriteOptions) error {
	return a.update(ctx, WriteOptions{KeepDeleted: opts.KeepDeleted, Inbox: opts.Inbox}, func(w *writer) {
		switch result.Verdict {
		case domain.Acknowledged:
			w.releaseAt(waID, result.At)
		case domain.NotSent:
			w.exec(`UPDATE outbox SET message = NULL WHERE wa_id = ?`, waID)
		default:
		}
	})
}

// releaseAt dates a new message by WhatsApp's clock, if that is known. Changes keep ours, whose milliseconds order them.
func (w *writer) releaseAt(waID string, at time.Time) {
	var encoded sql.NullString
	w.one(`SELECT message FROM outbox WHERE wa_id = ?`, args{waID}, &encoded)
	if !encoded.Valid {
		return
	}
	var h held
	w.fail(json.Unmarshal([]byte(encoded.String), &h))
	if h.Act == "" && !at.IsZero() {
		h.At = at
	}
	if w.exec(`UPDATE outbox SET message = NULL, taken = 1 WHERE wa_id = ?`, waID) {
		w.enact(&h.Outgoing, h.At)
	}
}

// OwnMessage is one of the owner's messages, reloaded.
type OwnMessage struct {
	ID domain.MessageID
	// Text is the first wording. It is unknown once the message has been Deleted.
	Text     string
	Deleted  bool
	Delivery domain.Delivery
}

// ownMessage finds the owner's message with WhatsApp's ID in the chat at an address.
func (r *Reader) ownMessage(to domain.Address, waID string) (OwnMessage, bool) {
	m, found := r.find(r.partyAt(to), owner, waID)
	if !found {
		return OwnMessage{}, false
	}
	changes := r.changesTo(&m)
	own := OwnMessage{ID: messageID(m.ref), Text: m.text, Deleted: m.flags.has(flagDeleted), Delivery: deliveryOf(changes)}
	for _, c := range changes {
		if c.kind == changeOriginal {
			own.Text = c.value
		}
	}
	return own, true
}

func deliveryOf(changes []change) domain.Delivery {
	delivery := domain.Accepted
	for _, c := range changes {
		switch c.kind {
		case domain.ChangeRead:
			return domain.Read
		case domain.ChangeDelivered:
			delivery = domain.Delivered
		default:
		}
	}
	return delivery
}
