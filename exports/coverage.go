package exports

import (
	"cmp"
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// backfill asks the phone for what the archive lacks, and returns what stopped it, if anything did.
func (t *task) backfill(ctx context.Context) (domain.StopReason, error) {
	if !t.Backfill {
		return "", nil
	}
	asking, cancel := t.stageContext(ctx)
	defer cancel()
	stopReason, err := t.cfg.History.Backfill(asking, history.Request{
		Chat: t.Chat, Period: t.Period, Enough: t.MaxMessages,
		Progress: func(messages int, reached time.Time) {
			t.report(jobs.Progress{Stage: history.StageAskingPhone, Messages: messages, Reached: reached})
		},
	})
	switch {
	case errors.Is(context.Cause(ctx), jobs.ErrCancelled):
		return domain.Cancelled, nil
	case err != nil && ctx.Err() == nil && asking.Err() != nil:
		return domain.TimeBudget, nil
	}
	return stopReason, err
}

func newHeading(r *archive.Reader, request Request, selected archive.Range, at history.Moment, stopReason domain.StopReason) (domain.Heading, error) {
	chat, err := r.Chat(string(request.Chat))
	if err != nil {
		return domain.Heading{}, err
	}
	coverage, err := history.Coverage(r, request.Chat, selected.Period, at)
	if err != nil {
		return domain.Heading{}, err
	}
	covered := coverage.StopReason == domain.PeriodCovered || coverage.StopReason == domain.StartOfHistory
	switch {
	case selected.Cut:
		coverage.Complete = false
		coverage.StopReason = domain.LimitReached
	case stopReason != "" && !covered:
		coverage.StopReason = stopReason
	}
	head := domain.Heading{
		Chat: chat, Period: inZone(request.Period, r.Zone()), Timezone: r.Zone().String(), CapturedAt: at.Now.Truncate(time.Second).In(r.Zone()),
		MessageCount: selected.Count, Coverage: coverage,
	}
	// A direct chat lists both sides. A group's silent members are counted, and named only
	// on request, since an export is handed to others and those members did not take part.
	listing := cmp.Or(request.Participants, domain.ListAuthors)
	if chat.Kind == domain.DirectChat {
		listing = domain.ListAll
	}
	head.Participants = r.ParticipantsOf(selected, listing)
	if chat.Kind != domain.GroupChat {
		return head, nil
	}
	members, err := r.Participants(chat.ID)
	head.Listed = listing
	head.MemberCount = len(members)
	head.OwnerPhone = r.Me().Phone
	return head, err
}

// inZone restores the zone that a period loses in a job's record.
func inZone(p domain.Period, zone *time.Location) domain.Period {
	return domain.Period{From: p.From.In(zone), To: p.To.In(zone)}
}
