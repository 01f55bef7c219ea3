package archive

import "github.com/goccy/go-json"

// The table meta holds single values by name. Each name is declared beside its use.

func (t *txn) meta(name string) (value string) {
	t.one(`SELECT value FROM meta WHERE name = ?`, args{name}, &value)
	return value
}

func (t *txn) metaNumber(name string) int64 {
	return t.number(`SELECT CAST(value AS INTEGER) FROM meta WHERE name = ?`, name)
}

// metaJSON decodes a value, and is zero if there is none.
func metaJSON[T any](t *txn, name string) (value T) {
	if encoded := t.meta(name); encoded != "" {
		t.fail(json.Unmarshal([]byte(encoded), &value))
	}
	return value
}

func (t *txn) setMeta(name, value string) {
	t.exec(`INSERT OR REPLACE INTO meta (name, value) VALUES (?, ?)`, name, value)
}
