package upkeep

import (
	"context"

	"wamcp/domain/store/archive"
)

// Expire removes the messages that are too old for retention_days, with their files.
func (k *Keeper) Expire(ctx context.Context) error {
	rules, err := k.Policies.Current()
	if err != nil || rules.RetentionDays == 0 {
		return err
	}
	keptFrom := rules.KeptFrom(k.Now())
	due, err := archive.Query(ctx, k.Archive, archive.Unrestricted, func(r *archive.Reader) bool { return r.OlderThan(keptFrom).Messages > 0 })
	if err != nil || !due {
		return err
	}
	// This profile's setting is not for another account's messages.
	if err := k.Connection.CheckAccount(ctx); err != nil {
		return err
	}
	if _, err := k.Archive.Expire(ctx, keptFrom); err != nil {
		return err
	}
	return k.Archive.SweepFiles(ctx, k.Profile.RemoveMedia)
}
