package tools

import (
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// FuzzCursor checks that a cursor gives back its place, and that any other text is refused or is itself a cursor.
func FuzzCursor(f *testing.F) {
	f.Add("", int64(1), int64(0), int64(0), int64(1_773_000_000_000))
	f.Add("AgAAAA", int64(-1), int64(1<<63-1), int64(-1<<63), int64(0))
	f.Add("____________________", int64(0), int64(0), int64(0), int64(-1))
	f.Fuzz(func(t *testing.T, text string, key, tie, snapshot, now int64) {
		place := archive.Position{Key: key, Tie: tie, Snapshot: snapshot}
		first, err := paging{}.page("question", 1, time.UnixMilli(now))
		if err != nil {
			t.Fatal(err)
		}
		first.Seen = archive.Tally{Before: tie, Since: key}
		cursor := first.cursor(place)
		next, err := paging{Cursor: cursor}.page("question", 1, time.Time{})
		if err != nil || next.bookmark != (bookmark{place, now, first.Seen, first.Stale}) || len(cursor) > 200 {
			t.Fatalf("%q gave %+v, %v", cursor, next, err)
		}
		if _, err := (paging{Cursor: cursor}).page("Question", 1, time.Time{}); !domain.HasCode(err, domain.InvalidRequest) {
			t.Fatalf("%q passed for another question: %v", cursor, err)
		}
		for _, other := range []string{text, cursor + text, text + cursor[1:]} {
			pg, err := paging{Cursor: other}.page("question", 1, time.Time{})
			if other != "" && !domain.HasCode(err, domain.InvalidRequest) && (err != nil || pg.cursor(pg.Position) != other) {
				t.Fatalf("%q gave %+v, %v", other, pg, err)
			}
		}
	})
}
