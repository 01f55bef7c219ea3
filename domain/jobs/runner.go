package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/records"
)

const (
	// maxRunning is how many jobs one process runs at a time. Others are queued.
	maxRunning = 4
	// maxUnfinished is how many jobs a profile may have running or queued, and how many scheduled.
	maxUnfinished = 20
	// maxAttempts keeps a job that kills its process from doing so for ever.
	maxAttempts   = 3
	poll          = 10 * time.Millisecond
	progressEvery = 500 * time.Millisecond

	// admissionLock is held to count the unfinished jobs, and to look for a worker.
	admissionLock = "door.lock"
	// joinLock is held from looking for a job to join until one has been submitted in its place.
	joinLock = "join.lock"
)

// The remedies for too many unfinished jobs, and for a schedule that no process would run.
const (
	MakeRoom    domain.RemedyKind = "make_room_for_job"
	StartWorker domain.RemedyKind = "start_worker"
)

// ErrCancelled is the cause of a job's context when somebody has asked for the job to stop.
var ErrCancelled = errors.New("the job was cancelled")

// Config is what a Runner uses.
type Config struct {
	// Folder holds the records.
	Folder   string
	Policies *policy.Source
	// Paused reports whether the records must be left as they are: no job is resumed, and no schedule runs.
	Paused func() bool
	Log    *slog.Logger
}

// Runner runs jobs. It is safe for concurrent use.
type Runner struct {
	Config
	store records.Dir[domain.JobID, Job]
	kinds map[Kind]handler

	// ctx is the parent of every job's context. Close ends it.
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	slots   chan struct{}
	hasRun  atomic.Bool
}

// NewRunner returns a Runner with no kinds: see [Register].
func NewRunner(config Config) *Runner {
	r := &Runner{Config: config, kinds: map[Kind]handler{}, slots: make(chan struct{}, maxRunning)}
	r.store = records.Dir[domain.JobID, Job]{
		Format: format, Folder: config.Folder, Check: r.check, ReadOnly: config.Paused,
		Alias: func(job *Job) string { return string(job.Export()) },
	}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r
}

// Close interrupts this process's jobs, which stay on record as running.
func (r *Runner) Close() {
	r.stop()
	r.running.Wait()
}

// HasRun reports whether any job has run in this process.
func (r *Runner) HasRun() bool { return r.hasRun.Load() }

func (r *Runner) start(ctx context.Context, kind Kind, request json.RawMessage) (domain.JobID, error) {
	job := newJob(domain.NewID[domain.JobID](), kind, request)
	return job.ID, r.admit(ctx, job)
}

// admit records a new job if there is room for it, and runs it unless it is a schedule.
func (r *Runner) admit(ctx context.Context, job Job) error {
	return locks.Hold(ctx, filepath.Join(r.Folder, admissionLock), func() error {
		open, err := r.Unfinished()
		if err != nil {
			return err
		}
		open = slices.DeleteFunc(open, func(other Job) bool { return other.Status != job.Status })
		if len(open) >= maxUnfinished {
			return domain.Errorf(domain.RateLimited, "%d jobs are %s already", maxUnfinished, job.Status).WithRemedy(MakeRoom)
		}
		lock := locks.New(r.store.Path(job.ID, records.LockSuffix))
		if err := lock.Lock(); err != nil {
			return err
		}
		if job.Status == Scheduled {
			return errors.Join(r.save(&job), lock.Close())
		}
		return r.launch(job, lock)
	})
}

// resume returns a job, and runs it here if its process has ended.
func (r *Runner) resume(id domain.JobID) (Job, error) {
	job, err := r.read(id)
	if err != nil || job.Status != Running || r.kinds[job.Kind] == nil || r.Paused() {
		return job, err
	}
	lock := locks.New(r.store.Path(id, records.LockSuffix))
	if abandoned, err := lock.TryLock(); !abandoned {
		return job, err
	}
	// It may have finished just before the lock was taken.
	job, err = r.read(id)
	if err != nil || job.Status != Running {
		r.release(id, lock)
		return job, err
	}
	return job, r.launch(job, lock)
}

// IsInterrupted reports whether a job is on record as running, and no process runs it. It resumes nothing.
func (r *Runner) IsInterrupted(id domain.JobID) bool {
	// The probe must not make the file, whose presence says that the job is unfinished.
	probe := flock.New(r.store.Path(id, records.LockSuffix), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	if free, err := probe.TryRLock(); !free && !errors.Is(err, fs.ErrNotExist) { // a copy of the profile may lack the file
		return false
	}
	job, err := r.read(id)
	return err == nil && job.Status == Running
}

// Cancel asks a job to stop, in whichever process it runs. It does nothing to one that has ended.
func (r *Runner) Cancel(ctx context.Context, id domain.JobID) error {
	job, err := r.authorized(ctx, id)
	switch {
	case err != nil:
		return err
	case job.Status == Scheduled:
		return r.cancelSchedule(ctx, id)
	case job.Status == Running:
		return os.WriteFile(r.store.Path(id, cancelSuffix), nil, 0o600)
	}
	return nil
}

// isCancelled reports whether a job has been asked to stop.
func (r *Runner) isCancelled(id domain.JobID) bool {
	_, err := os.Stat(r.store.Path(id, cancelSuffix))
	return err == nil
}
