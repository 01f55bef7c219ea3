package account

import (
	"context"

	"wamcp/domain/archive"
)

// Expire removes the messages that are too old for retention_days, with their files.
func (a *Account) Expire(ctx context.Context) error {
	settings, err := a.Settings()
	if err != nil || settings.RetentionDays == 0 {
		return err
	}
	keptFrom := settings.KeptFrom(a.Now())
	due, err := archive.Query(ctx, a.Archive, archive.View{}, func(r *archive.Reader) bool { return r.OlderThan(keptFrom).Messages > 0 })
	if err != nil || !due {
		return err
	}
	// This profile's setting is not for another account's messages.
	if err := a.Connection.CheckAccount(ctx); err != nil {
		return err
	}
	if _, err := a.Archive.Expire(ctx, keptFrom); err != nil {
		return err
	}
	return a.SweepFiles(ctx)
}
