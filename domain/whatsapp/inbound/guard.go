package inbound

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// guarded runs convert, which reads the one message m. If that panics, m is stored as unsupported
// in place of what was made of it: refusing it would only have WhatsApp send it again, ahead of all later ones.
func (b *builder) guarded(from origin, m *waE2E.Message, convert func()) {
	messages := len(b.Messages)
	changes := len(b.Changes)
	sealed := len(b.Sealed)
	defer func() {
		if recover() != nil {
			b.client.Log.Errorf("Converting a message panicked")
			b.Messages = b.Messages[:messages]
			b.Changes = b.Changes[:changes]
			b.Sealed = b.Sealed[:sealed]
			b.add(from, malformed(unwrap(m)))
		}
	}()
	convert()
}

// recoverEvent must be deferred. After a panic, it makes the batch one unsupported row in WhatsApp's own chat.
func (r *Reader) recoverEvent(ctx context.Context, event any, batch *domain.Batch) {
	if recover() == nil {
		return
	}
	r.client.Log.Errorf("Converting an event panicked")
	name, at := strings.TrimPrefix(fmt.Sprintf("%T", event), "*events."), now()
	b := r.begin(ctx)
	b.add(origin{Key: domain.Key{Chat: whatsAppChat, ID: syntheticID(name, at.String())}, Time: at}, unsupported(name))
	*batch = b.Batch
}

// Unreadable gives the unsupported row for a message that whatsmeow acknowledges and does not report.
func (r *Reader) Unreadable(ctx context.Context, info *types.MessageInfo, name string) (domain.Batch, error) {
	b := r.begin(ctx)
	from := b.liveOrigin(info)
	from.ID = cmp.Or(from.ID, syntheticID(name, from.Time.String()))
	b.add(from, unsupported(shortName(name)))
	return b.finish()
}
