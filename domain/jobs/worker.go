package jobs

import (
	"path/filepath"
	"time"

	"wamcp/domain/store/locks"
)

const (
	// workerLock is shared by all workers. doorLock is held to count jobs, or to ask for workers.
	workerLock = "workers.lock"
	doorLock   = "door.lock"

	roundEvery = time.Second
)

// StartWorker has this process, until Close, resume interrupted jobs and start scheduled ones.
// Any number of processes may do so at once.
func (r *Runner) StartWorker(now func() time.Time) {
	presence := locks.New(filepath.Join(r.dir, workerLock))
	// While jobs are paused, not even the lock's file is made.
	attend := func() bool {
		if presence.RLocked() || r.isPaused() {
			return true
		}
		err := presence.RLock()
		if err != nil {
			r.log.Error("this process will not run jobs by itself", "error", err)
		}
		return err == nil
	}
	if !attend() {
		return
	}
	r.running.Go(func() {
		defer presence.Close()
		for attend() {
			r.round(now())
			select {
			case <-time.After(roundEvery):
			case <-r.ctx.Done():
				return
			}
		}
	})
}

func (r *Runner) round(now time.Time) {
	if r.isPaused() {
		return
	}
	open, err := r.Unfinished()
	if err != nil {
		r.log.Error("the jobs could not be listed", "error", err)
	}
	for _, job := range open {
		if job.Status == Scheduled {
			err = r.startIfDue(job, now)
		} else {
			_, err = r.Get(job.ID)
		}
		if err != nil && r.ctx.Err() == nil {
			r.log.Error("a job could not be started", "job", job.ID, "error", err)
		}
	}
}

// HasWorker reports whether any living process is a worker.
func (r *Runner) HasWorker() (present bool, err error) {
	if r.isPaused() {
		return false, nil
	}
	err = locks.Hold(r.ctx, filepath.Join(r.dir, doorLock), func() error {
		probe := locks.New(filepath.Join(r.dir, workerLock))
		defer probe.Close()
		free, err := probe.TryLock()
		present = !free
		return err
	})
	return present, err
}
