package media

import (
	"context"
	"encoding/json"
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
	// Failed holds the messages that have been tried in vain.
	Failed []Skipped `json:"failed,omitempty"`
}

// Batches reads attachments, as a job when that takes long. A job's record holds no text:
// reports take it from the archive, so that it goes when its message is deleted.
type Batches struct {
	library *Library
	jobs    *jobs.Runner
}

// NewBatches teaches runner to read attachments.
func NewBatches(l *Library, runner *jobs.Runner) *Batches {
	runner.Handle(JobKind, func(ctx context.Context, encoded json.RawMessage, report func(jobs.Progress)) (any, error) {
		var batch Batch
		if err := json.Unmarshal(encoded, &batch); err != nil {
			return nil, err
		}
		if l.work(ctx, &batch, report) || errors.Is(context.Cause(ctx), jobs.ErrCancelled) {
			return batch.Failed, nil
		}
		return nil, ctx.Err()
	})
	return &Batches{library: l, jobs: runner}
}

// work reads what a batch has left, and reports whether it got to the end before ctx did.
func (l *Library) work(ctx context.Context, batch *Batch, report func(jobs.Progress)) bool {
	for i, id := range batch.IDs {
		if batch.failure(id) != nil {
			continue
		}
		report(jobs.Progress{Stage: "understanding", Messages: i, Total: len(batch.IDs)})
		if err := l.read(ctx, id, batch.Language); ctx.Err() != nil {
			return false
		} else if err != nil {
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

// Understand works on a batch for up to patience. What is left then goes on as a job, which the report names.
func (b *Batches) Understand(ctx context.Context, batch Batch, patience time.Duration, watch func(jobs.Progress)) (Report, error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if b.library.work(waiting, &batch, watch) {
		return b.library.report(ctx, batch, Report{Status: jobs.Done})
	}
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	id, err := b.jobs.Start(JobKind, batch)
	if err != nil {
		return Report{}, err
	}
	return b.Wait(ctx, id, 0, watch)
}

// Wait reports on a job once it has ended, or as it is after patience. watch sees its progress meanwhile.
func (b *Batches) Wait(ctx context.Context, id domain.JobID, patience time.Duration, watch func(jobs.Progress)) (Report, error) {
	var last jobs.Progress
	job, err := b.jobs.Wait(ctx, id, patience, func(job jobs.Job) {
		if job.Progress != nil && *job.Progress != last {
			last = *job.Progress
			watch(last)
		}
	})
	if err != nil {
		return Report{}, err
	}
	var batch Batch
	if err := json.Unmarshal(job.Request, &batch); err != nil {
		return Report{}, err
	}
	if job.Result != nil {
		if err := json.Unmarshal(job.Result, &batch.Failed); err != nil {
			return Report{}, err
		}
	}
	report := Report{JobID: job.ID, Status: job.Status, Progress: job.Progress, Failure: job.Error}
	if job.Status == jobs.Running {
		report.Hint = "The work goes on. Call whatsapp_jobs with op wait and this job_id."
	}
	return b.library.report(ctx, batch, report)
}

// Has reports whether id names a batch's job.
func (b *Batches) Has(id domain.JobID) bool {
	job, err := b.jobs.Peek(id)
	return err == nil && job.Kind == JobKind
}

// Summary is a batch's job in a list. It names no message, so it is shown whatever read_allow says.
type Summary struct {
	JobID    domain.JobID   `json:"job_id"`
	Status   jobs.Status    `json:"status"`
	Progress *jobs.Progress `json:"progress,omitempty"`
}

// Summarise returns a job's Summary, if it is a batch.
func Summarise(job jobs.Job) (Summary, bool) {
	return Summary{job.ID, job.Status, job.Progress}, job.Kind == JobKind
}
