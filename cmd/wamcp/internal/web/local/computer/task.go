package computer

import (
	"context"
	"strconv"
	"sync"

	"wamcp/cmd/wamcp/internal/web/local"
)

// task is long work of which one runs at a time, and that outlasts the tab that started it. T is what the screen shows of it.
type task[T any] struct {
	mu     sync.Mutex
	latest run[T]
	cancel context.CancelFunc
}

// run is a task's latest work.
type run[T any] struct {
	// Number counts the runs. A form carries the one that it saw, so that an older tab neither starts nor cancels another.
	Number                  int
	IsRunning, WasCancelled bool
	Err                     error
	State                   T
}

func (t *task[T]) current() run[T] {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.latest
}

// isSeenBy reports whether a form was made for this run.
func (w run[T]) isSeenBy(r *local.Request) bool {
	return r.PostFormValue("run") == strconv.Itoa(w.Number)
}

// start begins work, unless some is under way or the form is stale.
func (t *task[T]) start(site *local.Site, r *local.Request, state T, work func(context.Context) error) (hasStarted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.latest.IsRunning || !t.latest.isSeenBy(r) {
		return false
	}
	ctx, cancel := context.WithCancel(context.Background())
	t.latest, t.cancel = run[T]{Number: t.latest.Number + 1, IsRunning: true, State: state}, cancel
	site.Go(func(open context.Context) {
		defer cancel()
		defer context.AfterFunc(open, cancel)()
		err := work(ctx)
		t.mu.Lock()
		defer t.mu.Unlock()
		t.latest.IsRunning = false
		t.latest.WasCancelled = err != nil && ctx.Err() != nil
		if !t.latest.WasCancelled {
			t.latest.Err = err
		}
	})
	return true
}

// replace shows another state in place of the run that a form saw, and reports whether that had ended.
func (t *task[T]) replace(r *local.Request, state T) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.latest.IsRunning || !t.latest.isSeenBy(r) {
		return false
	}
	t.latest = run[T]{Number: t.latest.Number + 1, State: state}
	return true
}

// update is how work changes what the screen shows.
func (t *task[T]) update(change func(*T)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.latest.State)
}

// stop cancels the work that a form saw, and reports whether that was still under way.
func (t *task[T]) stop(r *local.Request) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.latest.IsRunning || !t.latest.isSeenBy(r) {
		return false
	}
	t.cancel()
	return true
}

// outcome leads back to a part of the screen, which tells the rest.
func outcome(r *local.Request, wasDone bool, anchor string) (local.Done, error) {
	if !wasDone {
		return stale(r), nil
	}
	return local.Done{Next: "computer#" + anchor}, nil
}
