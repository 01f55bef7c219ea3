package jobs

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"wamcp/domain"
	"wamcp/domain/store/records"
)

var format = records.Format{Name: "that job", Version: 1}

// Beside its record a job has a lock, which is held while it runs and exists until it ends, and may have a mark that asks it to stop.
const cancelSuffix = ".cancel"

func errNoJob(id domain.JobID) error {
	return domain.Errorf(domain.NotFound, "no job has the ID %s", id).WithRemedy(domain.ListJobs)
}

// check refuses a record that is missing or incomplete. err is the outcome of reading it.
func (r *Runner) check(id domain.JobID, job *Job, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errNoJob(id)
	}
	isWhole := job.ID == id && job.Kind != "" && job.Request != nil &&
		slices.Contains([]Status{Running, Done, Failed, Cancelled, Scheduled, Removed}, job.Status) &&
		(job.Status != Scheduled || job.Schedule != nil)
	if err != nil || isWhole {
		return err
	}
	return domain.Errorf(domain.Internal, "the record of job %s is incomplete", id).
		WithHint("Make the call that started it again. The record, %s, can be deleted.", r.store.Path(id, records.Suffix))
}

func (r *Runner) read(id domain.JobID) (Job, error) {
	job, err := r.store.Get(id)
	if err != nil {
		return Job{}, err
	}
	return *job, nil
}

func (r *Runner) save(job *Job) error { return r.store.Put(job.ID, job) }

// List returns every job that can be read, newest first and whatever the policy says.
func (r *Runner) List() (all []Job, err error) {
	entries, err := r.store.Entries()
	for _, entry := range entries {
		if job, err := r.read(domain.JobID(entry.ID)); err == nil {
			all = append(all, job)
		}
	}
	return all, err
}

// Unfinished returns the jobs that are running, interrupted or scheduled, without reading the others.
func (r *Runner) Unfinished() (open []Job, err error) {
	ids, err := r.store.IDs(records.LockSuffix)
	for _, id := range ids {
		if job, err := r.read(id); err == nil && (job.Status == Running || job.Status == Scheduled) {
			open = append(open, job)
		}
	}
	return open, err
}

// MarkUnfinished gives each running or scheduled job the file by which [Runner.Unfinished] finds it. A copy of the profile may lack those.
func (r *Runner) MarkUnfinished() error {
	all, err := r.List()
	for _, job := range all {
		if job.Status != Running && job.Status != Scheduled {
			continue
		}
		mark, failure := os.OpenFile(r.store.Path(job.ID, records.LockSuffix), os.O_CREATE|os.O_RDONLY, 0o600)
		if failure == nil {
			failure = mark.Close()
		}
		err = errors.Join(err, failure)
	}
	return err
}

// Export is the export that a job makes, which its request names as export_id. It is empty if there is none.
func (j Job) Export() domain.ExportID {
	var request struct {
		ExportID domain.ExportID `json:"export_id"`
	}
	if j.Schedule != nil || json.Unmarshal(j.Request, &request) != nil || !domain.IsID(request.ExportID) {
		return ""
	}
	return request.ExportID
}

// Making returns the job that makes an export, without reading the others. Its ID is empty if there is none that can be read.
func (r *Runner) Making(export domain.ExportID) (Job, error) {
	entries, err := r.store.Entries()
	// Oldest first, since a repetition that failed to start keeps the request of its original.
	for _, entry := range slices.Backward(entries) {
		if export == "" || entry.Alias != string(export) {
			continue
		}
		if job, err := r.read(domain.JobID(entry.ID)); err == nil {
			return job, nil
		}
	}
	return Job{}, err
}

// RemoveResult erases the outcome of a job that has ended. Its request stays, so that it can be repeated.
func (r *Runner) RemoveResult(id domain.JobID) error { return r.removeResult(id, false) }

// EditRequest rewrites the request of a job that has ended.
func (q *Queue[Request, Result, Report]) EditRequest(id domain.JobID, edit func(*Request)) error {
	job, err := q.runner.read(id)
	if err != nil {
		return err
	}
	typed, err := q.definition.decode(job)
	if err != nil {
		return err
	}
	edit(&typed.Request)
	if job.Request, err = json.Marshal(typed.Request); err != nil {
		return err
	}
	return q.runner.save(&job)
}

// DeleteResult is [Runner.RemoveResult] at the owner's own request.
func (r *Runner) DeleteResult(id domain.JobID) error { return r.removeResult(id, true) }

func (r *Runner) removeResult(id domain.JobID, byOwner bool) error {
	job, err := r.read(id)
	if err != nil {
		return err
	}
	job.Deleted = job.Deleted || byOwner
	job.Status, job.Result, job.Error = Removed, nil, nil
	return r.save(&job)
}
