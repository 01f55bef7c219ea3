package app

import (
	"context"
	"time"

	"wamcp/domain"
)

// clearPatience bounds what clearing the ledger adds to the end of a process.
const clearPatience = 3 * time.Second

// clearLedger is for a command that received a deletion, and ends before any upkeep has run.
// What it leaves undone, the next server does.
func (a *App) clearLedger() {
	if a.Connection.Offline || a.Profile.IsBackup() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), clearPatience)
	defer cancel()
	if err := a.Ledger.ClearLost(ctx); err != nil {
		a.Log.Debug("deleted text is still in the ledger", "error", domain.Redact(err.Error()))
	}
}
