package importer

import (
	"cmp"
	"database/sql"
	"encoding/binary"

	"wamcp/domain/dedup"
)

// table is a temporary table of fixed-size values, sorted by three numbers. After a failure it does nothing, and err has the cause.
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
	_, t.err = tx.Exec(`CREATE TEMP TABLE ` + name + ` (a, b, c, value, PRIMARY KEY (a, b, c)) WITHOUT ROWID`)
	if t.err == nil {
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
		t.err = rows.Scan(&data)
		if t.err == nil {
			_, t.err = binary.Decode(data, binary.LittleEndian, value)
		}
		return t.err == nil
	}
}

func (t *table) addFingerprint(fp *dedup.Fingerprint) { t.add(fp.Minute(), fp.Hash, fp.Position, fp) }

// cursor reads a table of fingerprints, one ahead.
type cursor struct {
	next        func(any) bool
	fingerprint dedup.Fingerprint
	ok          bool
}

func (t *table) fingerprints() *cursor {
	c := &cursor{next: t.read()}
	c.take()
	return c
}

func (c *cursor) take() dedup.Fingerprint {
	fingerprint := c.fingerprint
	c.ok = c.next(&c.fingerprint)
	return fingerprint
}

// compareCursors puts one that has ended last.
func compareCursors(a, b *cursor) int {
	switch {
	case !a.ok:
		return 1
	case !b.ok:
		return -1
	}
	return cmp.Or(cmp.Compare(a.fingerprint.Minute(), b.fingerprint.Minute()), cmp.Compare(a.fingerprint.Hash, b.fingerprint.Hash))
}

func byPosition(a, b dedup.Fingerprint) int { return cmp.Compare(a.Position, b.Position) }
