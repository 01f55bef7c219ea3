package connection

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp"
)

const (
	// partsAhead is how many converted parts of blobs may wait for the archive.
	partsAhead = 2
	// commitMessages is how many messages may share a transaction. Each commit rewrites most of the
	// index of IDs, whose order is random, however few messages it brings.
	commitMessages = 25_000
)

// refusalsPerRequest says when the phone is asked to upload a blob again: at its first failed download, and after each so many more.
const refusalsPerRequest = 4

// queueHeadStart is how long history waits for WhatsApp's offline queue to be stored. Otherwise each queued
// stanza would wait for a whole commit of history, and every read would wait for the last of them.
const queueHeadStart = 10 * time.Second

// fetchHistory downloads announced history, in order, for as long as the session lasts.
func (l *leader) fetchHistory(ctx context.Context, session *whatsapp.Session) error {
	select {
	case <-session.CaughtUp():
	case <-time.After(queueHeadStart):
	case <-ctx.Done():
		return nil
	}
	later := retries{}
	for {
		if err := l.fetchPending(ctx, session, later); err != nil {
			return err
		}
		select {
		case <-l.blobs:
		case <-later.next():
		case <-ctx.Done():
			return nil
		}
	}
}

// fetchPending tries each blob that is due. Its error is one of storage.
func (l *leader) fetchPending(ctx context.Context, session *whatsapp.Session, later retries) error {
	blobs, err := archive.Inspect(ctx, l.Archive, archive.Bookkeeping.BlobsToFetch)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	ready := make(chan archive.Piece, partsAhead)
	group.Go(func() error {
		defer close(ready)
		return l.downloadPieces(ctx, session, later.due(blobs), later, ready)
	})
	group.Go(func() error {
		defer l.storingHistory.Store(false)
		for first := range ready {
			l.storingHistory.Store(true)
			if err := l.storePieces(ctx, session, withOthersReady(first, ready)); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func (l *leader) downloadPieces(ctx context.Context, session *whatsapp.Session, blobs []domain.HistoryBlob, later retries, ready chan<- archive.Piece) error {
	for _, blob := range blobs {
		err := session.FetchHistory(ctx, blob, func(part domain.Batch) error {
			return waits.Put(ctx, ready, archive.Piece{Blob: blob, Batch: part})
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil {
			delete(later, blob.ID)
		} else if err := l.downloadFailed(ctx, session, blob, err, later); err != nil {
			return err
		}
	}
	return nil
}

// downloadFailed sets a blob's next try. If it is gone or damaged, the phone is asked to upload it again.
func (l *leader) downloadFailed(ctx context.Context, session *whatsapp.Session, blob domain.HistoryBlob, cause error, later retries) error {
	l.Log.Warn("a piece of history was not downloaded", "kind", blob.Kind, "error", cause)
	if !errors.Is(cause, whatsapp.ErrUnusable) {
		failures := later[blob.ID].failures + 1
		later[blob.ID] = retry{failures: failures, at: time.Now().Add(waits.Backoff(failures, time.Second, time.Minute)), eager: true}
		return nil
	}
	refusals, err := l.Archive.RefuseBlob(ctx, blob.ID)
	if err != nil {
		return err
	}
	if refusals%refusalsPerRequest == 1 {
		session.AskHistoryAgain(ctx, blob)
	}
	later[blob.ID] = retry{at: time.Now().Add(waits.Backoff(refusals, time.Second, time.Hour))}
	return nil
}

// withOthersReady yields first, and then the pieces that are ready, up to commitMessages. It never waits, since a transaction is open.
func withOthersReady(piece archive.Piece, ready <-chan archive.Piece) iter.Seq[archive.Piece] {
	return func(yield func(archive.Piece) bool) {
		for messages := 0; yield(piece); piece = <-ready {
			messages += len(piece.Batch.Messages)
			if messages >= commitMessages || len(ready) == 0 {
				return
			}
		}
	}
}

// storePieces stores pieces in one transaction. It keeps none of their messages, so the size of a commit costs no memory.
func (l *leader) storePieces(ctx context.Context, session *whatsapp.Session, pieces iter.Seq[archive.Piece]) error {
	opts, err := l.writeOptions()
	if err != nil {
		return err
	}
	var steps []func()
	err = l.Archive.ApplyHistory(ctx, opts, func(yield func(archive.Piece) bool) {
		for piece := range pieces {
			blob, history := piece.Blob, piece.Batch.History
			if len(piece.Batch.Bundles) > 0 {
				steps = append(steps, func() { waits.Wake(l.bundles) })
			}
			if !history.Partial {
				if request := l.backfills.answeredBy(blob, history); request != nil {
					piece.Asked = &request.anchor
					steps = append(steps, func() { request.deliver(history) })
				}
				steps = append(steps, func() { session.DiscardHistory(ctx, blob) })
			}
			if !yield(piece) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	if err := l.afterCommit(ctx, session, opts); err != nil {
		return err
	}
	for _, step := range steps {
		step()
	}
	return nil
}

// retries holds the next try of each blob that failed to download, by ID. A new session starts with none.
type retries map[string]retry

type retry struct {
	failures int
	at       time.Time
	// eager makes it due whenever any blob is fetched, since blobs are best stored in order.
	eager bool
}

// due returns the blobs that need not wait, and forgets those that are no longer among blobs.
func (r retries) due(blobs []domain.HistoryBlob) []domain.HistoryBlob {
	maps.DeleteFunc(r, func(id string, _ retry) bool {
		return !slices.ContainsFunc(blobs, func(blob domain.HistoryBlob) bool { return blob.ID == id })
	})
	return slices.DeleteFunc(blobs, func(blob domain.HistoryBlob) bool { return !r[blob.ID].eager && time.Now().Before(r[blob.ID].at) })
}

// next fires when the first blob is due, and never if none waits.
func (r retries) next() <-chan time.Time {
	if len(r) == 0 {
		return nil
	}
	first := slices.MinFunc(slices.Collect(maps.Values(r)), func(a, b retry) int { return a.at.Compare(b.at) })
	return time.After(time.Until(first.at))
}
