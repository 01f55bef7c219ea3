package archive

import (
	"context"
	"time"

	"wamcp/domain"
)

const (
	// bundleTries is how many downloads of a bundle may fail before it is given up.
	bundleTries = 8
	// noticeWindow is how many seconds may lie between a bundle and the notice that was sent with it.
	noticeWindow = 300
)

// PendingBundles lists the shared history that waits to be downloaded, oldest first.
func (b Bookkeeping) PendingBundles() (all []domain.Bundle) {
	var bundle domain.Bundle
	var at int64
	b.each(`SELECT chat, sender, wa_id, at, ticket FROM bundles WHERE ticket NOT NULL ORDER BY at`, nil, func() {
		bundle.Time = time.Unix(at, 0)
		all = append(all, bundle)
	}, &bundle.Chat, &bundle.Sender, &bundle.ID, &at, &bundle.Ticket)
	return all
}

// ApplyBundle stores those of a bundle's messages that the archive lacks, and marks it done. They are no evidence of coverage,
// do not enter the feed, and are replaced by any copy that comes from WhatsApp or the phone.
func (a *Archive) ApplyBundle(ctx context.Context, bundle domain.Bundle, messages []domain.Incoming, opts WriteOptions) error {
	return a.update(ctx, opts, func(w *writer) {
		for _, in := range w.withoutErased(w.withoutExpired(domain.Batch{Messages: messages})).Messages {
			w.storeFromBundle(&in)
		}
		w.applyMarks(&domain.Batch{Messages: messages})
		w.closeBundle(bundle)
	})
}

func (w *writer) storeFromBundle(in *domain.Incoming) {
	m := w.rowOf(in, w.ensure(in.Chat), w.senderOf(in))
	bucket := bucketOf(in.ID)
	if _, stored := w.find(m.chat, nobody, m.waID); stored || w.wasPruned(bucket, m.chat, nobody) {
		return
	}
	m.flags |= flagQuiet | flagReplaceable
	m.ref = w.freeRef(bucket, w.bucket(bucket))
	w.insert(&m, in, afterOthers)
	w.applyChanges(&m)
}

func (w *writer) closeBundle(b domain.Bundle) {
	w.exec(`UPDATE bundles SET ticket = NULL WHERE chat = ? AND wa_id = ?`, b.Chat, b.ID)
}

// FailBundle records a failed download, and reports whether the bundle is given up. The chat then says so.
// A failure that looks final counts as half of all the tries.
func (a *Archive) FailBundle(ctx context.Context, b domain.Bundle, looksFinal bool, opts WriteOptions) (lost bool, err error) {
	weight := 1
	if looksFinal {
		weight = bundleTries / 2
	}
	err = a.update(ctx, opts, func(w *writer) {
		failures := w.number(`UPDATE bundles SET failures = failures + ? WHERE chat = ? AND wa_id = ? RETURNING failures`, weight, b.Chat, b.ID)
		lost = failures >= bundleTries
		if lost {
			w.closeBundle(b)
			w.noteLostBundle(b)
		}
	})
	return lost, err
}

// noteLostBundle rewords the notice that came with a bundle, or adds one if none did.
func (w *writer) noteLostBundle(b domain.Bundle) {
	at := seconds(b.Time)
	m, found := first(w.rows(`messages m WHERE chat = ? AND key >= ? AND key < ? AND sender = ? AND nullif(extra, '') ->> '$.notice.kind' = ? ORDER BY key`,
		w.ensure(b.Chat), firstKey(at-noticeWindow), firstKey(at+noticeWindow), w.ensure(b.Sender), domain.NoticeHistoryShared))
	if !found {
		notice := &domain.Notice{Kind: domain.NoticeHistoryLost}
		w.apply(domain.Batch{Messages: []domain.Incoming{{Key: b.Key, Time: b.Time, Type: domain.SystemMessage, Notice: notice}}})
		return
	}
	e := w.extraOf(&m)
	e.Notice.Kind = domain.NoticeHistoryLost
	w.setExtra(&m, &e)
	w.rewrite(&m)
}
