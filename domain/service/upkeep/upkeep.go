// Package upkeep removes what is due to go, and follows each deletion through to the profile's files.
package upkeep

import (
	"context"
	"log/slog"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp/connection"
)

// Connection is what upkeep asks of the link to WhatsApp.
type Connection interface {
	Report(context.Context) (connection.Report, error)
	CheckAccount(context.Context) error
}

// Keeper does a profile's upkeep. No method of it may run twice at once.
type Keeper struct {
	Profile    profile.Profile
	Archive    *archive.Archive
	Policies   *policy.Source
	Connection Connection
	Now        func() time.Time
	Log        *slog.Logger

	// timersWaitingSince is when ended timers began to wait for the connection, or zero.
	timersWaitingSince time.Time
}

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
