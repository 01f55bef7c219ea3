package archive_test

import (
	"fmt"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// The files of a large chat are found in another way than those of a small one.
func TestUnreadFilesAreTheSameInAChatOfAnySize(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.apply(live(photo(ana, ana, 0, "a"), photo(ana, ana, 1, "b"), photo(ana, me, 2, "c"), photo(bia, bia, 3, "d")))
	inChat := archive.Filter{Chat: f.messages(archive.Filter{})[0].ChatID, Query: "extrato", Limit: 10}
	check := func(size string) {
		f.read(func(r *archive.Reader) error {
			counted, err := r.UnreadFiles(inChat)
			f.ok(err)
			listed, err := r.ListUnreadFiles(inChat)
			f.ok(err)
			absent, err := r.Without(inChat)
			f.ok(err)
			if counted != (domain.UnreadFiles{Count: 3}) || len(listed) != 3 || len(absent.Rows) != 1 || absent.Rows[0].Item.Unread != 2 {
				t.Errorf("a %s chat counts %+v, lists %v and is absent as %+v; want 3 files, 2 of them Ana's", size, counted, listed, absent.Rows)
			}
			return nil
		})
	}
	check("small")
	var later domain.Batch
	for i := range 50_000 {
		later.Messages = append(later.Messages, says(ana, ana, 10+i, fmt.Sprint("n", i)))
	}
	f.apply(later)
	check("large")
}
