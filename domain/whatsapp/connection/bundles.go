package connection

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/internal/waits"
)

// bundleTimeout bounds one download of shared history.
const bundleTimeout = 2 * time.Minute

// completeContent reads again what an earlier release could not show, and then downloads the history that
// members of groups share, for as long as the session lasts. Neither is evidence, and nothing waits for them.
func (l *leader) completeContent(session *whatsapp.Session) {
	ctx := session.Context()
	if !waits.For(ctx, session.CaughtUp()) {
		return
	}
	keep, err := l.retention()
	if err == nil {
		err = l.archive.Reread(ctx, whatsapp.ReaderEdition, session.Reread, keep)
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
			return
		}
	}
	session.End(whatsapp.StorageFailure(err))
}

// fetchBundles reports whether some bundle has to be tried again. Its error is one of storage.
func (l *leader) fetchBundles(ctx context.Context, session *whatsapp.Session) (unfinished bool, err error) {
	pending, err := archive.Query(ctx, l.archive, archive.Unrestricted, (*archive.Reader).PendingBundles)
	if err != nil {
		return false, err
	}
	for _, bundle := range pending {
		messages, failure := l.downloadBundle(ctx, session, bundle)
		keep, err := l.retention()
		if err != nil {
			return false, err
		}
		done := true
		if failure == nil {
			err = l.archive.ApplyBundle(ctx, bundle, messages, keep)
		} else if err = ctx.Err(); err == nil {
			l.log.Warn("a group's shared history was not downloaded", "error", failure)
			done, err = l.archive.FailBundle(ctx, bundle, errors.Is(failure, whatsapp.ErrUnusable), keep)
		}
		if err != nil {
			return false, err
		}
		unfinished = unfinished || !done
	}
	return unfinished, nil
}

func (l *leader) downloadBundle(ctx context.Context, session *whatsapp.Session, bundle domain.Bundle) ([]domain.Incoming, error) {
	// Under one name, what a crash leaves behind goes with the next try.
	scratch, err := os.OpenFile(filepath.Join(filepath.Dir(l.profile.Keys()), "bundle.tmp"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer os.Remove(scratch.Name())
	defer scratch.Close()
	ctx, cancel := context.WithTimeout(ctx, bundleTimeout)
	defer cancel()
	return session.FetchBundle(ctx, bundle, scratch)
}
