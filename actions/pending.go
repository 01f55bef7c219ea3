package actions

import (
	"context"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/records"
)

// endedActions are the recent actions that a process has seen past pending, to which none returns.
type endedActions struct {
	mu  sync.Mutex
	ids map[string]bool
}

// PendingUnrestricted returns the pending actions, newest first, for the owner. It can be asked often:
// it passes over those older than action_ttl, and reads one that has ended only once.
func (l *Ledger) PendingUnrestricted(ctx context.Context) (pending []Action, err error) {
	rules, err := l.cfg.Policies.For(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := l.Entries()
	if err != nil {
		return nil, err
	}
	for _, entry := range l.mayBePending(entries, l.cfg.Now().Add(-rules.ActionTTL)) {
		action, err := l.LoadUnrestricted(ctx, entry)
		if err != nil {
			return nil, err
		}
		if action.Status == Pending {
			pending = append(pending, action)
		}
	}
	return pending, nil
}

// mayBePending picks the entries made since a moment whose stored status is pending. It takes no lock of the ledger's.
func (l *Ledger) mayBePending(entries []records.Entry, since time.Time) (found []records.Entry) {
	l.ended.mu.Lock()
	defer l.ended.mu.Unlock()
	ended := make(map[string]bool, len(l.ended.ids))
	for _, entry := range entries {
		if entry.Created.Before(since) {
			break
		}
		if l.ended.ids[entry.ID] {
			ended[entry.ID] = true
			continue
		}
		switch r, err := l.read(domain.ActionID(entry.ID)); {
		case err != nil: // it is never sent, and lists show it as unreadable
		case r.Status == Pending:
			found = append(found, entry)
		default:
			ended[entry.ID] = true
		}
	}
	l.ended.ids = ended
	return found
}
