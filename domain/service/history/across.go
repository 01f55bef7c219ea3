package history

import (
	"context"
	"errors"

	"wamcp/domain"
	"wamcp/domain/jobs"
)

// BackfillAll is [Service.Backfill] for every readable chat, at the pace of a job and until ctx ends.
// It returns, by chat, why some of the period could not be had. A chat that lacks nothing, or that was
// left unasked because the phone was giving nothing, has no reason. enough is as in [Request].
func (b *Backfills) BackfillAll(ctx context.Context, period domain.Period, enough int, report func(jobs.Progress)) (map[domain.ChatID]domain.StopReason, error) {
	s, err := b.newSweep(context.WithoutCancel(ctx), jobRequest{Period: period}, report)
	if err != nil {
		return nil, err
	}
	s.enough = enough
	// A job waits for a connection that it has lost. With none to begin with, the caller had better go on.
	if err = s.refill(ctx); err == nil && len(s.queue) > 0 {
		err = b.connection.Ready(ctx)
	}
	if err == nil {
		_, err = s.run(ctx)
	}
	if err := b.remember(ctx, s.misses); err != nil {
		return nil, err
	}
	var unfinished domain.StopReason
	switch {
	case err == nil, domain.HasCode(err, domain.RateLimited):
		return s.ended, nil
	case errors.Is(context.Cause(ctx), jobs.ErrCancelled):
		unfinished = domain.Cancelled
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		unfinished = domain.TimeBudget
	case isOffline(err):
		unfinished = domain.StoppedOffline
	default:
		return nil, err
	}
	for chat := range s.listed {
		if _, hasEnded := s.ended[chat]; !hasEnded {
			s.ended[chat] = unfinished
		}
	}
	return s.ended, nil
}
