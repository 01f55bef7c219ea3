package connection

import (
	"context"
	"time"
)

// sleep waits for d or the end of ctx, and reports whether ctx goes on.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// waitFor waits for event or the end of ctx, and reports whether event came.
func waitFor(ctx context.Context, event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-ctx.Done():
		return false
	}
}

// wake has a worker look for work again, without waiting for it. The channel holds one signal.
func wake(worker chan<- struct{}) {
	select {
	case worker <- struct{}{}:
	default:
	}
}

// pauseAfter is first after one failure, and twice as long after each further one, up to longest.
func pauseAfter(failures int, first, longest time.Duration) time.Duration {
	const mostDoublings = 20 // far from overflow
	return min(first<<min(max(failures-1, 0), mostDoublings), longest)
}
