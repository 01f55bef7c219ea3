package app

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/account"
)

const (
	upkeepEvery = time.Second
	// upkeepRetry is the pause after a round that failed.
	upkeepRetry = 15 * time.Second
)

// StartUpkeep has this process, until Close, remove what is due to go. Only serve and sync call it, since
// opening a profile must delete nothing. The first round is over when it returns.
func (a *App) StartUpkeep(ctx context.Context) {
	pause := a.upkeepRound(ctx)
	a.stopUpkeep = inBackground(func(ctx context.Context) {
		for {
			select {
			case <-time.After(pause):
				pause = a.upkeepRound(ctx)
			case <-ctx.Done():
				return
			}
		}
	})
}

// chore is a part of the upkeep. It runs every second, so it must find out cheaply that nothing is due.
type chore struct {
	name string
	do   func(context.Context) error
}

func (a *App) chores() []chore {
	return []chore{
		{"applying retention_days", a.Expire},
		{"removing disappearing messages", a.timers.End},
		{"finishing a purge", a.Ledger.FinishPurges},
		{"clearing deleted text from the ledger", a.Ledger.ClearLost},
	}
}

// isOutOfService reports whether nothing may run by itself: the profile is a backup, or its archive has been taken away.
func isOutOfService(a *account.Account) bool {
	return a.Profile.IsBackup() || a.Archive.CheckInPlace() != nil
}

// upkeepRound does every chore, and returns the pause before the next round.
// A failure is only logged: a full disk must not keep the archive from being read.
func (a *App) upkeepRound(ctx context.Context) (pause time.Duration) {
	pause = upkeepEvery
	if isOutOfService(a.Account) {
		return pause
	}
	for _, chore := range a.chores() {
		if err := chore.do(ctx); err != nil && ctx.Err() == nil {
			a.Log.Error(chore.name+" failed", "error", domain.Redact(err.Error()))
			pause = upkeepRetry
		}
	}
	return pause
}
