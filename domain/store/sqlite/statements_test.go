package sqlite

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestKeptStatementsAreBoundedAndFollowTheSchema(t *testing.T) {
	db, err := OpenForWriting(filepath.Join(t.TempDir(), "a.db"))
	must(t, err)
	defer db.Close()
	db.SetMaxOpenConns(1)
	ask := func(query string, want int) {
		t.Helper()
		statement, err := db.PrepareContext(t.Context(), query)
		must(t, err)
		defer statement.Close()
		var got int
		if must(t, statement.QueryRowContext(t.Context()).Scan(&got)); got != want {
			t.Fatalf("%s gave %d, not %d", query, got, want)
		}
	}
	kept := func() (count int) {
		conn, err := db.Conn(t.Context())
		must(t, err)
		defer conn.Close()
		must(t, conn.Raw(func(raw any) error { count = len(raw.(*cachingConn).idle); return nil }))
		return count
	}

	for n := range 3 {
		_, err := db.ExecContext(t.Context(), fmt.Sprint(`DROP VIEW IF EXISTS answer; CREATE VIEW answer (n) AS SELECT `, n))
		must(t, err)
		ask(`SELECT n FROM answer`, n)
	}
	if count := kept(); count != 1 {
		t.Errorf("%d statements are kept for one text", count)
	}
	for n := range 3 * maxStatements {
		if ask(fmt.Sprint(`SELECT `, n), n); kept() > maxStatements {
			t.Fatalf("%d statements are kept", kept())
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
