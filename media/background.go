package media

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"wamcp/domain/jobs"
)

// background runs work that outlives the call that asked for it, and ends with the library.
type background struct {
	ctx  context.Context
	stop context.CancelFunc
	// running is read-locked by all work, so that [Library.Close] can wait for it.
	running sync.RWMutex

	mu    sync.Mutex
	works map[string]*sharedWork
}

// sharedWork is work under way. Its result is set when done is closed.
type sharedWork struct {
	waiters int
	cancel  context.CancelFunc
	done    chan struct{}
	result  any
	err     error
}

// runShared runs work once for all concurrent callers with the same key. The work continues if ctx ends,
// unless that is the cancelling of a job and nobody else waits for it.
func runShared[T any](ctx context.Context, b *background, key string, work func(context.Context) (T, error)) (value T, err error) {
	w := b.join(key, func(ctx context.Context) (any, error) { return work(ctx) })
	select {
	case <-w.done:
		value, _ = w.result.(T)
		return value, w.err
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if w.waiters--; w.waiters == 0 && errors.Is(context.Cause(ctx), jobs.ErrCancelled) {
		b.forget(key, w)
	}
	return value, ctx.Err()
}

// join returns the work with a key, which it starts if none is under way.
func (b *background) join(key string, work func(context.Context) (any, error)) *sharedWork {
	b.mu.Lock()
	defer b.mu.Unlock()
	w := b.works[key]
	if w == nil {
		ctx, cancel := context.WithCancel(b.ctx)
		w = &sharedWork{cancel: cancel, done: make(chan struct{})}
		b.works[key] = w
		go func() {
			w.result, w.err = b.run(ctx, work)
			b.mu.Lock()
			defer b.mu.Unlock()
			b.forget(key, w)
			close(w.done)
		}()
	}
	w.waiters++
	return w
}

// forget ends w, so that the next caller starts anew. The caller holds mu.
func (b *background) forget(key string, w *sharedWork) {
	w.cancel()
	if b.works[key] == w {
		delete(b.works, key)
	}
}

// run turns a panic, as a malformed file may cause, into an error.
func (b *background) run(ctx context.Context, work func(context.Context) (any, error)) (result any, err error) {
	if !b.running.TryRLock() {
		return nil, context.Canceled
	}
	defer b.running.RUnlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("work on the file crashed: %v", failure)
		}
	}()
	return work(ctx)
}

// Close interrupts the downloads and readings that are running, and waits for them.
func (l *Library) Close() {
	l.background.stop()
	l.background.running.Lock()
	defer l.background.running.Unlock()
}
