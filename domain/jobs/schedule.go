package jobs

import (
	"encoding/json"
	"os"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/locks"
)

// Renew makes the request of a repetition that is due at some moment from the original one.
type Renew func(request json.RawMessage, due time.Time) (json.RawMessage, error)

// AllowRepeat lets jobs of a kind be repeated, which no others can be. Call it before any job starts.
func (r *Runner) AllowRepeat(kind Kind, renew Renew) { r.renewals[kind] = renew }

// Schedule is the state of a scheduled job.
type Schedule struct {
	Timetable
	// Client is who asked for it over HTTP. It is empty for a local caller.
	Client string `json:"client,omitempty"`
	// Turn counts the occurrences that have passed, and Missed those of them that no worker was there for.
	Turn   int `json:"turn"`
	Missed int `json:"missed"`
	// NextJob is chosen beforehand, so that a process that dies after starting it cannot lead to a second.
	NextJob domain.JobID `json:"next_job"`
	LastJob domain.JobID `json:"last_job,omitempty"`
}

func (r *Runner) repeatable(id domain.JobID) (Job, error) {
	job, err := r.Peek(id)
	if err == nil && r.renewals[job.Kind] == nil {
		err = domain.Errorf(domain.InvalidRequest, "a job of kind %s is not repeated", job.Kind).WithHint("Make the call that started it again.")
	}
	return job, err
}

// Repeat starts a new job like an earlier one, as of now.
func (r *Runner) Repeat(id domain.JobID, now time.Time) (domain.JobID, error) {
	job, err := r.repeatable(id)
	if err != nil {
		return "", err
	}
	request, err := r.renewals[job.Kind](job.Request, now)
	if err != nil {
		return "", err
	}
	return r.Start(job.Kind, request)
}

// Plannable returns a job that can be repeated by a timetable. It refuses if there is no worker.
func (r *Runner) Plannable(id domain.JobID) (Job, error) {
	job, err := r.repeatable(id)
	if err != nil {
		return job, err
	}
	present, err := r.HasWorker()
	if err == nil && !present {
		err = domain.Errorf(domain.InvalidRequest, "nothing was scheduled, because no process is there to run it").
			WithHint("Leave `wamcp sync` running, and ask again.")
	}
	return job, err
}

// Plan records a job that repeats an earlier one by a timetable.
func (r *Runner) Plan(id domain.JobID, when Timetable, client string) (domain.JobID, error) {
	original, err := r.Plannable(id)
	if err != nil {
		return "", err
	}
	job := newJob(domain.NewID[domain.JobID](), original.Kind, original.Request)
	job.Status, job.Schedule = Scheduled, &Schedule{Timetable: when, Client: client, NextJob: domain.NewID[domain.JobID]()}
	return job.ID, r.admit(job)
}

// amend changes a job that is still scheduled, one process at a time.
func (r *Runner) amend(id domain.JobID, change func(*Job) error) error {
	var job Job
	err := locks.Hold(r.ctx, r.path(id, lockFile), func() (err error) {
		if job, err = r.Peek(id); err != nil || job.Status != Scheduled {
			return err
		}
		if err := change(&job); err != nil {
			return err
		}
		return r.save(&job)
	})
	if err == nil && job.Status != Scheduled {
		os.Remove(r.path(id, lockFile))
	}
	return err
}

// startIfDue starts the latest occurrence that has come, once the one before has ended.
func (r *Runner) startIfDue(seen Job, now time.Time) error {
	if r.renewals[seen.Kind] == nil || seen.Schedule.At(seen.Schedule.Turn).After(now) {
		return nil
	}
	if last, err := r.Peek(seen.Schedule.LastJob); err == nil && last.Status == Running {
		return nil
	}
	return r.amend(seen.ID, func(job *Job) error {
		s := job.Schedule
		if s.Turn != seen.Schedule.Turn {
			return nil // another worker came first
		}
		for s.Every != Once && !s.At(s.Turn+1).After(now) {
			s.Turn, s.Missed = s.Turn+1, s.Missed+1
		}
		if err := r.startOccurrence(*job); err != nil {
			return err
		}
		s.Turn, s.LastJob, s.NextJob = s.Turn+1, s.NextJob, domain.NewID[domain.JobID]()
		if s.Every == Once {
			job.Status = Done
		}
		return nil
	})
}

func (r *Runner) startOccurrence(plan Job) error {
	s := plan.Schedule
	if _, err := r.Peek(s.NextJob); !domain.HasCode(err, domain.NotFound) {
		return err
	}
	request, err := r.renewals[plan.Kind](plan.Request, s.At(s.Turn))
	if err == nil {
		return r.admit(newJob(s.NextJob, plan.Kind, request))
	}
	failed := newJob(s.NextJob, plan.Kind, plan.Request)
	failed.Status, failed.Error = Failed, domain.AsError(err)
	return r.save(&failed)
}
