package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"wamcp/domain"
	"wamcp/domain/profile"
)

const (
	// MaxRunning is how many jobs one process runs at a time.
	MaxRunning = 8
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
	dir   string
	log   *slog.Logger
	kinds map[Kind]Work

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	count   atomic.Int32
	hasRun  atomic.Bool
}

// NewRunner returns a Runner that keeps its records in dir.
func NewRunner(dir string, log *slog.Logger) *Runner {
	r := &Runner{dir: dir, log: log, kinds: map[Kind]Work{}}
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

// HasRun reports whether any job has run in this process.
func (r *Runner) HasRun() bool { return r.hasRun.Load() }

// Start records a job and runs it in the background.
func (r *Runner) Start(kind Kind, request any) (domain.JobID, error) {
	if r.count.Load() >= MaxRunning {
		return "", domain.Errorf(domain.RateLimited, "%d jobs are running already", MaxRunning).WithHint("Wait for one with whatsapp_jobs, or cancel one.")
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	job := Job{Version: recordVersion, ID: domain.NewID[domain.JobID](), Kind: kind, Status: Running, CreatedAt: time.Now(), Request: encoded}
	lock := profile.NewLock(r.path(job.ID, lockFile))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	return job.ID, r.launch(job, lock)
}

// Get returns a job, and resumes it here if its process has ended.
func (r *Runner) Get(id domain.JobID) (Job, error) {
	job, err := r.Peek(id)
	if err != nil || job.Status != Running || r.kinds[job.Kind] == nil {
		return job, err
	}
	lock := profile.NewLock(r.path(id, lockFile))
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
	for deadline := time.Now().Add(patience); ; {
		job, err := r.Get(id)
		if err != nil || job.Status != Running || !time.Now().Before(deadline) {
			return job, err
		}
		watch(job)
		select {
		case <-time.After(poll):
		case <-ctx.Done():
			return job, ctx.Err()
		}
	}
}

// Cancel asks a job to stop, in whichever process it runs. It does nothing to one that has ended.
func (r *Runner) Cancel(id domain.JobID) error {
	if job, err := r.Peek(id); err != nil || job.Status != Running {
		return err
	}
	return os.WriteFile(r.path(id, cancelFile), nil, 0o600)
}

// launch takes over the job's lock.
func (r *Runner) launch(job Job, lock *flock.Flock) error {
	job.Attempts++
	if err := r.save(&job); err != nil {
		return errors.Join(err, lock.Close())
	}
	r.count.Add(1)
	r.hasRun.Store(true)
	r.running.Go(func() {
		defer r.count.Add(-1)
		if ended := r.run(&job); !ended {
			job.Attempts-- // an orderly stop is no sign of a harmful job
			r.record(&job)
			lock.Close()
			return
		}
		r.record(&job)
		r.release(job.ID, lock)
	})
	return nil
}

func (r *Runner) record(job *Job) {
	if err := r.save(job); err != nil {
		r.log.Error("a job's record was not written", "job", job.ID, "error", err)
	}
}

func (r *Runner) release(id domain.JobID, lock *flock.Flock) {
	lock.Close()
	os.Remove(r.path(id, lockFile))
	os.Remove(r.path(id, cancelFile))
}

// run does the work and fills in its outcome, unless this process is stopping.
func (r *Runner) run(job *Job) (ended bool) {
	ctx, cancel := context.WithCancelCause(r.ctx)
	defer cancel(nil)
	go r.watchForCancel(ctx, job.ID, cancel)

	result, err := r.attempt(ctx, job)
	if err == nil {
		job.Result, err = json.Marshal(result)
	}
	switch {
	case errors.Is(context.Cause(ctx), ErrCancelled):
		job.Status = Cancelled
	case err == nil:
		job.Status = Done
	case r.ctx.Err() != nil:
		return false
	default:
		job.Status, job.Error = Failed, domain.AsError(err)
	}
	job.Progress = nil
	return true
}

func (r *Runner) attempt(ctx context.Context, job *Job) (result any, err error) {
	if job.Attempts > maxAttempts {
		return nil, fmt.Errorf("the process ended %d times while running this job", maxAttempts)
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the job crashed: %v", failure)
		}
	}()
	var reported time.Time
	return r.kinds[job.Kind](ctx, job.Request, func(progress Progress) {
		if job.Progress == nil || job.Progress.Stage != progress.Stage || time.Since(reported) > progressEvery {
			job.Progress, reported = &progress, time.Now()
			r.record(job)
		}
	})
}

func (r *Runner) watchForCancel(ctx context.Context, id domain.JobID, cancel context.CancelCauseFunc) {
	for ctx.Err() == nil {
		if _, err := os.Stat(r.path(id, cancelFile)); err == nil {
			cancel(ErrCancelled)
		}
		time.Sleep(5 * poll)
	}
}
