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
	messages, changes, sealed := len(b.Messages), len(b.Changes), len(b.Sealed)
	defer func() {
		if recover() != nil {
			b.client.Log.Errorf("Converting a message panicked")
			b.Messages, b.Changes, b.Sealed = b.Messages[:messages], b.Changes[:changes], b.Sealed[:sealed]
			b.add(from, malformed(unwrap(m)))
		}
	}()
	convert()
}

// survive is deferred while any event is converted. After a panic, the batch is an unsupported row in WhatsApp's own chat.
func (r *Reader) survive(ctx context.Context, event any, batch *domain.Batch) {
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
	b.add(from, unsupported(label(name)))
	return b.finish()
}
