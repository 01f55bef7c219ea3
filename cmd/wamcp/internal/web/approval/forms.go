package approval

import (
	"context"
	"sync"
	"time"

	"wamcp/actions"
	"wamcp/domain"
)

// Forms keeps a client's form open for longer than the call that asked for it may last.
// It serves protocols before 2026-07-28, in which the server waits for the answer.
type Forms struct {
	ledger *actions.Ledger

	mu     sync.Mutex
	open   map[domain.ActionID]*form
	closed bool
}

type form struct {
	withdraw context.CancelFunc
	// ended is closed once err is set.
	ended chan struct{}
	err   error
}

// Await runs ask, unless it is running for this action already, and waits for it until patience runs out.
// After that the form is still open: ask goes on until the action is decided elsewhere or expires.
// If ctx ends during the wait, the form is withdrawn.
func (f *Forms) Await(ctx context.Context, action actions.Action, patience time.Duration, ask func(context.Context) error) (stillOpen bool, err error) {
	shown := f.show(context.WithoutCancel(ctx), action, ask)
	select {
	case <-shown.ended:
		return false, shown.err
	case <-time.After(patience):
		return true, nil
	case <-ctx.Done():
		shown.withdraw()
		return false, ctx.Err()
	}
}

func (f *Forms) show(ctx context.Context, action actions.Action, ask func(context.Context) error) *form {
	f.mu.Lock()
	defer f.mu.Unlock()
	if shown, found := f.open[action.ID]; found {
		return shown
	}
	ctx, withdraw := context.WithCancel(ctx)
	if f.closed {
		withdraw()
	}
	shown := &form{withdraw: withdraw, ended: make(chan struct{})}
	f.open[action.ID] = shown
	go func() {
		defer withdraw()
		// A record that cannot be read cannot be approved either, and confirming says why.
		_, _ = f.ledger.Wait(ctx, action.ID, action.ExpiresAt.Sub(action.CreatedAt))
	}()
	go func() {
		defer withdraw()
		shown.err = ask(ctx)
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.open, action.ID)
		close(shown.ended)
	}()
	return shown
}

// close withdraws every form, since a session cannot end while it waits for an answer.
func (f *Forms) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	for _, shown := range f.open {
		shown.withdraw()
	}
}
