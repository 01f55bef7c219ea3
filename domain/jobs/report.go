package jobs

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/records"
	"wamcp/domain/waits"
)

// Summary is how far a job has got. It names no chat or message, so it is shown whatever the policy says.
type Summary struct {
	JobID    domain.JobID `json:"job_id"`
	Status   Status       `json:"status"`
	Progress *Progress    `json:"progress,omitempty"`
}

// Summary returns the job's summary.
func (j Job) Summary() Summary { return Summary{j.ID, j.Status, j.Progress} }

// unreadable stands in a list for a job whose record cannot be read. It has the members that a listed export always has.
type unreadable struct {
	Summary
	Period  domain.Period `json:"period"`
	Failure *domain.Error `json:"failure"`
}

// Described is a job of any kind as a caller is shown it.
type Described struct {
	// Kind is empty if the record cannot be read.
	Kind Kind
	// Report has the kind's own type, except that a list may show a [Summary].
	Report any
}

// Wait is [Queue.Wait] for a job of any kind.
func (r *Runner) Wait(ctx context.Context, id domain.JobID, timeout time.Duration, watch func(Progress)) (Described, error) {
	ctx, job, err := r.await(ctx, id, timeout, watch)
	if err != nil {
		return Described{}, err
	}
	report, err := r.kinds[job.Kind].describe(ctx, job)
	return Described{Kind: job.Kind, Report: report}, err
}

// await returns a job once it has ended, or as it is after timeout. If it has waited,
// the context that it returns has a new policy snapshot, since the rules may have changed meanwhile.
func (r *Runner) await(ctx context.Context, id domain.JobID, timeout time.Duration, watch func(Progress)) (context.Context, Job, error) {
	job, err := r.authorized(ctx, id)
	if err != nil || job.Status != Running {
		return ctx, job, err
	}
	var seen Progress
	for began := time.Now(); ; {
		if job, err = r.resume(id); err != nil {
			return ctx, job, err
		}
		waited := time.Since(began)
		if job.Status != Running || waited >= timeout {
			ctx, err = r.Policies.Begin(ctx)
			return ctx, job, err
		}
		if p := job.Progress; watch != nil && p != nil && (p.Stage != seen.Stage || p.Messages != seen.Messages || p.ChatsDone != seen.ChatsDone) {
			seen = *p
			watch(seen)
		}
		if !waits.Sleep(ctx, min(poll+waited/10, 5*poll)) { // polling takes time from the job
			return ctx, job, ctx.Err()
		}
	}
}

// authorized reads a job of a known kind that the caller may see.
func (r *Runner) authorized(ctx context.Context, id domain.JobID) (Job, error) {
	job, err := r.read(id)
	if err != nil {
		return job, err
	}
	if r.kinds[job.Kind] == nil { // a later release started it
		return job, errNoJob(id)
	}
	return job, r.kinds[job.Kind].authorize(ctx, job)
}

// Listing is the jobs as a list shows them to the caller, for [records.Newest] to page through.
func (r *Runner) Listing(ctx context.Context) (records.Source[Described], error) {
	entries, err := r.store.Entries()
	load := func(entry records.Entry) (Described, bool, error) { return r.listed(ctx, domain.JobID(entry.ID)) }
	return records.Source[Described]{Entries: entries, Load: load}, err
}

func (r *Runner) listed(ctx context.Context, id domain.JobID) (described Described, shown bool, err error) {
	job, err := r.read(id)
	kind := r.kinds[job.Kind]
	switch {
	case err != nil:
		return Described{Report: unreadable{Summary: Summary{JobID: id, Status: Failed}, Failure: domain.AsError(err)}}, true, nil
	case kind == nil:
		return described, false, nil
	case !kind.listsInFull():
		return Described{Kind: job.Kind, Report: job.Summary()}, true, nil
	}
	report, err := kind.describe(ctx, job)
	if isHidden(err) {
		return described, false, nil
	}
	return Described{Kind: job.Kind, Report: report}, true, err
}

// isHidden reports whether err is a reason for a list to leave a job out: its chat may not be read, or is gone.
func isHidden(err error) bool {
	return domain.HasCode(err, domain.Forbidden) || domain.HasCode(err, domain.NotFound)
}
