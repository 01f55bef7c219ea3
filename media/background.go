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
	// running is read-locked by all work, so that [Library.Close] can wait for it.
	running sync.RWMutex
}

// runShared runs work once for all concurrent callers with the same key. The work continues if ctx ends.
// A panic, as a malformed file may cause, becomes an error.
func runShared[T any](ctx context.Context, b *background, key string, work func(context.Context) (T, error)) (value T, err error) {
	done := b.calls.DoChan(key, func() (result any, err error) {
		if !b.running.TryRLock() {
			return nil, context.Canceled
		}
		defer b.running.RUnlock()
		if err := b.ctx.Err(); err != nil {
			return nil, err
		}
		defer func() {
			if failure := recover(); failure != nil {
				err = fmt.Errorf("work on the file crashed: %v", failure)
			}
		}()
		return work(b.ctx)
	})
	select {
	case outcome := <-done:
		value, _ = outcome.Val.(T)
		return value, outcome.Err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

// Close interrupts the downloads and readings that are running, and waits for them.
func (l *Library) Close() {
	l.background.stop()
	l.background.running.Lock()
	defer l.background.running.Unlock()
}
