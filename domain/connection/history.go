package connection

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/whatsapp"
)

// Pieces of history are downloaded while earlier ones are stored, and those that are ready share a transaction:
// each commit rewrites most of the index of IDs, whose order is random, however few messages it brings.
const (
	piecesAhead    = 3
	commitMessages = 20_000
)

// fetchHistory downloads announced history, in order, for as long as the session lasts.
func (o *owner) fetchHistory(session *whatsapp.Session) {
	ctx := session.Context()
	for !session.Online() {
		if !sleep(ctx, statePoll) {
			return
		}
	}
	retry := &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: time.Minute}
	for {
		unfinished, err := o.fetchPending(ctx, session)
		if err != nil {
			session.End(whatsapp.StorageFailure(err))
			return
		}
		var again <-chan time.Time
		if unfinished {
			again = time.After(retry.NextBackOff())
		}
		select {
		case <-o.blobs:
		case <-again:
		case <-ctx.Done():
			return
		}
	}
}

// fetchPending reports whether some blob has to be tried again. Its error is one of storage.
func (o *owner) fetchPending(ctx context.Context, session *whatsapp.Session) (unfinished bool, err error) {
	pending, err := archive.Query(ctx, o.Archive, archive.View{}, (*archive.Reader).PendingBlobs)
	if err != nil {
		return false, err
	}
	group, ctx := errgroup.WithContext(ctx)
	ready := make(chan archive.Piece, piecesAhead)
	group.Go(func() (err error) {
		defer close(ready)
		unfinished, err = o.downloadPieces(ctx, session, pending, ready)
		return err
	})
	group.Go(func() error {
		for first := range ready {
			if err := o.storePieces(ctx, session, withOthersReady(first, ready)); err != nil {
				return err
			}
		}
		return nil
	})
	err = group.Wait()
	return unfinished, err
}

func (o *owner) downloadPieces(ctx context.Context, session *whatsapp.Session, blobs []domain.HistoryBlob, ready chan<- archive.Piece) (unfinished bool, err error) {
	for _, blob := range blobs {
		batch, err := session.FetchHistory(ctx, blob)
		if err != nil && ctx.Err() == nil {
			o.Log.Warn("a piece of history was not downloaded", "kind", blob.Kind, "error", domain.Redact(err.Error()))
			lost, err := o.Archive.FailBlob(ctx, blob.ID, errors.Is(err, whatsapp.ErrUnusable))
			if unfinished = unfinished || !lost; err != nil {
				return false, err
			}
			continue
		}
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
		select {
		case ready <- archive.Piece{Blob: blob, Batch: batch}:
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
	return unfinished, nil
}

func withOthersReady(first archive.Piece, ready <-chan archive.Piece) []archive.Piece {
	pieces := []archive.Piece{first}
	for messages := len(first.Batch.Messages); messages < commitMessages && len(ready) > 0 && len(pieces) <= piecesAhead; {
		next := <-ready
		pieces, messages = append(pieces, next), messages+len(next.Batch.Messages)
	}
	return pieces
}

func (o *owner) storePieces(ctx context.Context, session *whatsapp.Session, pieces []archive.Piece) error {
	keep, err := o.retention()
	if err != nil {
		return err
	}
	answered := make([]*ask, len(pieces))
	for i, piece := range pieces {
		if answered[i] = o.asks.answeredBy(piece.Blob, piece.Batch.History); answered[i] != nil {
			pieces[i].Asked = &answered[i].anchor
		}
	}
	if err := o.Archive.ApplyHistory(ctx, keep, pieces...); err != nil {
		return err
	}
	if err := o.followUp(ctx, session, keep); err != nil {
		return err
	}
	for i, piece := range pieces {
		if answered[i] != nil {
			answered[i].deliver(piece.Batch.History)
		}
		session.Describe(piece.Batch)
		session.DiscardHistory(ctx, piece.Blob)
	}
	return nil
}
