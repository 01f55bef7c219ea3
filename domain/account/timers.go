package account

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/archive"
)

// catchUpPatience is how long ended timers wait for a connection, whose queue may say that their messages were kept.
const catchUpPatience = 30 * time.Second

// Timers removes disappearing messages. One goroutine uses it.
type Timers struct {
	account *Account
	// waitingSince is when ended timers began to wait for the connection, or zero.
	waitingSince time.Time
}

// NewTimers returns the timers of an account.
func NewTimers(a *Account) *Timers { return &Timers{account: a} }

// End removes the messages whose timers have ended, with their files.
func (t *Timers) End(ctx context.Context) error {
	a := t.account
	now := a.Now()
	due, err := archive.Query(ctx, a.Archive, archive.View{}, func(r *archive.Reader) bool { return r.TimersDue(now) })
	if err != nil || !due {
		t.waitingSince = time.Time{}
		return err
	}
	if t.waitingSince.IsZero() {
		t.waitingSince = now
	}
	if now.Sub(t.waitingSince) < catchUpPatience {
		if link, err := a.Connection.Report(ctx); err != nil || link.Connection == domain.Connecting {
			return err
		}
	}
	// This profile's keep_deleted does not speak for another account's messages.
	if err := a.Connection.CheckAccount(ctx); err != nil {
		return err
	}
	settings, err := a.Settings()
	if err != nil {
		return err
	}
	if err := a.Archive.EndTimers(ctx, now, settings.KeepDeleted); err != nil {
		return err
	}
	t.waitingSince = time.Time{}
	return a.SweepFiles(ctx)
}
