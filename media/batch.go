package media

import (
	"context"
	"errors"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
)

// JobKind is the kind of the job that a long batch goes on as.
const JobKind jobs.Kind = "understand"

// Batch asks for the text of some messages' attachments.
type Batch struct {
	IDs []domain.MessageID `json:"message_ids"`
	// Language is an ISO 639-1 code, or "".
	Language string `json:"language,omitempty"`
	// Offset is how many characters of each text the report leaves out.
	Offset int `json:"offset,omitempty"`
	// Failed holds the messages that could not be read, which are not tried again.
	Failed []Skipped `json:"failed,omitempty"`
}

// UnderstandAgain is what to do in place of repeating a batch's job.
const UnderstandAgain domain.RemedyKind = "understand_again"

// batchJob has the messages that failed as its result.
type batchJob = jobs.Typed[Batch, []Skipped]

// Batches reads attachments, as a job when that takes long. A job's record holds no text:
// reports take it from the archive, so that it goes when its message is deleted.
type Batches struct {
	library *Library
	queue   *jobs.Queue[Batch, []Skipped, Report]
}

// NewBatches registers batches with runner.
func NewBatches(l *Library, runner *jobs.Runner) *Batches {
	return &Batches{library: l, queue: jobs.Register(runner, jobs.Definition[Batch, []Skipped, Report]{
		Kind: JobKind, Work: l.workAsJob, Describe: l.describe,
		// A report reads each message under the policy, and has an error in place of one that is hidden.
		Authorize: func(context.Context, batchJob) error { return nil },
		NoRepeat:  domain.Advice{Remedies: []domain.Remedy{{Kind: UnderstandAgain}}},
	})}
}

func (l *Library) workAsJob(ctx context.Context, batch Batch, report func(jobs.Progress)) ([]Skipped, error) {
	if l.work(ctx, &batch, report) || errors.Is(context.Cause(ctx), jobs.ErrCancelled) {
		return batch.Failed, nil
	}
	return nil, ctx.Err()
}

// work reads what a batch has left, and reports whether it got to the end before ctx did.
func (l *Library) work(ctx context.Context, batch *Batch, report func(jobs.Progress)) bool {
	for i, id := range batch.IDs {
		if batch.failure(id) != nil {
			continue
		}
		report(jobs.Progress{Stage: "understanding", Messages: i, Total: len(batch.IDs)})
		err := l.read(ctx, id, batch.Language)
		if ctx.Err() != nil {
			return false
		}
		if err != nil {
			batch.Failed = append(batch.Failed, Skipped{id, domain.AsError(err)})
		}
	}
	return true
}

func (b *Batch) failure(id domain.MessageID) *domain.Error {
	if i := slices.IndexFunc(b.Failed, func(s Skipped) bool { return s.MessageID == id }); i >= 0 {
		return b.Failed[i].Error
	}
	return nil
}

// Understand works on a batch for up to timeout. What is left then goes on as a job, which the report names.
func (b *Batches) Understand(ctx context.Context, batch Batch, timeout time.Duration, watch func(jobs.Progress)) (Report, error) {
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if b.library.work(waiting, &batch, watch) {
		return b.library.report(ctx, batch, Report{Status: jobs.Done})
	}
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	id, err := b.queue.Submit(ctx, batch)
	if err != nil {
		return Report{}, err
	}
	return b.queue.Wait(ctx, id, 0, watch)
}

func (l *Library) describe(ctx context.Context, job batchJob) (Report, error) {
	if job.Result != nil {
		job.Request.Failed = *job.Result
	}
	report := Report{JobID: job.ID, Status: job.Status, Progress: job.Progress, Failure: job.Error}
	if job.Status == jobs.Running {
		report.Hint = "The work goes on."
		report.Suggest(domain.WaitForJob)
	}
	return l.report(ctx, job.Request, report)
}
