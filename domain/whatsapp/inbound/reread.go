package inbound

import (
	"context"

	"wamcp/domain"
)

// Edition is raised whenever a kind of message stops being unsupported, so that stored ones are read again.
const Edition = 1

// Reread converts the raw form of a stored message. It is not understood if it says no more than before.
func (r *Reader) Reread(ctx context.Context, stored domain.RawMessage) (batch domain.Batch, understood bool, err error) {
	m, ok := decode(stored.Raw)
	if !ok {
		return domain.Batch{}, false, nil
	}
	b := r.begin(ctx)
	from := b.origin(parseJID(stored.Chat), parseJID(stored.Sender), false, stored.ID, stored.Time)
	b.guarded(from, m, func() { b.message(from, unwrap(m)) })
	batch, err = b.finish()
	if err != nil || len(batch.Messages) > 0 && batch.Messages[0].Type == domain.UnsupportedMessage {
		return domain.Batch{}, false, err
	}
	return domain.Batch{Messages: batch.Messages, Changes: batch.Changes, Sealed: batch.Sealed, Bundles: batch.Bundles}, true, nil
}
