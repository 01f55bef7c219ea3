package connection

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
)

// Pieces of history are downloaded while earlier ones are stored, and those that are ready share a transaction:
// each commit rewrites most of the index of IDs, whose order is random, however few messages it brings.
const (
	piecesAhead    = 3
	commitMessages = 20_000
)

// refusalsPerRequest is how many failed downloads of a piece go with one request to upload it again. The first has one.
const refusalsPerRequest = 4

// queueHeadStart is how long history waits for the queue of a login to be stored. Each of the queue's stanzas
// would otherwise wait for a whole commit of history, and every read for the last of them.
const queueHeadStart = 10 * time.Second

// fetchHistory downloads announced history, in order, for as long as the session lasts.
func (l *leader) fetchHistory(session *whatsapp.Session) {
	ctx := session.Context()
	select {
	case <-session.CaughtUp():
	case <-time.After(queueHeadStart):
	case <-ctx.Done():
		return
	}
	later := retries{}
	for {
		if err := l.fetchPending(ctx, session, later); err != nil {
			session.End(whatsapp.StorageFailure(err))
			return
		}
		select {
		case <-l.blobs:
		case <-later.next():
		case <-ctx.Done():
			return
		}
	}
}

// fetchPending tries each blob that is due. Its error is one of storage.
func (l *leader) fetchPending(ctx context.Context, session *whatsapp.Session, later retries) error {
	blobs, err := archive.Query(ctx, l.archive, archive.Unrestricted, (*archive.Reader).BlobsToFetch)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	ready := make(chan archive.Piece, piecesAhead)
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
		batch, err := session.FetchHistory(ctx, blob)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			if err := l.downloadFailed(ctx, session, blob, err, later); err != nil {
				return err
			}
			continue
		}
		delete(later, blob.ID)
		select {
		case ready <- archive.Piece{Blob: blob, Batch: batch}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// downloadFailed sets a blob's next try. If it is gone or damaged, the phone is asked to upload it again.
func (l *leader) downloadFailed(ctx context.Context, session *whatsapp.Session, blob domain.HistoryBlob, cause error, later retries) error {
	l.log.Warn("a piece of history was not downloaded", "kind", blob.Kind, "error", cause)
	if !errors.Is(cause, whatsapp.ErrUnusable) {
		later.afterAccident(blob.ID)
		return nil
	}
	refusals, err := l.archive.RefuseBlob(ctx, blob.ID)
	if err != nil {
		return err
	}
	if refusals%refusalsPerRequest == 1 {
		session.AskHistoryAgain(ctx, blob)
	}
	later.afterRefusal(blob.ID, refusals)
	return nil
}

func withOthersReady(first archive.Piece, ready <-chan archive.Piece) []archive.Piece {
	pieces := []archive.Piece{first}
	for messages := len(first.Batch.Messages); messages < commitMessages && len(ready) > 0 && len(pieces) <= piecesAhead; {
		next := <-ready
		pieces, messages = append(pieces, next), messages+len(next.Batch.Messages)
	}
	return pieces
}

func (l *leader) storePieces(ctx context.Context, session *whatsapp.Session, pieces []archive.Piece) error {
	keep, err := l.retention()
	if err != nil {
		return err
	}
	answered := make([]*ask, len(pieces))
	for i, piece := range pieces {
		if answered[i] = l.asks.answeredBy(piece.Blob, piece.Batch.History); answered[i] != nil {
			pieces[i].Asked = &answered[i].anchor
		}
	}
	if err := l.archive.ApplyHistory(ctx, keep, pieces...); err != nil {
		return err
	}
	if err := l.followUp(ctx, session, keep); err != nil {
		return err
	}
	for i, piece := range pieces {
		if answered[i] != nil {
			answered[i].deliver(piece.Batch.History)
		}
		l.wakeForBundles(piece.Batch)
		session.Describe(piece.Batch)
		session.DiscardHistory(ctx, piece.Blob)
	}
	return nil
}
