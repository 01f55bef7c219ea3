package link

import (
	"context"
	"errors"
	"sync"

	"wamcp/domain/waits"
)

// ErrUnderWay refuses to start an attempt while another runs.
var ErrUnderWay = errors.New("linking is under way")

// Background runs one attempt at a time, apart from the requests that start and watch it.
type Background struct {
	Service Service
	// Go runs work in a goroutine. It ends the context, and waits, before the profile is closed.
	Go func(work func(context.Context))

	mu     sync.Mutex
	latest *Attempt
	cancel context.CancelFunc
}

// Latest is the attempt that is under way or was last made, or nil.
func (b *Background) Latest() *Attempt {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.latest
}

// Start begins an attempt, unless the request is wrong or one is under way.
func (b *Background) Start(ctx context.Context, request Request) error {
	if _, err := b.Service.parseNumber(ctx, request.Phone); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.latest != nil && !b.latest.Progress().HasEnded() {
		return ErrUnderWay
	}
	attempt := NewAttempt()
	linking, cancel := context.WithCancel(context.Background())
	b.latest, b.cancel = attempt, cancel
	b.Go(func(ctx context.Context) {
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		attempt.End(b.Service.Link(linking, request, attempt))
	})
	return nil
}

// Cancel stops the attempt with an ID, and no later one. It returns once that has ended, which may be by linking.
func (b *Background) Cancel(ctx context.Context, id string) {
	b.mu.Lock()
	attempt, cancel := b.latest, b.cancel
	b.mu.Unlock()
	if attempt == nil || attempt.ID != id {
		return
	}
	cancel()
	waits.For(ctx, attempt.ended)
}
