package sqlite

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// madeElsewhere is a database that another program has made with some settings, opened by wamcp.
func madeElsewhere(t *testing.T, settings string) (db *sql.DB, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "a.db")
	other, err := sql.Open("sqlite", path)
	must(t, err)
	_, err = other.Exec(settings + `; CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT)`)
	must(t, err)
	must(t, other.Close())
	db, err = OpenForWriting(path)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db, path
}

// The first entry of a pointer map reads as the kind of a tree's page when it stands for a free page or for a child.
func TestAPointerMapIsNeverWiped(t *testing.T) {
	for _, mode := range []string{"FULL", "INCREMENTAL"} {
		db, path := madeElsewhere(t, `PRAGMA auto_vacuum = `+mode)
		for _, statement := range []string{
			`WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 2000)
				INSERT INTO notes SELECT n, hex(zeroblob(1500)) FROM numbers`,
			`DELETE FROM notes WHERE id > 500 AND id < 1900`,
		} {
			_, err := db.Exec(statement)
			must(t, err)
			must(t, EmptyLog(t.Context(), path))
			afresh, err := OpenForReading(path)
			must(t, err)
			if err := Check(t.Context(), afresh); err != nil {
				t.Errorf("with auto_vacuum %s: %v", mode, err)
			}
			must(t, afresh.Close())
		}
	}
}

func TestPagesOfAnotherSizeAreWiped(t *testing.T) {
	for _, size := range []int{4096, 8192, 65536} {
		db, path := madeElsewhere(t, fmt.Sprint(`PRAGMA page_size = `, size))
		db.SetMaxOpenConns(1)
		_, err := db.Exec(`PRAGMA secure_delete = OFF; INSERT INTO notes VALUES (1, 'fica'), (2, 'a senha: jabuticaba'); DELETE FROM notes WHERE id = 2`)
		must(t, err)
		must(t, Check(t.Context(), db))
		must(t, db.Close())
		data, err := os.ReadFile(path)
		must(t, err)
		if bytes.Contains(data, []byte("jabuticaba")) || !bytes.Contains(data, []byte("fica")) {
			t.Errorf("pages of %d bytes have the deleted row, or lack the other", size)
		}
	}
}

func TestADamagedPageKeepsItsCells(t *testing.T) {
	page := bytes.Repeat([]byte("x"), 4096)
	// A leaf whose cells are said to start at 4000, though its one cell is at 3000.
	copy(page, []byte{13, 0, 0, 0, 1, 0x0F, 0xA0, 0, 0x0B, 0xB8})
	if part := unusedPart(page); len(part) > 0 {
		t.Errorf("%d bytes would be wiped", len(part))
	}
}
