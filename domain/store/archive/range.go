package archive

import (
	"iter"

	"wamcp/domain"
)

// streamedRows is how many messages a stream has in memory.
const streamedRows = 250

// Range is a chat's newest messages in a period, up to some number, or an excerpt of them.
type Range struct {
	Count int
	// Cut is set when the period holds older messages than these.
	Cut bool
	// Period runs from the oldest message kept, if Cut, or else is the one asked for.
	Period domain.Period

	// Excerpt is nil unless the range has only chosen messages.
	Excerpt *Excerpt

	selection selection
	// skip is how many of an excerpt's messages come before this part of it.
	skip int
}

// Range picks the newest messages of a chat in a period, at most limit of them.
func (r *Reader) Range(chat domain.ChatID, period domain.Period, limit int) (Range, error) {
	s, err := r.selection(Filter{Chat: chat, Period: period, OldestFirst: true, Limit: streamedRows})
	if err != nil {
		return Range{}, err
	}
	selected := Range{Period: period, Count: limit}
	var edge []int64
	if r.party(s.chat).messages > int64(limit) {
		edge = column[int64](r.txn, `SELECT key FROM messages m WHERE `+r.where(s)+` ORDER BY key DESC LIMIT 2 OFFSET ?`, s.from, s.to, limit-1)
	}
	selected.Cut = len(edge) == 2
	if selected.Cut {
		s.from = edge[0]
		selected.Period.From = r.time(secondOf(edge[0]))
	} else {
		selected.Count = int(r.number(`SELECT count(*) FROM messages m WHERE `+r.where(s), s.from, s.to))
	}
	selected.selection = s
	return selected, nil
}

// Stream yields a range's messages, oldest first, in constant memory.
func (r *Reader) Stream(selected Range) iter.Seq2[domain.Message, error] {
	return func(yield func(domain.Message, error) bool) {
		defer func() { r.streaming = nil }()
		var rows []row
		keys := selected.keys()
		for s := selected.selection; r.err == nil; {
			if selected.Excerpt == nil {
				rows = r.appendRows(rows[:0], r.pageOf(s), s.from, s.to, s.Limit)
			} else {
				rows = r.rowsAt(keys[:min(len(keys), s.Limit)], s)
				keys = keys[len(rows):]
			}
			r.streaming, r.receipts = r.streamPage(rows), receiptLookups{}
			for i := range rows {
				if shown := r.show(&rows[i]); !yield(shown, r.err) || r.err != nil {
					return
				}
			}
			if len(rows) < s.Limit {
				break
			}
			s.from = rows[len(rows)-1].key + 1
		}
		if r.err != nil {
			yield(domain.Message{}, r.err)
		}
	}
}

// Part is count of a range's messages, after the first skip.
func (r *Reader) Part(selected Range, skip, count int) Range {
	if selected.Excerpt != nil {
		selected.skip += skip
		selected.Count = count
		return selected
	}
	whole := selected.selection
	keyAt := func(offset int) int64 {
		return r.number(`SELECT key FROM messages m WHERE `+r.where(whole)+` ORDER BY key LIMIT 1 OFFSET ?`, whole.from, whole.to, offset)
	}
	if skip > 0 {
		selected.selection.from = keyAt(skip)
	}
	if skip+count < selected.Count {
		selected.selection.to = keyAt(skip + count)
	}
	selected.Count = count
	return selected
}

// streamed is a stream's present page, with what is loaded once for all of its messages.
type streamed struct {
	rows []row
	// read holds the keys of the rows whose file has a reading.
	read []int64
}

func (r *Reader) streamPage(rows []row) *streamed {
	var keys []int64
	for i := range rows {
		if rows[i].extra != "" {
			keys = append(keys, rows[i].key)
		}
	}
	return &streamed{rows, column[int64](r.txn, `SELECT f.key FROM json_each(?) k CROSS JOIN files f ON f.key = k.value
		CROSS JOIN readings r ON r.sha256 = f.sha256 WHERE EXISTS (SELECT 1 FROM readings)`, r.encode(keys))}
}

// find looks on the page, which is where most replies have their original.
func (s *streamed) find(sender int64, waID string) (row, bool) {
	for i := 0; s != nil && i < len(s.rows); i++ {
		if m := &s.rows[i]; m.sender == sender && m.waID == waID {
			return *m, true
		}
	}
	return row{}, false
}

// Revisions lists the wordings of a message, without the cost of finding its thread.
func (r *Reader) Revisions(id domain.MessageID) ([]domain.Revision, error) {
	m, err := r.streamedMessage(id)
	if err != nil {
		return nil, err
	}
	record := domain.FullMessage{Message: domain.Message{Time: r.time(secondOf(m.key))}}
	r.addChanges(&record, m)
	return record.Revisions, r.err
}

// streamedMessage looks first on a stream's present page, which spares an export the index of IDs.
func (r *Reader) streamedMessage(id domain.MessageID) (row, error) {
	if r.streaming != nil && domain.IsID(id) {
		ref := refOf(id)
		for i := range r.streaming.rows {
			if m := &r.streaming.rows[i]; m.ref == ref {
				return *m, nil
			}
		}
	}
	return r.message(id)
}
