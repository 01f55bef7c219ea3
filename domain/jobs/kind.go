package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"wamcp/domain"
)

// Definition is all that the runner knows of a kind of job. Request and Result are stored as JSON,
// and Report is what a caller is shown.
type Definition[Request, Result, Report any] struct {
	Kind Kind
	// Work does a job, and may be run again from the start after an interruption. Once cancelled, it may still
	// return a result for what it has. Its context is the runner's, so it never has the policy snapshot of a call.
	Work func(ctx context.Context, request Request, progress func(Progress)) (Result, error)
	// Forget, if set, drops what this process keeps in memory for a job that no longer runs in it, whether or not Work began.
	Forget func(request Request)
	// Authorize refuses a job that the caller's policy hides. It is asked before a job is described, cancelled or repeated.
	Authorize func(ctx context.Context, job Typed[Request, Result]) error
	// Describe reports on a job as it stands.
	Describe func(ctx context.Context, job Typed[Request, Result]) (Report, error)
	// ListInFull has lists show the Report of each job that Authorize allows. Otherwise they show the [Summary] of all.
	ListInFull bool
	// OneAtATime queues a job while any process runs another of its kind. It takes no other job's place meanwhile.
	OneAtATime bool
	// Renew makes the request of a repetition that is due at some moment. A kind without it is not repeated,
	// and NoRepeat says what to do instead.
	Renew    func(ctx context.Context, request Request, due time.Time) (Request, error)
	NoRepeat domain.Advice
}

// Typed is a job with its request and its result decoded. Result is nil while there is none.
type Typed[Request, Result any] struct {
	Job
	Request Request
	Result  *Result
}

// Register adds a kind to a runner, before any job starts. It panics if the definition is incomplete or its name is taken.
func Register[Request, Result, Report any](r *Runner, d Definition[Request, Result, Report]) *Queue[Request, Result, Report] {
	explainsRepeat := d.Renew != nil || d.NoRepeat.Hint != "" || len(d.NoRepeat.Remedies) > 0
	if d.Kind == "" || r.kinds[d.Kind] != nil || d.Work == nil || d.Authorize == nil || d.Describe == nil || !explainsRepeat {
		panic(fmt.Sprintf("the job kind %q needs a name of its own, Work, Authorize, Describe, and Renew or NoRepeat", d.Kind))
	}
	r.kinds[d.Kind] = d
	return &Queue[Request, Result, Report]{runner: r, definition: d}
}

// handler is a [Definition] without its types.
type handler interface {
	work(ctx context.Context, job Job, progress func(Progress)) (json.RawMessage, error)
	forget(job Job)
	authorize(ctx context.Context, job Job) error
	describe(ctx context.Context, job Job) (any, error)
	listsInFull() bool
	runsOneAtATime() bool
	checkRepeatable() error
	renew(ctx context.Context, job Job, due time.Time) (json.RawMessage, error)
}

func (d Definition[Request, Result, Report]) decode(job Job) (typed Typed[Request, Result], err error) {
	if job.Kind != d.Kind {
		return typed, errNoJob(job.ID)
	}
	typed.Job = job
	err = json.Unmarshal(job.Request, &typed.Request)
	if err == nil && job.Result != nil {
		err = json.Unmarshal(job.Result, &typed.Result)
	}
	return typed, err
}

func (d Definition[Request, Result, Report]) work(ctx context.Context, job Job, progress func(Progress)) (json.RawMessage, error) {
	typed, err := d.decode(job)
	if err != nil {
		return nil, err
	}
	result, err := d.Work(ctx, typed.Request, progress)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

func (d Definition[Request, Result, Report]) forget(job Job) {
	if typed, err := d.decode(job); err == nil && d.Forget != nil {
		d.Forget(typed.Request)
	}
}

func (d Definition[Request, Result, Report]) authorize(ctx context.Context, job Job) error {
	typed, err := d.decode(job)
	if err != nil {
		return err
	}
	return d.Authorize(ctx, typed)
}

func (d Definition[Request, Result, Report]) report(ctx context.Context, job Job) (report Report, err error) {
	typed, err := d.decode(job)
	if err == nil {
		err = d.Authorize(ctx, typed)
	}
	if err != nil {
		return report, err
	}
	return d.Describe(ctx, typed)
}

func (d Definition[Request, Result, Report]) describe(ctx context.Context, job Job) (any, error) {
	return d.report(ctx, job)
}

func (d Definition[Request, Result, Report]) listsInFull() bool { return d.ListInFull }

func (d Definition[Request, Result, Report]) runsOneAtATime() bool { return d.OneAtATime }

func (d Definition[Request, Result, Report]) checkRepeatable() error {
	if d.Renew != nil {
		return nil
	}
	return &domain.Error{Code: domain.InvalidRequest, Message: "only exports are repeated", Advice: d.NoRepeat}
}

func (d Definition[Request, Result, Report]) renew(ctx context.Context, job Job, due time.Time) (json.RawMessage, error) {
	typed, err := d.decode(job)
	if err != nil {
		return nil, err
	}
	request, err := d.Renew(ctx, typed.Request, due)
	if err != nil {
		return nil, err
	}
	return json.Marshal(request)
}
