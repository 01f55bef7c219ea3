// Package exports writes a chat to a file that states what it covers and why it goes no further.
package exports

import (
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/account"
	"wamcp/domain/archive"
	"wamcp/domain/history"
	"wamcp/domain/jobs"
)

// Request is what to export.
type Request struct {
	Chat domain.ChatID `json:"chat_id"`
	// PeriodText is what Period was read from, to be read anew when the export is repeated.
	PeriodText  string        `json:"period_text,omitempty"`
	Period      domain.Period `json:"period"`
	Format      Format        `json:"format"`
	Backfill    bool          `json:"backfill"`
	MaxMessages int           `json:"max_messages"`
	// MaxSeconds bounds the time spent asking the phone. What has come by then is written.
	MaxSeconds int `json:"max_seconds"`
}

// Result is a finished export.
type Result struct {
	ExportID     domain.ExportID `json:"export_id"`
	Files        []File          `json:"files"`
	MessageCount int             `json:"message_count"`
	Coverage     domain.Coverage `json:"coverage"`
	// MissingGlyphs are characters that a PDF shows as boxes, for want of a font.
	MissingGlyphs []string `json:"missing_glyphs,omitempty"`
}

// The stages of an export.
const (
	stageBackfill = "asking_phone"
	stageWriting  = "writing"
)

func export(ctx context.Context, a *account.Account, request Request, report func(jobs.Progress)) (Result, error) {
	obstacle, err := gather(ctx, a, request, report)
	if err != nil {
		return Result{}, err
	}
	if obstacle == domain.Cancelled {
		ctx = context.WithoutCancel(ctx) // whoever stopped the asking still gets what there is
	}
	view, err := a.View()
	if err != nil {
		return Result{}, err
	}
	result := Result{ExportID: domain.NewID[domain.ExportID]()}
	err = history.Read(ctx, a, func(r *archive.Reader, at history.Moment) error {
		run, err := r.Run(request.Chat, request.Period, request.MaxMessages)
		if err != nil {
			return err
		}
		head, err := heading(r, request, run, at, obstacle)
		if err != nil {
			return err
		}
		report(jobs.Progress{Stage: stageWriting, Messages: run.Count})
		result.MessageCount, result.Coverage = head.MessageCount, head.Coverage
		return write(ctx, a.Profile, request.Format, document{head, r.Stream(run), view.Language}, &result)
	})
	return result, err
}

// gather has the phone fill what the archive lacks, and returns what stopped it, if anything did.
func gather(ctx context.Context, a *account.Account, request Request, report func(jobs.Progress)) (domain.StopReason, error) {
	if !request.Backfill {
		return "", nil
	}
	asking, cancel := context.WithTimeout(ctx, time.Duration(request.MaxSeconds)*time.Second)
	defer cancel()
	obstacle, err := history.Backfill(asking, a, history.Request{
		Chat: request.Chat, Period: request.Period, Enough: request.MaxMessages,
		Progress: func(messages int, reached time.Time) {
			report(jobs.Progress{Stage: stageBackfill, Messages: messages, Reached: reached})
		},
	})
	switch {
	case errors.Is(context.Cause(ctx), jobs.ErrCancelled):
		return domain.Cancelled, nil
	case err != nil && ctx.Err() == nil && asking.Err() != nil:
		return domain.TimeBudget, nil
	}
	return obstacle, err
}

func heading(r *archive.Reader, request Request, run archive.Run, at history.Moment, obstacle domain.StopReason) (domain.Heading, error) {
	chat, err := r.Chat(string(request.Chat))
	if err != nil {
		return domain.Heading{}, err
	}
	coverage, err := history.Coverage(r, request.Chat, run.Period, at)
	switch covered := coverage.StopReason == domain.PeriodCovered || coverage.StopReason == domain.StartOfHistory; {
	case run.Cut:
		coverage.Complete, coverage.StopReason = false, domain.LimitReached
	case obstacle != "" && !covered:
		coverage.StopReason = obstacle
	}
	return domain.Heading{
		Chat: chat, Period: inZone(request.Period, r.Zone()), Timezone: r.Zone().String(), CapturedAt: at.Now.Truncate(time.Second).In(r.Zone()),
		MessageCount: run.Count, Coverage: coverage, Participants: r.ParticipantsOf(run),
	}, err
}

// inZone restores the zone that a period loses in a job's record.
func inZone(p domain.Period, zone *time.Location) domain.Period {
	return domain.Period{From: p.From.In(zone), To: p.To.In(zone)}
}
