package exports

import (
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// backfill asks the phone for what the archive lacks of each chat, and keeps what stopped it, if anything did.
// Messages that were named by their IDs are in the archive already.
func (t *task) backfill(ctx context.Context) error {
	if !t.Backfill || len(t.MessageIDs) > 0 {
		return nil
	}
	asking, cancel := t.stageContext(ctx)
	defer cancel()
	request := history.Request{Period: t.Period, Enough: t.enough(), Progress: func(messages int, reached time.Time) {
		t.report(jobs.Progress{Stage: history.StageAskingPhone, Messages: messages, Reached: reached})
	}}
	t.stopReasons = map[domain.ChatID]domain.StopReason{}
	for _, request.Chat = range t.Chats() {
		stopReason, err := t.cfg.History.Backfill(asking, request)
		switch {
		case errors.Is(context.Cause(ctx), jobs.ErrCancelled):
			stopReason = domain.Cancelled
		case err != nil && ctx.Err() == nil && asking.Err() != nil:
			stopReason = domain.TimeBudget
		case err != nil:
			return err
		}
		t.stopReasons[request.Chat] = stopReason
	}
	return nil
}

// enough is how many of a chat's messages the phone is asked for.
func (r Request) enough() int {
	if r.IsExcerpt() || r.Format == Files {
		return maxMessages // the limit is on those chosen, which may be the oldest
	}
	return r.MaxMessages
}

// coverageOf says how complete a chat's share of an export is. stopReason is what ended the asking of the phone.
func coverageOf(r *archive.Reader, s share, at history.Moment, stopReason domain.StopReason) (domain.Coverage, error) {
	coverage, err := history.Coverage(r, s.chat.ID, s.Period, at)
	covered := coverage.StopReason == domain.PeriodCovered || coverage.StopReason == domain.StartOfHistory
	switch {
	case s.Cut:
		coverage.Complete, coverage.StopReason = false, domain.LimitReached
	case stopReason != "" && !covered:
		coverage.StopReason = stopReason
	case s.Excerpt != nil && coverage.Complete:
		coverage.Complete, coverage.StopReason = false, domain.Selected
	}
	return coverage, err
}

// combine is the coverage of several chats as one. It is complete only if each is, and has the reason of the first that lacks
// anything. It has no bounds unless they are the same for all, and no gaps: those of each chat stand with the chat.
func combine(all []domain.Coverage) domain.Coverage {
	whole := domain.Coverage{Complete: true, StopReason: domain.PeriodCovered, Gaps: []domain.Gap{}}
	for i, c := range all {
		if i == 0 {
			whole.From, whole.To, whole.SyncedAt, whole.BackedUpTo = c.From, c.To, c.SyncedAt, c.BackedUpTo
		}
		if !c.From.Equal(whole.From) || !c.To.Equal(whole.To) {
			whole.From, whole.To = time.Time{}, time.Time{}
		}
		if !c.Complete && (whole.Complete || whole.StopReason == domain.Selected) {
			whole.Complete, whole.StopReason = false, c.StopReason
		}
	}
	return whole
}

// inZone restores the zone that a period loses in a job's record.
func inZone(p domain.Period, zone *time.Location) domain.Period {
	return domain.Period{From: p.From.In(zone), To: p.To.In(zone)}
}
