// Package waits has the ways in which goroutines wait and wake one another.
package waits

import (
	"context"
	"time"
)

// Sleep waits for d or the end of ctx, and reports whether ctx is still live.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// For waits for event or the end of ctx, and reports whether event came.
func For(ctx context.Context, event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-ctx.Done():
		return false
	}
}

// Put waits until a channel takes value, or fails when ctx ends.
func Put[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Offer puts value in a channel if it has room, and reports whether it had. It never blocks.
func Offer[T any](to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	default:
		return false
	}
}

// Wake leaves a signal in a channel with room for one, unless one is there.
func Wake(worker chan<- struct{}) { Offer(worker, struct{}{}) }

// Backoff is first after one failure, and twice as long after each further one, up to longest.
func Backoff(failures int, first, longest time.Duration) time.Duration {
	const mostDoublings = 20 // far from overflow
	return min(first<<min(max(failures-1, 0), mostDoublings), longest)
}
