package archive_test

import (
	"reflect"
	"slices"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// A reader keeps what history covers, and another process may change that.
func TestALongOpenArchiveGivesTheEvidenceOfAFreshOne(t *testing.T) {
	t.Parallel()
	f := open(t)
	reopen := func() *archive.Archive {
		a, err := archive.Open(t.Context(), f.path)
		f.ok(err)
		t.Cleanup(func() { a.Close() })
		return a
	}
	evidence := func(a *archive.Archive) (e archive.Evidence) {
		f.ok(a.Read(t.Context(), archive.Unrestricted, func(r *archive.Reader) (err error) {
			e, err = r.Evidence("", domain.Period{})
			return err
		}))
		return e
	}
	blob := func(id string, order int) domain.HistoryBlob {
		return domain.HistoryBlob{ID: id, Kind: domain.HistoryFull, Order: order}
	}
	announce := func(b domain.HistoryBlob) { f.apply(domain.Batch{Blobs: []domain.HistoryBlob{b}}) }
	arrive := func(b domain.HistoryBlob, chat domain.Address, from int) {
		batch := past(says(chat, chat, from, b.ID))
		batch.History.Chats = []domain.HistoryChat{{Chat: chat, Oldest: at(from), Newest: at(from + 100)}}
		f.ok(f.ApplyHistory(t.Context(), archive.WriteOptions{}, slices.Values([]archive.Piece{{Blob: b, Batch: batch}})))
	}

	long := reopen()
	before := evidence(long)
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"a piece is announced", func() { announce(blob("a", 1)) }},
		{"it arrives", func() { arrive(blob("a", 1), ana, -1000) }},
		{"another is announced", func() { announce(blob("b", 2)) }},
		{"it arrives, under her other address", func() { arrive(blob("b", 2), anaLID, -5000) }},
		{"the two chats become one", func() { f.apply(alias(ana, anaLID)) }},
		{"a third is announced", func() { announce(blob("c", 3)) }},
		{"it is lost", func() {
			for range 5 {
				_, err := f.RefuseBlob(t.Context(), "c")
				f.ok(err)
			}
		}},
		{"the account is linked again", func() {
			f.ok(f.Link(t.Context(), domain.AddressPair{Phone: me, Hidden: myLID}, "other device", at(60)))
		}},
	} {
		step.do()
		got, want := evidence(long), evidence(reopen())
		if !reflect.DeepEqual(got, want) || reflect.DeepEqual(want, before) {
			t.Errorf("when %s, the evidence goes\nfrom %+v\n  to %+v\nwant %+v", step.name, before, got, want)
		}
		before = want
	}
}
