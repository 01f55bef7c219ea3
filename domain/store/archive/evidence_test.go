package archive_test

import (
	"slices"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// answer stores a page of one message, as the answer to asked if that is given.
func (f fixture) answer(blob domain.HistoryBlob, chat domain.Address, second int, start bool, asked *domain.Anchor) {
	blob.Kind, blob.At = domain.HistoryOnDemand, at(100)
	f.apply(domain.Batch{Blobs: []domain.HistoryBlob{blob}})
	batch := past(says(chat, chat, second, blob.ID))
	batch.History.Chats = []domain.HistoryChat{{Chat: chat, Oldest: at(second), Newest: at(second), Start: start}}
	f.ok(f.ApplyHistory(f.Context(), archive.WriteOptions{}, slices.Values([]archive.Piece{{Blob: blob, Batch: batch, Asked: asked}})))
}

// covers reports whether history speaks for a second of the only chat.
func (f fixture) covers(second int) bool {
	var e archive.Evidence
	f.read(func(r *archive.Reader) (err error) {
		e, err = r.Evidence("", domain.Period{})
		return err
	})
	return slices.ContainsFunc(e.Chats[0], func(s archive.Span) bool { return s.Start <= at(second).Unix() && at(second).Unix() < s.Stop })
}

func TestALateAnswerDoesNotCoverUpToTheAnchorOfAnotherRequest(t *testing.T) {
	t.Parallel()
	for request, want := range map[string]bool{"": false, "the open request": true} {
		f := open(t)
		f.apply(past(says(ana, ana, -5000, "first anchor"), says(ana, ana, -1000, "second anchor")))
		f.answer(domain.HistoryBlob{ID: "page", Request: request}, ana, -6000, false, &domain.Anchor{Chat: ana, ID: "second", Time: at(-1000)})
		if before, between := f.covers(-5500), f.covers(-3000); !before || between != want {
			t.Errorf("an answer that names %q covers the time before the first anchor: %v, and between the two: %v", request, before, between)
		}
	}
}

func TestTheStartOfAChatIsDoubtedWhenItsOtherAddressHasOlderMessages(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.answer(domain.HistoryBlob{ID: "by LID"}, anaLID, -1000, true, nil)
	f.answer(domain.HistoryBlob{ID: "by number"}, ana, -5000, false, nil)
	if !f.covers(-9000) {
		t.Fatal("the start was not believed while the chats were two")
	}
	if f.apply(alias(ana, anaLID)); f.covers(-9000) {
		t.Error("the start is still believed")
	}
}

func TestABlobThatIsCutOffCoversNothingUntilItsLastPart(t *testing.T) {
	t.Parallel()
	f := open(t)
	blob := domain.HistoryBlob{ID: "blob", Kind: domain.HistoryBootstrap, At: at(100), Ticket: []byte("ticket")}
	f.apply(domain.Batch{Blobs: []domain.HistoryBlob{blob}})
	newer, last := past(says(ana, ana, -2000, "b"), says(ana, ana, -1000, "c")), past(says(ana, ana, -3000, "a"))
	newer.History.Partial = true
	last.History.Chats = []domain.HistoryChat{{Chat: ana, Oldest: at(-3000), Newest: at(-1000)}}
	store := func(parts ...domain.Batch) (pending int) {
		for _, part := range parts {
			f.ok(f.ApplyHistory(t.Context(), archive.WriteOptions{}, slices.Values([]archive.Piece{{Blob: blob, Batch: part}})))
		}
		blobs, err := archive.Inspect(t.Context(), f.Archive, archive.Bookkeeping.BlobsToFetch)
		f.ok(err)
		return len(blobs)
	}
	if pending := store(newer); pending != 1 || f.covers(-1500) {
		t.Errorf("after one part, %d blobs are pending and its time is covered: %v", pending, f.covers(-1500))
	}
	if pending := store(newer, last); pending != 0 || !f.covers(-1500) || !f.covers(-2500) {
		t.Errorf("after all parts, %d blobs are pending or their time is not covered", pending)
	}
	if got := f.texts(archive.Filter{}); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("the second download left %q", got)
	}
}
