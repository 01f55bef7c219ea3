package media

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/singleflight"
)

// background runs work that outlives the call that asked for it, and ends with the library.
type background struct {
	ctx     context.Context
	stop    context.CancelFunc
	flights singleflight.Group
	// busy is held for reading by all work, so that close can wait for it.
	busy sync.RWMutex
}

func newBackground() *background {
	b := &background{}
	b.ctx, b.stop = context.WithCancel(context.Background())
	return b
}

func (b *background) close() {
	b.stop()
	b.busy.Lock()
	defer b.busy.Unlock()
}

// during runs work unless b has closed. A panic over a strange file becomes an error.
func (b *background) during(work func(context.Context) error) (err error) {
	if !b.busy.TryRLock() {
		return context.Canceled
	}
	defer b.busy.RUnlock()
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

// share runs work once for all who ask with the same key meanwhile. It goes on when ctx ends.
func share[T any](ctx context.Context, b *background, key string, work func(context.Context) (T, error)) (value T, err error) {
	done := b.flights.DoChan(key, func() (result any, err error) {
		err = b.during(func(ctx context.Context) (err error) {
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
