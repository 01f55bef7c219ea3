package tools

import (
	"context"
	"sync"
	"time"

	"wamcp/actions"
	"wamcp/domain"
)

// openForms keeps a client's form open for longer than the call that showed it may last.
// It is for protocols before 2026-07-28, in which the server waits for the answer.
type openForms struct {
	ledger *actions.Ledger

	mu     sync.Mutex
	open   map[domain.ActionID]*openForm
	closed bool
}

type openForm struct {
	withdraw context.CancelFunc
	// ended is closed once err is set.
	ended chan struct{}
	err   error
}

// await runs ask, unless it is running for this action already, and waits for it for waitTimeout.
// After that the form is still open: ask goes on until the action is decided elsewhere or expires.
// If ctx ends during the wait, the form is withdrawn.
func (f *openForms) await(ctx context.Context, action actions.Action, ask func(context.Context) error) (stillOpen bool, err error) {
	shown := f.show(context.WithoutCancel(ctx), action, ask)
	select {
	case <-shown.ended:
		return false, shown.err
	case <-time.After(waitTimeout):
		return true, nil
	case <-ctx.Done():
		shown.withdraw()
		return false, ctx.Err()
	}
}

func (f *openForms) show(ctx context.Context, action actions.Action, ask func(context.Context) error) *openForm {
	f.mu.Lock()
	defer f.mu.Unlock()
	if shown, found := f.open[action.ID]; found {
		return shown
	}
	ctx, withdraw := context.WithCancel(ctx)
	if f.closed {
		withdraw()
	}
	shown := &openForm{withdraw: withdraw, ended: make(chan struct{})}
	f.open[action.ID] = shown
	go func() {
		defer withdraw()
		// A record that cannot be read cannot be approved either, and confirming says why.
		_, _ = f.ledger.WaitUnrestricted(ctx, action.ID, action.ExpiresAt.Sub(action.CreatedAt))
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
func (f *openForms) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	for _, shown := range f.open {
		shown.withdraw()
	}
}
