package connection

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/cenkalti/backoff/v5"

	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/whatsapp"
)

// retention is read for each batch, so that a changed setting applies at once.
func (o *owner) retention() (archive.Retention, error) {
	settings, err := o.Profile.Settings()
	inbox := archive.InboxRule{From: settings.Inbox.From, Prefix: settings.Inbox.Prefix, Cooldown: settings.Inbox.Cooldown}
	return archive.Retention{Inbox: inbox, KeepDeleted: settings.KeepDeleted}, err
}

// store commits what has arrived. WhatsApp gets its acknowledgement only afterwards.
func (o *owner) store(ctx context.Context, session *whatsapp.Session, batch domain.Batch) error {
	keep, err := o.retention()
	if err != nil {
		return err
	}
	if err := o.Archive.Apply(ctx, batch, keep); err != nil {
		return err
	}
	if batch.History != nil && batch.History.Denied { // a refusal has no blob
		if ask := o.asks.current.Load(); ask != nil {
			ask.deliver(batch.History)
		}
	}
	if len(batch.Blobs) > 0 {
		select {
		case o.blobs <- struct{}{}:
		default:
		}
	}
	return o.followUp(ctx, session, keep)
}

// followUp does what a commit has made possible. It works from the archive, so that
// whatever a crash leaves undone is done after the next commit.
func (o *owner) followUp(ctx context.Context, session *whatsapp.Session, keep archive.Retention) error {
	if err := o.Archive.Unseal(ctx, session.Unseal, keep); err != nil {
		return err
	}
	return o.Archive.SweepFiles(ctx, func(sha256 []byte) error { return os.RemoveAll(o.Profile.MediaOf(sha256)) })
}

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
	for _, blob := range pending {
		batch, err := session.FetchHistory(ctx, blob)
		switch {
		case ctx.Err() != nil:
			return false, ctx.Err()
		case err == nil:
			err = o.storeBlob(ctx, session, blob, batch)
		default:
			o.Log.Warn("a piece of history was not downloaded", "kind", blob.Kind, "error", domain.Redact(err.Error()))
			var lost bool
			lost, err = o.Archive.FailBlob(ctx, blob.ID, errors.Is(err, whatsapp.ErrUnusable))
			unfinished = unfinished || !lost
		}
		if err != nil {
			return false, err
		}
	}
	return unfinished, nil
}

func (o *owner) storeBlob(ctx context.Context, session *whatsapp.Session, blob domain.HistoryBlob, batch domain.Batch) error {
	keep, err := o.retention()
	if err != nil {
		return err
	}
	ask := o.asks.answeredBy(blob, batch.History)
	var anchor *domain.Anchor
	if ask != nil {
		anchor = &ask.anchor
	}
	if err := o.Archive.ApplyBlob(ctx, blob, batch, anchor, keep); err != nil {
		return err
	}
	if err := o.followUp(ctx, session, keep); err != nil {
		return err
	}
	if ask != nil {
		ask.deliver(batch.History)
	}
	session.Describe(batch)
	session.DiscardHistory(ctx, blob)
	return nil
}
