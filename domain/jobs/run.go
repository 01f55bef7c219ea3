package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"wamcp/domain"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/records"
)

// launch runs a job in the background, and takes over its lock, which the caller holds.
func (r *Runner) launch(job Job, lock *flock.Flock) error {
	job.Attempts++
	if err := r.save(&job); err != nil {
		return errors.Join(err, lock.Close())
	}
	r.hasRun.Store(true)
	r.running.Go(func() {
		r.run(&job)
		r.kinds[job.Kind].forget(job)
		r.saveOrLog(&job)
		if job.Status == Running {
			lock.Close() // its file stays, so that the job is found and resumed
		} else {
			r.release(job.ID, lock)
		}
	})
	return nil
}

func (r *Runner) saveOrLog(job *Job) {
	if err := r.save(job); err != nil {
		r.Log.Error("a job's record was not written", "job", job.ID, "error", err)
	}
}

func (r *Runner) release(id domain.JobID, lock *flock.Flock) {
	lock.Close()
	os.Remove(r.store.Path(id, records.LockSuffix))
	os.Remove(r.store.Path(id, cancelSuffix))
}

// run does the work and fills in its outcome, unless this process is stopping.
func (r *Runner) run(job *Job) {
	ctx, cancel := context.WithCancelCause(r.ctx)
	defer cancel(nil)
	checkMark := func() {
		if r.isCancelled(job.ID) {
			cancel(ErrCancelled)
		}
	}
	checkMark() // before any work, since the job may have been cancelled while it was interrupted
	go func() {
		for ; ctx.Err() == nil; time.Sleep(5 * poll) {
			checkMark()
		}
	}()

	result, err := r.attempt(ctx, job)
	job.Result = result
	switch {
	case errors.Is(context.Cause(ctx), ErrCancelled):
		job.Status = Cancelled
	case err == nil:
		job.Status = Done
	case r.ctx.Err() != nil:
		job.Attempts-- // an orderly stop is no sign of a harmful job
		return
	default:
		job.Status, job.Error = Failed, domain.AsError(err)
	}
	job.Progress = nil
}

func (r *Runner) attempt(ctx context.Context, job *Job) (result json.RawMessage, err error) {
	if job.Attempts > maxAttempts {
		return nil, fmt.Errorf("the process ended %d times while running this job", maxAttempts)
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the job crashed: %v", failure)
		}
	}()
	report := r.reporter(job)
	if r.kinds[job.Kind].runsOneAtATime() {
		turn := locks.New(filepath.Join(r.Folder, string(job.Kind)+".lock"))
		defer turn.Close()
		if err := awaitTurn(ctx, turn, report); err != nil {
			return nil, err
		}
	}
	select {
	case r.slots <- struct{}{}:
	default:
		report(Progress{Stage: StageQueued})
		select {
		case r.slots <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer func() { <-r.slots }()
	return r.kinds[job.Kind].work(ctx, *job, report)
}

func awaitTurn(ctx context.Context, turn *flock.Flock, report func(Progress)) error {
	if free, err := turn.TryLock(); free || err != nil {
		return err
	}
	report(Progress{Stage: StageQueued})
	_, err := turn.TryLockContext(ctx, 10*poll)
	return err
}

// reporter records each new stage at once, and other progress now and then. Any goroutine may use it.
func (r *Runner) reporter(job *Job) func(Progress) {
	var mu sync.Mutex
	var reported time.Time
	return func(progress Progress) {
		mu.Lock()
		defer mu.Unlock()
		if job.Progress == nil || job.Progress.Stage != progress.Stage || time.Since(reported) > progressEvery {
			job.Progress = &progress
			reported = time.Now()
			r.saveOrLog(job)
		}
	}
}
