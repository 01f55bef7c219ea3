package account

import (
	"context"
	"os"
)

// Expire removes the messages that are too old for retention_days, with their files.
func (a *Account) Expire(ctx context.Context) error {
	settings, err := a.Settings()
	if err != nil || settings.RetentionDays == 0 {
		return err
	}
	if _, err := a.Archive.Expire(ctx, settings.KeptFrom(a.Now())); err != nil {
		return err
	}
	return a.Archive.SweepFiles(ctx, func(sha256 []byte) error { return os.RemoveAll(a.Profile.MediaOf(sha256)) })
}
