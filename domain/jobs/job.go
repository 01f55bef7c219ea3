// Package jobs runs long work in the background and keeps a record of it that every process can
// read. A job runs in the process that started it; if that ends, whoever next asks resumes it.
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
	"wamcp/domain/profile"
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
)

// Kind names a kind of work.
type Kind string

// Progress is how far a running job has got.
type Progress struct {
	Stage    string `json:"stage"`
	Messages int    `json:"messages"`
	// Reached is how far back the messages go.
	Reached time.Time `json:"reached,omitzero"`
}

func (p Progress) String() string {
	text := fmt.Sprintf("%s: %d messages", strings.ReplaceAll(p.Stage, "_", " "), p.Messages)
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
}

// The files of a job: its record, the lock held while it runs, and the mark that asks it to stop.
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
	switch err := profile.ReadJSON(r.path(id, recordFile), &job); {
	case errors.Is(err, fs.ErrNotExist):
		return job, domain.Errorf(domain.NotFound, "no job has the ID %s", id).WithHint("List jobs with whatsapp_jobs.")
	case err != nil:
		return job, err
	case job.Version > recordVersion:
		return job, domain.NewerFormat("that job", job.Version, recordVersion)
	}
	return job, nil
}

func (r *Runner) save(job *Job) error { return profile.WriteJSON(r.path(job.ID, recordFile), job) }

// List returns every job, newest first. One whose record cannot be read is listed as failed.
func (r *Runner) List() ([]Job, error) {
	entries, err := os.ReadDir(r.dir)
	if err != nil {
		return nil, err
	}
	var all []Job
	for _, entry := range entries {
		name, isRecord := strings.CutSuffix(entry.Name(), recordFile)
		if id := domain.JobID(name); isRecord && domain.IsID(id) {
			job, err := r.Peek(id)
			if err != nil {
				job = Job{ID: id, Status: Failed, Error: domain.AsError(err)}
			}
			all = append(all, job)
		}
	}
	slices.SortFunc(all, func(a, b Job) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return all, nil
}
