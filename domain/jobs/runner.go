package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
)

const (
	// MaxRunning is how many jobs one process runs at a time. Others are queued.
	MaxRunning = 4
	// MaxUnfinished is how many jobs a profile may have running or queued, and how many scheduled.
	MaxUnfinished = 20
	// maxAttempts keeps a job that kills its process from doing so for ever.
	maxAttempts   = 3
	poll          = 10 * time.Millisecond
	progressEvery = 500 * time.Millisecond
)

// ErrCancelled is the cause of a job's context when somebody has asked for the job to stop.
var ErrCancelled = errors.New("the job was cancelled")

// Work does a job, and may be run again from the start after an interruption.
// Once cancelled, it may still return a result for what it has.
type Work func(ctx context.Context, request json.RawMessage, report func(Progress)) (result any, err error)

// Runner runs jobs. It is safe for concurrent use.
type Runner struct {
	// Paused, if set, reports whether jobs on record must be left as they are: none is resumed, and no schedule runs.
	Paused func() bool

	dir      string
	log      *slog.Logger
	kinds    map[Kind]Work
	renewals map[Kind]Renew

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	slots   chan struct{}
	hasRun  atomic.Bool
	catalog profile.Catalog
}

// NewRunner returns a Runner that keeps its records in dir.
func NewRunner(dir string, log *slog.Logger) *Runner {
	r := &Runner{dir: dir, log: log, kinds: map[Kind]Work{}, renewals: map[Kind]Renew{}, slots: make(chan struct{}, MaxRunning)}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r
}

// Handle names the work of a kind. Call it before any job starts.
func (r *Runner) Handle(kind Kind, work Work) { r.kinds[kind] = work }

// Close interrupts this process's jobs, which stay on record as running.
func (r *Runner) Close() {
	r.stop()
	r.running.Wait()
}

func (r *Runner) isPaused() bool { return r.Paused != nil && r.Paused() }

// HasRun reports whether any job has run in this process.
func (r *Runner) HasRun() bool { return r.hasRun.Load() }

// Start records a job and runs it in the background.
func (r *Runner) Start(kind Kind, request any) (domain.JobID, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	job := newJob(domain.NewID[domain.JobID](), kind, encoded)
	return job.ID, r.admit(job)
}

// admit records a new job if there is room for it, and runs it unless it is a schedule.
func (r *Runner) admit(job Job) error {
	return locks.Hold(r.ctx, filepath.Join(r.dir, doorLock), func() error {
		open, err := r.Unfinished()
		if err != nil {
			return err
		}
		if len(slices.DeleteFunc(open, func(other Job) bool { return other.Status != job.Status })) >= MaxUnfinished {
			return domain.Errorf(domain.RateLimited, "%d jobs are %s already", MaxUnfinished, job.Status).
				WithHint("List them with whatsapp_jobs, and wait for one or cancel one.")
		}
		lock := locks.New(r.path(job.ID, lockFile))
		if err := lock.Lock(); err != nil {
			return err
		}
		if job.Status == Scheduled {
			return errors.Join(r.save(&job), lock.Close())
		}
		return r.launch(job, lock)
	})
}

// Get returns a job, and resumes it here if its process has ended.
func (r *Runner) Get(id domain.JobID) (Job, error) {
	job, err := r.Peek(id)
	if err != nil || job.Status != Running || r.kinds[job.Kind] == nil || r.isPaused() {
		return job, err
	}
	lock := locks.New(r.path(id, lockFile))
	if abandoned, err := lock.TryLock(); !abandoned {
		return job, err
	}
	// It may have finished just before the lock was taken.
	if job, err = r.Peek(id); err != nil || job.Status != Running {
		r.release(id, lock)
		return job, err
	}
	return job, r.launch(job, lock)
}

// Wait returns a job once it has ended, or as it is after patience. watch sees it meanwhile.
func (r *Runner) Wait(ctx context.Context, id domain.JobID, patience time.Duration, watch func(Job)) (Job, error) {
	for began := time.Now(); ; {
		job, err := r.Get(id)
		waited := time.Since(began)
		if err != nil || job.Status != Running || waited >= patience {
			return job, err
		}
		watch(job)
		select {
		case <-time.After(min(poll+waited/10, 5*poll)): // looking takes time from the job
		case <-ctx.Done():
			return job, ctx.Err()
		}
	}
}

// Cancel asks a job to stop, in whichever process it runs. It does nothing to one that has ended.
func (r *Runner) Cancel(id domain.JobID) error {
	switch job, err := r.Peek(id); {
	case err == nil && job.Status == Scheduled:
		return r.amend(id, func(job *Job) error {
			job.Status = Cancelled
			return nil
		})
	case err != nil || job.Status != Running:
		return err
	}
	return os.WriteFile(r.path(id, cancelFile), nil, 0o600)
}
