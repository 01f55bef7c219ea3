package history

import (
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/records"
)

// JobKind is the kind of the job that backfills a period across chats.
const JobKind jobs.Kind = "backfill"

type job = jobs.Typed[jobRequest, jobResult]

type jobRequest struct {
	// Chat is empty for every chat that may be read.
	Chat   domain.ChatID `json:"chat_id,omitempty"`
	Period domain.Period `json:"period"`
	// Lacking is the chats that lacked evidence when the job was asked for. It serves only the report.
	Lacking []domain.ChatID `json:"lacking"`
}

type jobResult struct {
	// StopReason is set if the job ended before it had asked for every chat.
	StopReason domain.StopReason `json:"stop_reason,omitempty"`
	Misses     misses            `json:"misses,omitempty"`
}

// Backfills runs backfills across chats as jobs, one at a time. What a job has fetched is evidence
// in the archive, so neither a job that is resumed nor a later one asks for it again.
type Backfills struct {
	*Service
	queue  *jobs.Queue[jobRequest, jobResult, Report]
	missed records.File[missLog]
}

// NewBackfills registers backfills with runner. The chats that they miss are kept in the file at missesPath.
func NewBackfills(s *Service, runner *jobs.Runner, missesPath string) *Backfills {
	b := &Backfills{Service: s, missed: missesAt(missesPath, s.now)}
	b.queue = jobs.Register(runner, jobs.Definition[jobRequest, jobResult, Report]{
		Kind: JobKind, Work: b.work, Authorize: b.authorize, Describe: b.describe, OneAtATime: true,
		NoRepeat: domain.Advice{Remedies: []domain.Remedy{{Kind: BackfillAgain}}},
	})
	return b
}

// Start asks the phone for a period, by default all time, in one chat or, given no ID, in all that may be read.
// If an unfinished job is fetching that already, it returns that job. It fails if the phone is needed and cannot be reached.
func (b *Backfills) Start(ctx context.Context, chat domain.ChatID, periodText string) (domain.JobID, error) {
	rules, err := b.gate.Policy(ctx)
	if err != nil {
		return "", err
	}
	request := jobRequest{Chat: chat}
	if request.Period, err = rules.Period(periodText, b.now()); err != nil {
		return "", err
	}
	var needsPhone bool
	err = b.gate.Read(ctx, func(r *archive.Reader) error {
		lacking, err := lackingChats(r, chat, request.Period, b.now())
		for _, c := range lacking {
			request.Lacking = append(request.Lacking, c.ID)
			needsPhone = needsPhone || isFetchable(c.Chat)
		}
		needsPhone = needsPhone || chat == "" && r.LinkedAt().IsZero()
		return err
	})
	if err == nil && needsPhone {
		err = b.connection.Ready(ctx)
	}
	if err != nil {
		return "", err
	}
	return b.queue.Join(ctx, request, func(other job) bool {
		return other.Request.Chat == chat && reaches(other.Request.Period, request.Period, other.CreatedAt)
	})
}

// reaches reports whether a period that was asked for at some time holds all of another that the phone could give.
func reaches(period, other domain.Period, asked time.Time) bool {
	has, wants := archive.SpanOf(period), archive.SpanOf(other)
	return has.Start <= wants.Start && has.Stop >= min(wants.Stop, asked.Unix()-1)
}

// authorize refuses a job for one chat that may no longer be read. A report across chats is made under the caller's policy.
func (b *Backfills) authorize(ctx context.Context, job job) error {
	if job.Request.Chat == "" {
		return nil
	}
	return b.gate.Read(ctx, func(r *archive.Reader) error {
		_, err := r.Chat(string(job.Request.Chat))
		return err
	})
}

func (b *Backfills) work(ctx context.Context, request jobRequest, report func(jobs.Progress)) (jobResult, error) {
	s, err := b.newSweep(ctx, request, report)
	if err != nil {
		return jobResult{}, err
	}
	reason, err := s.run(ctx)
	if err := b.remember(ctx, s.misses); err != nil {
		return jobResult{}, err
	}
	switch {
	case errors.Is(context.Cause(ctx), jobs.ErrCancelled):
		reason, err = domain.Cancelled, nil
	case ctx.Err() != nil:
		err = ctx.Err() // the process is stopping, and the job is to be resumed
	case isOffline(err):
		reason, err = domain.StoppedOffline, nil
	case domain.HasCode(err, domain.RateLimited):
		reason, err = rateLimited, nil
	}
	return jobResult{reason, s.misses}, err
}
