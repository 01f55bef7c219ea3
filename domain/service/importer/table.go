package importer

import (
	"cmp"
	"database/sql"
	"encoding/binary"
	"slices"

	"wamcp/domain/store/archive"
)

// table keeps fixed-size values in the order of three numbers. Its first failure sticks, and ends any reading.
type table struct {
	tx     *sql.Tx
	name   string
	insert *sql.Stmt
	rows   int
	buffer []byte
	err    error
}

func newTable(tx *sql.Tx, name string) *table {
	t := &table{tx: tx, name: name}
	if _, t.err = tx.Exec(`CREATE TEMP TABLE ` + name + ` (a, b, c, value, PRIMARY KEY (a, b, c)) WITHOUT ROWID`); t.err == nil {
		t.insert, t.err = tx.Prepare(`INSERT OR REPLACE INTO ` + name + ` VALUES (?, ?, ?, ?)`)
	}
	return t
}

func (t *table) add(a, b, c int64, value any) {
	if t.err == nil {
		t.buffer, t.err = binary.Append(t.buffer[:0], binary.LittleEndian, value)
	}
	if t.err == nil {
		_, t.err = t.insert.Exec(a, b, c, t.buffer)
	}
	t.rows++
}

// read returns a function that decodes the next value, and reports false at the end.
// What it leaves open is closed with the transaction.
func (t *table) read() (next func(value any) bool) {
	var rows *sql.Rows
	if t.err == nil {
		rows, t.err = t.tx.Query(`SELECT value FROM ` + t.name + ` ORDER BY a, b, c`) //nolint:rowserrcheck // checked by next
	}
	return func(value any) bool {
		if t.err != nil {
			return false
		}
		if !rows.Next() {
			t.err = rows.Err()
			return false
		}
		var data []byte
		if t.err = rows.Scan(&data); t.err == nil {
			_, t.err = binary.Decode(data, binary.LittleEndian, value)
		}
		return t.err == nil
	}
}

func (t *table) addTrace(trace *archive.Trace) {
	t.add(trace.Minute(), trace.Print, trace.Place, trace)
}

// cursor is a place in a table of traces.
type cursor struct {
	next  func(any) bool
	trace archive.Trace
	ok    bool
}

func (t *table) traces() *cursor {
	c := &cursor{next: t.read()}
	c.take()
	return c
}

func (c *cursor) take() archive.Trace {
	trace := c.trace
	c.ok = c.next(&c.trace)
	return trace
}

// compareCursors puts one that has ended last.
func compareCursors(a, b *cursor) int {
	switch {
	case !a.ok:
		return 1
	case !b.ok:
		return -1
	}
	return cmp.Or(cmp.Compare(a.trace.Minute(), b.trace.Minute()), cmp.Compare(a.trace.Print, b.trace.Print))
}

func sortByPlace(traces []archive.Trace) {
	slices.SortFunc(traces, func(a, b archive.Trace) int { return cmp.Compare(a.Place, b.Place) })
}
