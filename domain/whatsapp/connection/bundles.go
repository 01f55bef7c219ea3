package connection

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/inbound"
)

// bundleTimeout bounds one download of shared history.
const bundleTimeout = 2 * time.Minute

// rereadAndFetchBundles converts again the messages that an earlier release could not show, and then downloads the history
// that members of groups share, until the session ends. Neither is evidence of coverage, and nothing waits for them.
func (l *leader) rereadAndFetchBundles(ctx context.Context, session *whatsapp.Session) error {
	if !waits.For(ctx, session.CaughtUp()) {
		return nil
	}
	opts, err := l.writeOptions()
	if err == nil {
		err = l.Archive.Reread(ctx, inbound.Edition, session.Reader().Reread, opts)
	}
	for failures := 0; err == nil; {
		var unfinished bool
		if unfinished, err = l.fetchBundles(ctx, session); err != nil {
			break
		}
		var again <-chan time.Time
		if unfinished {
			failures++
			again = time.After(waits.Backoff(failures, 2*time.Second, 5*time.Minute))
		} else {
			failures = 0
		}
		select {
		case <-l.bundles:
		case <-again:
		case <-ctx.Done():
			return nil
		}
	}
	return err
}

// fetchBundles reports whether some bundle has to be tried again. Its error is one of storage.
func (l *leader) fetchBundles(ctx context.Context, session *whatsapp.Session) (unfinished bool, err error) {
	pending, err := archive.Inspect(ctx, l.Archive, archive.Bookkeeping.PendingBundles)
	if err != nil {
		return false, err
	}
	for _, bundle := range pending {
		messages, failure := l.downloadBundle(ctx, session, bundle)
		opts, err := l.writeOptions()
		if err != nil {
			return false, err
		}
		done := true
		if failure == nil {
			err = l.Archive.ApplyBundle(ctx, bundle, messages, opts)
		} else if err = ctx.Err(); err == nil {
			l.Log.Warn("a group's shared history was not downloaded", "error", failure)
			done, err = l.Archive.FailBundle(ctx, bundle, errors.Is(failure, whatsapp.ErrUnusable), opts)
		}
		if err != nil {
			return false, err
		}
		unfinished = unfinished || !done
	}
	return unfinished, nil
}

func (l *leader) downloadBundle(ctx context.Context, session *whatsapp.Session, bundle domain.Bundle) ([]domain.Incoming, error) {
	// The name is fixed, so that the next try overwrites what a crash has left.
	scratch, err := os.OpenFile(filepath.Join(filepath.Dir(l.Profile.Keys()), "bundle.tmp"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer os.Remove(scratch.Name())
	defer scratch.Close()
	ctx, cancel := context.WithTimeout(ctx, bundleTimeout)
	defer cancel()
	return session.FetchBundle(ctx, bundle, scratch)
}
