package archive

import (
	"slices"

	"wamcp/domain"
)

// streamed is a stream's present page, with what saves a query for each of its messages.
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

// mayHaveReading is true outside a stream.
func (s *streamed) mayHaveReading(key int64) bool { return s == nil || slices.Contains(s.read, key) }

// find looks on the page, which is where most replies have their original.
func (s *streamed) find(sender int64, waID string) (row, bool) {
	for i := 0; s != nil && i < len(s.rows); i++ {
		if m := &s.rows[i]; m.sender == sender && m.waID == waID {
			return *m, true
		}
	}
	return row{}, false
}

// partyAt remembers its answers, which a snapshot never changes.
func (r *Reader) partyAt(address domain.Address) int64 {
	id, known := r.addressed[address]
	if !known {
		if r.addressed == nil {
			r.addressed = map[domain.Address]int64{}
		}
		id = r.txn.partyAt(address)
		r.addressed[address] = id
	}
	return id
}
