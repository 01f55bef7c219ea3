package archive

import "wamcp/domain"

// vouched is what the phone's history says of every chat. An answer across chats needs all of it and
// it seldom changes, so the readers of one revision share it. It is never modified.
type vouched struct {
	revision int64
	// sync is that of the present link.
	sync domain.Sync
	// othersMissing is set while the present link lacks a piece of another kind, which may be the statuses.
	othersMissing bool
	// spans are by chat, in order of [ByStart].
	spans map[int64][]Span
}

func (r *Reader) history() *vouched {
	if r.vouched != nil {
		return r.vouched
	}
	revision := r.number(`SELECT number FROM history_revision`)
	r.vouched = r.shared.Load()
	if r.vouched == nil || r.vouched.revision != revision {
		r.vouched = r.readVouched(revision)
		if r.err == nil {
			r.shared.Store(r.vouched)
		}
	}
	return r.vouched
}

func (r *Reader) readVouched(revision int64) *vouched {
	v := &vouched{revision: revision, spans: map[int64][]Span{}}
	broken := []int64{}
	for _, link := range column[int64](r.txn, `SELECT id FROM links ORDER BY id`) {
		v.sync = r.syncOf(link)
		if !v.sync.Whole() {
			broken = append(broken, link)
		}
	}
	v.othersMissing = r.number(`SELECT count(*) FROM history_blobs WHERE link = `+presentLink+` AND kind = 'other' AND state IN ('pending', 'lost')`) > 0
	var chat int64
	var span Span
	r.each(`SELECT chat, start, stop FROM spans
		WHERE chat > 0 AND (source != ? OR link NOT IN (SELECT value FROM json_each(?))) ORDER BY chat, start`,
		args{sourceSync, r.encode(broken)}, func() { v.spans[chat] = append(v.spans[chat], span) }, &chat, &span.Start, &span.Stop)
	return v
}
