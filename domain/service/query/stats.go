package query

import (
	"context"
	"fmt"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

const (
	// maxCounted bounds the messages that figures across chats are made of.
	maxCounted = 250_000
	// maxTimed bounds the messages of one chat that response times are made of.
	maxTimed = 50_000
)

// AccountStats is the figures of all readable direct chats and groups.
type AccountStats struct {
	Period   domain.Period    `json:"period,omitzero"`
	Coverage *domain.Coverage `json:"coverage"`
	Stats    *domain.Stats    `json:"stats,omitempty"`
	domain.Advice
}

// StatsAcrossChats counts a period or, if it holds too many messages, its end.
func (s *Service) StatsAcrossChats(ctx context.Context, period string, w *Walk) (result AccountStats, err error) {
	if result.Period, err = s.period(ctx, period, w); err != nil {
		return result, err
	}
	err = s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		counted := r.EndOf(result.Period, maxCounted)
		coverage, err := history.Coverage(r, "", counted, at, domain.DirectChat, domain.GroupChat)
		result.Stats, result.Coverage = new(r.StatsAcrossChats(counted, maxTimed)), &coverage
		result.Hint = "Response times are of direct chats only."
		if !counted.From.Equal(result.Period.From) {
			coverage.Complete, coverage.StopReason = false, domain.LimitReached
			result.Hint += fmt.Sprintf(" Only the newest %d messages were counted, from %s on. Ask for an earlier period for the rest.",
				maxCounted, counted.From.Format("2006-01-02T15:04:05"))
		}
		return err
	})
	return result, err
}
