package actions

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// CopyTo writes the ledger into a folder as history from which nothing can be sent. The original may
// yet send what is pending, so the copy holds such an action as one that may have gone out.
func (l *Ledger) CopyTo(ctx context.Context, dir string) error {
	ids, err := l.records.IDs(recordFile)
	if err != nil {
		return err
	}
	copying, ctx := errgroup.WithContext(ctx)
	copying.SetLimit(files.CopiesAtOnce)
	for _, id := range ids {
		copying.Go(func() error { return l.copyRecord(ctx, id, filepath.Join(dir, string(id))) })
	}
	return copying.Wait()
}

func (l *Ledger) copyRecord(ctx context.Context, id domain.ActionID, stem string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r, err := l.read(id)
	if err != nil {
		// The claim stops a release that can read what this one cannot.
		return errors.Join(files.CopyFile(l.path(id, recordFile), stem+recordFile), os.WriteFile(stem+claimFile, nil, 0o600))
	}
	if r.Status == Pending || r.Status == Dispatching || r.Status == Unconfirmed {
		if r, err = l.current(ctx, id); err != nil {
			return err
		}
	}
	if r.Status == Pending || r.Status == Dispatching {
		r.become(Unconfirmed, "it was still open when this backup was taken, and may have gone out afterwards", l.cfg.Now())
	}
	return files.WriteJSON(stem+recordFile, r)
}

// current gives a record as it stands now. It saves what has changed, unless the profile is a backup or its disk takes no writes.
func (l *Ledger) current(ctx context.Context, id domain.ActionID) (*record, error) {
	if !l.cfg.Profile.IsBackup() {
		if r, err := l.update(ctx, id, unchanged); !files.IsUnwritable(err) {
			return r, err
		}
	}
	r, err := l.read(id)
	if err != nil {
		return nil, err
	}
	return r, l.reconcile(ctx, r)
}
