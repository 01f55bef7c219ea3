package actions

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/profile"
)

// CopyTo writes the ledger into a folder as history from which nothing can be sent. The original may
// yet send what is pending, so the copy holds such an action as one that may have gone out.
func (l *Ledger) CopyTo(ctx context.Context, dir string) error {
	ids, err := l.ids(time.Time{})
	if err != nil {
		return err
	}
	for _, id := range ids {
		stem := filepath.Join(dir, string(id))
		r, err := l.current(ctx, id)
		switch {
		case r == nil && ctx.Err() == nil:
			// The claim stops a release that can read what this one cannot.
			err = errors.Join(profile.CopyFile(l.path(id, recordFile), stem+recordFile), os.WriteFile(stem+claimFile, nil, 0o600))
		case err == nil:
			if r.Status == Pending || r.Status == Dispatching {
				r.become(Unconfirmed, "it was still open when this backup was taken, and may have gone out afterwards", l.account.Now())
			}
			err = profile.WriteJSON(stem+recordFile, r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// current gives a record as it stands now. It saves what has changed, unless the profile is a backup or its disk takes no writes.
func (l *Ledger) current(ctx context.Context, id domain.ActionID) (*record, error) {
	if !l.account.Profile.IsBackup() {
		if r, err := l.update(ctx, id, unchanged); !profile.IsUnwritable(err) {
			return r, err
		}
	}
	r, err := l.read(id)
	if err != nil {
		return nil, err
	}
	return r, l.reconcile(ctx, r)
}
