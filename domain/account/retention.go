package account

import (
	"context"
	"os"
	"time"
)

// Expire removes the messages that are too old for retention_days, with their files, and counts them.
func (a *Account) Expire(ctx context.Context) (int, error) {
	settings, err := a.Settings()
	if err != nil || settings.RetentionDays == 0 {
		return 0, err
	}
	removed, err := a.Archive.Expire(ctx, settings.KeptFrom(a.Now()))
	if err != nil {
		return 0, err
	}
	return removed, a.Archive.SweepFiles(ctx, func(sha256 []byte) error { return os.RemoveAll(a.Profile.MediaOf(sha256)) })
}

// ExpireOrLog is for callers that go on whatever happens: a full disk must not keep the archive from being read.
func (a *Account) ExpireOrLog(ctx context.Context) {
	if _, err := a.Expire(ctx); err != nil && ctx.Err() == nil {
		a.Log.Error("messages older than retention_days could not be removed", "error", err)
	}
}

// KeepExpiring applies retention_days as the days pass, until ctx ends.
func (a *Account) KeepExpiring(ctx context.Context) {
	for {
		select {
		case <-time.After(time.Minute):
			a.ExpireOrLog(ctx)
		case <-ctx.Done():
			return
		}
	}
}
