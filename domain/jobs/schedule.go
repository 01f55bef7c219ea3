package jobs

import (
	"context"
	"errors"
	"os"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/records"
)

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

// Repeat starts a job like an earlier one or, given a date-time or an interval, schedules that for a client.
func (r *Runner) Repeat(ctx context.Context, id domain.JobID, at string, every Interval, client string) (domain.JobID, error) {
	job, err := r.repeatable(ctx, id)
	if err != nil {
		return "", err
	}
	if at == "" && every == Once {
		request, err := r.kinds[job.Kind].renew(ctx, job, time.Now())
		if err != nil {
			return "", err
		}
		return r.start(ctx, job.Kind, request)
	}
	when, err := r.timetable(ctx, at, every)
	if err != nil {
		return "", err
	}
	return r.schedule(ctx, job, when, client)
}

// repeatable reads a job that the caller may see, of a kind that is repeated.
func (r *Runner) repeatable(ctx context.Context, id domain.JobID) (Job, error) {
	job, err := r.authorized(ctx, id)
	if err != nil {
		return job, err
	}
	return job, r.kinds[job.Kind].checkRepeatable()
}

func (r *Runner) timetable(ctx context.Context, at string, every Interval) (Timetable, error) {
	rules, err := r.Policies.For(ctx)
	if err != nil {
		return Timetable{}, err
	}
	return NewTimetable(at, every, rules.At.In(rules.Zone))
}

// checkSchedulable refuses a job whose first occurrence could not be started.
func (r *Runner) checkSchedulable(ctx context.Context, job Job, when Timetable) error {
	if _, err := r.kinds[job.Kind].renew(ctx, job, when.Start); err != nil {
		return err
	}
	present, err := r.HasWorker(ctx)
	if err != nil || present {
		return err
	}
	return domain.Errorf(domain.InvalidRequest, "nothing was scheduled, because no process is there to run it").WithRemedy(StartWorker)
}

// schedule records a job that repeats original by a timetable.
func (r *Runner) schedule(ctx context.Context, original Job, when Timetable, client string) (domain.JobID, error) {
	if err := r.checkSchedulable(ctx, original, when); err != nil {
		return "", err
	}
	job := newJob(domain.NewID[domain.JobID](), original.Kind, original.Request)
	job.Status = Scheduled
	job.Schedule = &Schedule{Timetable: when, Client: client, NextJob: domain.NewID[domain.JobID]()}
	return job.ID, r.admit(ctx, job)
}

// CancelSchedules cancels, whatever the policy says, the schedules in a folder of jobs that one client made
// over HTTP or, given "", that any did. It returns how many there were.
func CancelSchedules(folder, client string) (cancelled int, err error) {
	r := NewRunner(Config{Folder: folder}) // it runs nothing, so it needs nothing else
	defer r.Close()
	open, err := r.Unfinished()
	for _, job := range open {
		if s := job.Schedule; s != nil && s.Client != "" && (client == "" || s.Client == client) {
			err = errors.Join(err, r.cancelSchedule(r.ctx, job.ID))
			cancelled++
		}
	}
	return cancelled, err
}

func (r *Runner) cancelSchedule(ctx context.Context, id domain.JobID) error {
	return r.updateSchedule(ctx, id, func(job *Job) error {
		job.Status = Cancelled
		return nil
	})
}

// updateSchedule changes a job if it is still scheduled, and removes its lock once it has ended.
func (r *Runner) updateSchedule(ctx context.Context, id domain.JobID, change func(*Job) error) error {
	var updated *Job
	err := r.store.Update(ctx, id, func(job *Job) error {
		updated = job
		if job.Status != Scheduled {
			return records.SkipWrite
		}
		return change(job)
	})
	if err == nil && updated.Status != Scheduled {
		os.Remove(r.store.Path(id, records.LockSuffix))
	}
	return err
}

// startIfDue starts the latest occurrence that has come, once the one before has ended.
func (r *Runner) startIfDue(ctx context.Context, seen Job, now time.Time) error {
	kind := r.kinds[seen.Kind]
	if kind == nil || kind.checkRepeatable() != nil || seen.Schedule.At(seen.Schedule.Turn).After(now) {
		return nil //nolint:nilerr // a later release may have scheduled a kind that this one does not repeat
	}
	if last, err := r.read(seen.Schedule.LastJob); err == nil && last.Status == Running {
		return nil
	}
	return r.updateSchedule(ctx, seen.ID, func(job *Job) error {
		s := job.Schedule
		if s.Turn != seen.Schedule.Turn {
			return records.SkipWrite // another worker came first
		}
		for s.Every != Once && !s.At(s.Turn+1).After(now) {
			s.Turn++
			s.Missed++
		}
		if err := r.startOccurrence(ctx, *job); err != nil {
			return err
		}
		s.Turn++
		s.LastJob = s.NextJob
		s.NextJob = domain.NewID[domain.JobID]()
		if s.Every == Once {
			job.Status = Done
		}
		return nil
	})
}

func (r *Runner) startOccurrence(ctx context.Context, scheduled Job) error {
	s := scheduled.Schedule
	if _, err := r.read(s.NextJob); !domain.HasCode(err, domain.NotFound) {
		return err
	}
	request, err := r.kinds[scheduled.Kind].renew(ctx, scheduled, s.At(s.Turn))
	if err == nil {
		return r.admit(ctx, newJob(s.NextJob, scheduled.Kind, request))
	}
	failed := newJob(s.NextJob, scheduled.Kind, scheduled.Request)
	failed.Status, failed.Error = Failed, domain.AsError(err)
	return r.save(&failed)
}
