package tools

import (
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/store/archive"
)

// FuzzCursor checks that a cursor gives back its place, and that any other text is refused or is itself a cursor.
func FuzzCursor(f *testing.F) {
	f.Add("", int64(1), int64(0), int64(0), int64(1_773_000_000_000))
	f.Add("AgAAAA", int64(-1), int64(1<<63-1), int64(-1<<63), int64(0))
	f.Add("____________________", int64(0), int64(0), int64(0), int64(-1))
	f.Fuzz(func(t *testing.T, text string, key, tie, snapshot, now int64) {
		place := archive.Position{Key: key, Tie: tie, Snapshot: snapshot}
		first, err := at(time.UnixMilli(now)).page(paging{}, "question", 1)
		if err != nil {
			t.Fatal(err)
		}
		first.Seen = archive.Tally{Before: tie, Since: key}
		cursor := first.cursor(place)
		next, err := at(time.Time{}).page(paging{Cursor: cursor}, "question", 1)
		if err != nil || next.Bookmark != (query.Bookmark{Position: place, Start: now, Seen: first.Seen}) || len(cursor) > 200 {
			t.Fatalf("%q gave %+v, %v", cursor, next, err)
		}
		if _, err := at(time.Time{}).page(paging{Cursor: cursor}, "Question", 1); !domain.HasCode(err, domain.InvalidRequest) {
			t.Fatalf("%q passed for another question: %v", cursor, err)
		}
		for _, other := range []string{text, cursor + text, text + cursor[1:]} {
			pg, err := at(time.Time{}).page(paging{Cursor: other}, "question", 1)
			if other != "" && !domain.HasCode(err, domain.InvalidRequest) && (err != nil || pg.cursor(pg.Position) != other) {
				t.Fatalf("%q gave %+v, %v", other, pg, err)
			}
		}
	})
}

func at(now time.Time) readCall { return readCall{Now: func() time.Time { return now }} }
