package upkeep

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// catchUpTimeout is how long ended timers wait for a connection, whose queue may say that their messages were kept.
const catchUpTimeout = 30 * time.Second

// EndTimers removes the messages whose timers have ended, with their files.
func (k *Keeper) EndTimers(ctx context.Context) error {
	now := k.Now()
	due, err := archive.Inspect(ctx, k.Archive, func(b archive.Bookkeeping) bool { return b.TimersDue(now) })
	if err != nil || !due {
		k.timersWaitingSince = time.Time{}
		return err
	}
	if k.timersWaitingSince.IsZero() {
		k.timersWaitingSince = now
	}
	if now.Sub(k.timersWaitingSince) < catchUpTimeout {
		if link, err := k.Connection.Report(ctx); err != nil || link.Connection == domain.Connecting {
			return err
		}
	}
	// This profile's keep_deleted does not speak for another account's messages.
	if err := k.Connection.CheckAccount(ctx); err != nil {
		return err
	}
	rules, err := k.Policies.Current()
	if err != nil {
		return err
	}
	if err := k.Archive.EndTimers(ctx, now, rules.KeepDeleted); err != nil {
		return err
	}
	k.timersWaitingSince = time.Time{}
	return k.Archive.SweepFiles(ctx, k.Profile.RemoveMedia)
}
