package jobs

import (
	"context"
	"encoding/json"
	"iter"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/locks"
)

// Queue is the jobs of one kind, with their types. To it, a job of another kind is not found.
type Queue[Request, Result, Report any] struct {
	runner     *Runner
	definition Definition[Request, Result, Report]
}

// Submit records a job and runs it in the background.
func (q *Queue[Request, Result, Report]) Submit(ctx context.Context, request Request) (domain.JobID, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return "", err
	}
	return q.runner.start(ctx, q.definition.Kind, encoded)
}

// Join returns an unfinished job whose request serves, and submits one only if there is none.
func (q *Queue[Request, Result, Report]) Join(ctx context.Context, request Request, serves func(Typed[Request, Result]) bool) (id domain.JobID, err error) {
	err = locks.Hold(ctx, filepath.Join(q.runner.Folder, joinLock), func() error {
		open, err := q.runner.Unfinished()
		if err != nil {
			return err
		}
		for _, job := range open {
			if typed, err := q.definition.decode(job); err == nil && !q.runner.isCancelled(job.ID) && serves(typed) {
				id = job.ID
				return nil
			}
		}
		id, err = q.Submit(ctx, request)
		return err
	})
	return id, err
}

// Wait reports on a job once it has ended, or as it is after timeout. watch, if not nil, sees its progress meanwhile.
func (q *Queue[Request, Result, Report]) Wait(ctx context.Context, id domain.JobID, timeout time.Duration, watch func(Progress)) (report Report, err error) {
	ctx, job, err := q.runner.await(ctx, id, timeout, watch)
	if err != nil {
		return report, err
	}
	return q.definition.report(ctx, job)
}

// Peek reports on a job, and does not resume an interrupted one.
func (q *Queue[Request, Result, Report]) Peek(ctx context.Context, id domain.JobID) (report Report, err error) {
	job, err := q.runner.read(id)
	if err != nil {
		return report, err
	}
	return q.definition.report(ctx, job)
}

// Reports yields the reports that the caller may see, newest first. It loads only what is consumed.
func (q *Queue[Request, Result, Report]) Reports(ctx context.Context) iter.Seq2[Report, error] {
	return func(yield func(Report, error) bool) {
		entries, err := q.runner.store.Entries()
		if err != nil {
			yield(*new(Report), err)
		}
		for _, entry := range entries {
			job, err := q.runner.read(domain.JobID(entry.ID))
			if err != nil {
				continue
			}
			if report, err := q.definition.report(ctx, job); !isHidden(err) && !yield(report, err) {
				return
			}
		}
	}
}

// All returns every job that can be read, newest first and whatever the policy says. It is for wamcp's own bookkeeping.
func (q *Queue[Request, Result, Report]) All() (all []Typed[Request, Result], err error) {
	stored, err := q.runner.List()
	for _, job := range stored {
		if job.Kind != q.definition.Kind {
			continue
		}
		typed, err := q.definition.decode(job)
		if err != nil {
			return nil, err
		}
		all = append(all, typed)
	}
	return all, err
}

// Foresee returns the request of a job that is to recur, and its timetable. It schedules nothing,
// and refuses what [Queue.Schedule] would refuse now.
func (q *Queue[Request, Result, Report]) Foresee(ctx context.Context, id domain.JobID, at string, every Interval) (request Request, when Timetable, err error) {
	job, err := q.runner.repeatable(ctx, id)
	if err != nil {
		return request, when, err
	}
	if when, err = q.runner.timetable(ctx, at, every); err != nil {
		return request, when, err
	}
	if err := q.runner.checkSchedulable(ctx, job, when); err != nil {
		return request, when, err
	}
	typed, err := q.definition.decode(job)
	return typed.Request, when, err
}

// Schedule repeats a job by a timetable, for a client. Whether a person must agree first is for the caller to judge.
func (q *Queue[Request, Result, Report]) Schedule(ctx context.Context, id domain.JobID, when Timetable, client string) (domain.JobID, error) {
	job, err := q.runner.repeatable(ctx, id)
	if err != nil {
		return "", err
	}
	return q.runner.schedule(ctx, job, when, client)
}
