// Package jobs runs long work in the background and keeps a record of it that every process can
// read. A job runs in the process that started it; if that ends, a worker or whoever next asks resumes it.
package jobs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/store/profile"
)

const recordVersion = 1

// Status is the state of a job.
type Status string

// The states of a job.
const (
	Running   Status = "running"
	Done      Status = "done"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	// Scheduled is the state of a job that does no work itself, and starts others when they are due.
	Scheduled Status = "scheduled"
)

// Kind names a kind of work.
type Kind string

// StageQueued is the stage of a job that waits for others to end.
const StageQueued = "queued"

// Progress is how far a running job has got.
type Progress struct {
	Stage    string `json:"stage"`
	Messages int    `json:"messages"`
	// Total is the number of messages that the stage will deal with, if that is known.
	Total int `json:"total,omitempty"`
	// Reached is how far back the messages go.
	Reached time.Time `json:"reached,omitzero"`
}

func (p Progress) String() string {
	text := strings.ReplaceAll(p.Stage, "_", " ")
	switch {
	case p.Total > 0:
		text += fmt.Sprintf(": %d of %d messages", p.Messages, p.Total)
	case p.Stage != StageQueued:
		text += fmt.Sprintf(": %d messages", p.Messages)
	}
	if !p.Reached.IsZero() {
		text += ", back to " + p.Reached.Format(time.DateOnly)
	}
	return text
}

// Job is a job's record.
type Job struct {
	Version   int             `json:"version"`
	ID        domain.JobID    `json:"id"`
	Kind      Kind            `json:"kind"`
	Status    Status          `json:"status"`
	CreatedAt time.Time       `json:"created_at"`
	Attempts  int             `json:"attempts"`
	Request   json.RawMessage `json:"request"`
	Progress  *Progress       `json:"progress,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *domain.Error   `json:"error,omitempty"`
	Schedule  *Schedule       `json:"schedule,omitempty"`
}

func newJob(id domain.JobID, kind Kind, request json.RawMessage) Job {
	return Job{Version: recordVersion, ID: id, Kind: kind, Status: Running, CreatedAt: time.Now(), Request: request}
}

// The files of a job: its record, the lock that is held while it runs and exists until it ends,
// and the mark that asks it to stop.
const (
	recordFile = ".json"
	lockFile   = ".lock"
	cancelFile = ".cancel"
)

func (r *Runner) path(id domain.JobID, file string) string {
	return filepath.Join(r.dir, string(id)+file)
}

// Peek reads a job's record, and leaves an interrupted job as it is.
func (r *Runner) Peek(id domain.JobID) (job Job, err error) {
	if err := domain.CheckID(id); err != nil {
		return job, err
	}
	switch err := files.ReadJSON(r.path(id, recordFile), &job); {
	case errors.Is(err, fs.ErrNotExist):
		return job, domain.Errorf(domain.NotFound, "no job has the ID %s", id).WithHint("List jobs with whatsapp_jobs.")
	case err != nil:
		return job, err
	case job.Version > recordVersion:
		return job, domain.NewerFormat("that job", job.Version, recordVersion)
	case !job.isWhole(id):
		return job, domain.Errorf(domain.Internal, "the record of job %s is incomplete", id).
			WithHint("Make the call that started it again. The record, %s, can be deleted.", r.path(id, recordFile))
	}
	return job, nil
}

// isWhole reports whether a record that was read under an ID has all that a job needs.
func (j Job) isWhole(id domain.JobID) bool {
	return j.ID == id && j.Kind != "" && j.Request != nil &&
		slices.Contains([]Status{Running, Done, Failed, Cancelled, Scheduled, Removed}, j.Status) &&
		(j.Status != Scheduled || j.Schedule != nil)
}

func (r *Runner) save(job *Job) error { return files.WriteJSON(r.path(job.ID, recordFile), job) }

// having lists the jobs that have one of their files.
func (r *Runner) having(file string) (ids []domain.JobID, err error) {
	entries, err := os.ReadDir(r.dir)
	for _, entry := range entries {
		if name, matches := strings.CutSuffix(entry.Name(), file); matches && domain.IsID(domain.JobID(name)) {
			ids = append(ids, domain.JobID(name))
		}
	}
	return ids, err
}

// Entries lists every job, newest first, without loading them.
func (r *Runner) Entries() ([]profile.Entry, error) {
	return r.catalog.NewestFirst(r.dir, func(id string) bool { return domain.IsID(domain.JobID(id)) })
}

// Load returns the job of an entry. One whose record cannot be read has no kind, and has failed.
func (r *Runner) Load(entry profile.Entry) Job {
	id := domain.JobID(entry.ID)
	job, err := r.Peek(id)
	if err != nil {
		return Job{ID: id, Status: Failed, Error: domain.AsError(err)}
	}
	return job
}

// List returns every job, newest first.
func (r *Runner) List() (all []Job, err error) {
	entries, err := r.Entries()
	for _, entry := range entries {
		all = append(all, r.Load(entry))
	}
	return all, err
}

// Unfinished returns the jobs that are running, interrupted or scheduled, without reading the others.
func (r *Runner) Unfinished() (open []Job, err error) {
	ids, err := r.having(lockFile)
	for _, id := range ids {
		if job, err := r.Peek(id); err == nil && (job.Status == Running || job.Status == Scheduled) {
			open = append(open, job)
		}
	}
	return open, err
}
