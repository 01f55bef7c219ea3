package archive

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
)

const (
	// expiryAction is the action, in prunings, of everything that was too old to keep.
	expiryAction = "retention"
	// expiryBatch is how many messages go in one transaction.
	expiryBatch = 20_000
)

// KeptFrom is the time before which the archive keeps no message, or zero.
func (r *Reader) KeptFrom() time.Time { return r.view.KeptFrom }

// Expire removes, and counts, the messages before a time. Unlike [Archive.Prune], it does not keep them
// from being stored again. Their files go at the next [Archive.SweepFiles].
func (a *Archive) Expire(ctx context.Context, before time.Time) (removed int, err error) {
	limit := firstKey(seconds(before))
	due, err := Inspect(ctx, a, func(b Bookkeeping) bool { return b.exists(`SELECT 1 FROM messages WHERE key < ?`, limit) })
	if err != nil || !due {
		return 0, err
	}
	err = a.inSteps(ctx, func(w *writer) bool {
		w.markForRemoval(`SELECT key, ref - ref % ?1, chat, wa_id FROM messages WHERE key < ?2 ORDER BY key LIMIT ?3`, bucketSize, limit, expiryBatch)
		var chat, key int64
		w.each(`SELECT chat, max(key) FROM to_remove GROUP BY chat`, nil, func() { w.noteExpired(chat, secondOf(key)) }, &chat, &key)
		n := int(w.number(`SELECT count(*) FROM to_remove`))
		w.removeMarked()
		// These wait for a message that never came, and that is too old by now.
		w.exec(`DELETE FROM changes INDEXED BY changes_waiting WHERE waiting AND at > 0 AND at < ? AND kind IN (SELECT value FROM json_each(?))`,
			millis(before), w.encode(contentKinds))
		removed += n
		return n == expiryBatch
	})
	return removed, err
}

// inSteps runs step, in a transaction each time, while it says that there is more to do.
func (a *Archive) inSteps(ctx context.Context, step func(*writer) (more bool)) error {
	for more := true; ; time.Sleep(sqlite.WritersTurn) {
		err := a.update(ctx, WriteOptions{}, func(w *writer) { more = step(w) })
		if err != nil || !more {
			return err
		}
	}
}

// noteExpired records that a chat has a gap up to and including a second.
func (w *writer) noteExpired(chat, second int64) {
	w.exec(`INSERT INTO prunings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET stop = max(stop, excluded.stop)`, expiryAction, chat, minTime, second+1)
}

// withoutExpired leaves out of a batch the messages that are too old to keep, and the changes to them.
func (w *writer) withoutExpired(batch domain.Batch) domain.Batch {
	if w.KeptFrom.IsZero() {
		return batch
	}
	ids, newest := map[string]bool{}, map[int64]int64{}
	batch.Messages = slices.DeleteFunc(slices.Clone(batch.Messages), func(in domain.Incoming) bool {
		if !in.Time.Before(w.KeptFrom) {
			return false
		}
		chat := w.ensure(in.Chat)
		ids[in.ID] = true
		newest[chat] = max(newest[chat], seconds(in.Time))
		return true
	})
	for chat, second := range newest {
		w.noteExpired(chat, second)
	}
	for id := range ids {
		w.eraseCopiesOfAbsent(id)
	}
	batch.Changes = slices.DeleteFunc(slices.Clone(batch.Changes), func(c domain.Change) bool {
		return ids[c.Target.ID] || slices.Contains(contentKinds, c.Kind) && c.At.Before(w.KeptFrom) // its target is older still
	})
	return batch
}

// LeaveOut records that the file's entries through a time were too old to keep.
func (im *Import) LeaveOut(ctx context.Context, through time.Time) error {
	return im.write(ctx, func(w *writer) { w.noteExpired(im.chat, seconds(through)) })
}

// Older counts what [Archive.Expire] would remove.
type Older struct {
	Messages, Chats int
	// Oldest and Newest are zero if there is no such message.
	Oldest, Newest time.Time
}

// OlderThan counts the messages before a time, in all chats.
func (r *Reader) OlderThan(before time.Time) (older Older) {
	var first, last int64
	r.one(`SELECT count(*), count(DISTINCT chat), ifnull(min(key), 0), ifnull(max(key), 0) FROM messages WHERE key < ?`,
		args{firstKey(seconds(before))}, &older.Messages, &older.Chats, &first, &last)
	if older.Messages > 0 {
		older.Oldest = r.time(secondOf(first))
		older.Newest = r.time(secondOf(last))
	}
	return older
}
