package jobs

import (
	"context"
	"path/filepath"
	"time"

	"wamcp/domain/store/locks"
	"wamcp/domain/waits"
)

const (
	// workerLock is held shared by every worker, so that others can tell whether there is one.
	workerLock = "workers.lock"
	roundEvery = time.Second
)

// Work makes this process a worker until ctx ends: it resumes interrupted jobs and starts scheduled ones.
// Any number of processes may do so at once.
func (r *Runner) Work(ctx context.Context) {
	presence := locks.New(filepath.Join(r.Folder, workerLock))
	defer presence.Close()
	for {
		if !r.Paused() { // while jobs are paused, not even the lock's file is made
			if _, err := presence.TryRLockContext(ctx, poll); err != nil {
				r.logUnlessStopping(ctx, "this process will not run jobs by itself", err)
				return
			}
			r.round(ctx, time.Now())
		}
		if !waits.Sleep(ctx, roundEvery) {
			return
		}
	}
}

func (r *Runner) round(ctx context.Context, now time.Time) {
	open, err := r.Unfinished()
	r.logUnlessStopping(ctx, "the jobs could not be listed", err)
	for _, job := range open {
		if job.Status == Scheduled {
			err = r.startIfDue(ctx, job, now)
		} else {
			_, err = r.resume(job.ID)
		}
		r.logUnlessStopping(ctx, "a job could not be started", err, "job", job.ID)
	}
}

func (r *Runner) logUnlessStopping(ctx context.Context, message string, err error, args ...any) {
	if err != nil && ctx.Err() == nil {
		r.Log.Error(message, append(args, "error", err)...)
	}
}

// HasWorker reports whether any living process is a worker.
func (r *Runner) HasWorker(ctx context.Context) (present bool, err error) {
	if r.Paused() {
		return false, nil
	}
	// Without the admission lock, two callers would take each other's probe for a worker.
	err = locks.Hold(ctx, filepath.Join(r.Folder, admissionLock), func() error {
		probe := locks.New(filepath.Join(r.Folder, workerLock))
		defer probe.Close()
		free, err := probe.TryLock()
		present = !free
		return err
	})
	return present, err
}
