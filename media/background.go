package media

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/singleflight"
)

// background runs work that outlives the call that asked for it, and ends with the library.
type background struct {
	ctx   context.Context
	stop  context.CancelFunc
	calls singleflight.Group
	// running is read-locked by all work, so that close can wait for it.
	running sync.RWMutex
}

func newBackground() *background {
	b := &background{}
	b.ctx, b.stop = context.WithCancel(context.Background())
	return b
}

func (b *background) close() {
	b.stop()
	b.running.Lock()
	defer b.running.Unlock()
}

// run calls work unless b has closed. A panic, as a malformed file may cause, becomes an error.
func (b *background) run(work func(context.Context) error) (err error) {
	if !b.running.TryRLock() {
		return context.Canceled
	}
	defer b.running.RUnlock()
	if err := b.ctx.Err(); err != nil {
		return err
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("work on the file crashed: %v", failure)
		}
	}()
	return work(b.ctx)
}

// runShared runs work once for all concurrent callers with the same key. The work continues if ctx ends.
func runShared[T any](ctx context.Context, b *background, key string, work func(context.Context) (T, error)) (value T, err error) {
	done := b.calls.DoChan(key, func() (result any, err error) {
		err = b.run(func(ctx context.Context) (err error) {
			result, err = work(ctx)
			return err
		})
		return result, err
	})
	select {
	case outcome := <-done:
		value, _ = outcome.Val.(T)
		return value, outcome.Err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}
