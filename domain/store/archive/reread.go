package archive

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"wamcp/domain"
)

const (
	// metaEdition names, in meta, the last edition of the adapter that has read the unsupported messages.
	metaEdition = "reader_edition"
	// rereadBatch is how many messages are read again in one transaction.
	rereadBatch = 500
)

// Rereader converts a raw message again. If it is not understood, the row stays as it is.
type Rereader func(context.Context, domain.RawMessage) (batch domain.Batch, understood bool, err error)

// Reread passes every unsupported message to read, once for each edition of the adapter, and stores the result
// in its place. A message keeps its ID, and nothing enters the feed.
func (a *Archive) Reread(ctx context.Context, edition int, read Rereader, opts WriteOptions) error {
	done, err := Inspect(ctx, a, func(b Bookkeeping) bool { return b.metaNumber(metaEdition) >= int64(edition) })
	if err != nil || done {
		return err
	}
	var after int64
	return a.inSteps(ctx, func(w *writer) (more bool) {
		w.WriteOptions = opts
		keys := column[int64](w.txn, `SELECT key FROM raw_messages WHERE key > ? ORDER BY key LIMIT ?`, after, rereadBatch)
		for _, key := range keys {
			w.reread(ctx, key, read)
			after = key
		}
		more = len(keys) == rereadBatch
		if !more {
			w.setMeta(metaEdition, strconv.Itoa(edition))
		}
		return more
	})
}

func (w *writer) reread(ctx context.Context, key int64, read Rereader) {
	m, found := w.rowAt(key)
	if !found || !m.is(domain.UnsupportedMessage) || m.flags.has(flagReplaceable|flagDeleted) {
		return
	}
	raw := domain.RawMessage{Key: w.keyOf(&m), Time: time.Unix(secondOf(key), 0)}
	w.one(`SELECT raw FROM raw_messages WHERE key = ?`, args{key}, &raw.Raw)
	batch, understood, err := read(ctx, raw)
	w.fail(err)
	if !understood {
		return
	}
	before := w.extraOf(&m)
	if len(batch.Messages) == 0 {
		w.remove(&m)
	} else {
		// From history, the raw form of an edited message is its last wording.
		batch.Messages[0].Edited = slices.ContainsFunc(w.changesTo(&m), func(c change) bool { return c.kind == domain.ChangeEdit && c.at == 0 })
		// The stored excerpt is empty if the message that it quotes has been removed.
		batch.Messages[0].Reply = cmp.Or(before.Reply, batch.Messages[0].Reply)
	}
	for i := range batch.Messages {
		// The raw form is without its wrappers, and without what the phone kept beside it.
		details := &batch.Messages[i].Details
		details.Forwarded = details.Forwarded || before.Forwarded
		details.Disappearing = details.Disappearing || before.Disappearing
		details.SharedHistory = before.SharedHistory
		w.store(&batch.Messages[i], afterOthers)
	}
	w.applyMarks(&domain.Batch{Messages: batch.Messages})
	batch.Messages = nil
	w.apply(batch)
}

// Placeholders names the newest messages since a time that could not be decrypted, at most limit of them.
// Those of imported files have no name that WhatsApp knows.
func (b Bookkeeping) Placeholders(since time.Time, limit int) []domain.Key {
	rows := b.rows(`messages m INDEXED BY messages_missing WHERE flags & 1 AND NOT flags & ? AND key >= ? ORDER BY key DESC LIMIT ?`,
		int(flagImported), firstKey(seconds(since)), limit)
	return mapped(rows, func(m row) domain.Key { return b.keyOf(&m) })
}

// Unsealer decrypts a change, if it can by now.
type Unsealer func(context.Context, domain.Sealed) (batch domain.Batch, opened bool, err error)

// Unseal passes to open each encrypted change whose target has arrived since it was last tried, and applies the result.
func (a *Archive) Unseal(ctx context.Context, open Unsealer, opts WriteOptions) error {
	ready, err := Inspect(ctx, a, func(b Bookkeeping) []domain.Sealed {
		var s domain.Sealed
		return collect(b.txn, `SELECT wa_id, id, envelope FROM sealed WHERE NOT tried`, nil, &s, &s.Target.ID, &s.ID, &s.Envelope)
	})
	if err != nil || len(ready) == 0 {
		return err
	}
	// Opening happens under the write lock, so that a target cannot arrive between a failure and its record.
	return a.update(ctx, opts, func(w *writer) {
		for _, s := range ready {
			batch, opened, err := open(ctx, s)
			if err != nil {
				w.fail(err)
				return
			}
			outcome := `UPDATE sealed SET tried = 1`
			if opened {
				outcome = `DELETE FROM sealed`
				w.exec(`DELETE FROM changes WHERE bucket = ? AND wa_id = ? AND kind = ?`, bucketOf(s.Target.ID), s.Target.ID, int(domain.ChangeSealedEdit))
				w.apply(batch)
			}
			w.exec(outcome+` WHERE (bucket, wa_id, id) = (?, ?, ?)`, bucketOf(s.Target.ID), s.Target.ID, s.ID)
		}
	})
}
