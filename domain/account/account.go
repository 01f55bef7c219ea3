// Package account is on its way out: each service takes only what it uses.
package account

import (
	"context"
	"log/slog"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/service/history"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/shown"
	"wamcp/domain/whatsapp/connection"
)

// Account is an open profile.
type Account struct {
	Profile    profile.Profile
	Archive    *archive.Archive
	Connection *connection.Connection
	Policies   *policy.Source
	Gate       archive.Gate
	History    *history.Service
	Shown      *shown.Log
	Command    string
	Now        func() time.Time
	Log        *slog.Logger
}

// Settings gives way to Gate.Policy.
func (a *Account) Settings() (settings.Settings, error) {
	p, err := a.Policies.Current()
	return p.Settings, err
}

// View gives way to Gate.Policy.
func (a *Account) View() (archive.View, error) {
	p, err := a.Policies.Current()
	return archive.ViewOf(p), err
}

// Period gives way to Policy.Period.
func (a *Account) Period(text string, now time.Time) (domain.Period, error) {
	p, err := a.Policies.Current()
	if err != nil {
		return domain.Period{}, err
	}
	return p.Period(text, now)
}

// SweepFiles gives way to Archive.SweepFiles.
func (a *Account) SweepFiles(ctx context.Context) error {
	return a.Archive.SweepFiles(ctx, a.Profile.RemoveMedia)
}
