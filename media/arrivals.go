package media

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/waits"
)

// What fetch_on_arrival fetches, and how often it looks.
const (
	arrivalAge   = 7 * 24 * time.Hour
	arrivalBytes = 32 << 20
	arrivalBatch = 20
	arrivalPoll  = time.Second
)

// WatchArrivals fetches new voice notes and documents while this process is the leader.
// It works from the archive, so that what a restart interrupts is still fetched.
func (l *Library) WatchArrivals(ctx context.Context) {
	for wait := arrivalPoll; waits.Sleep(ctx, wait); {
		wait = arrivalPoll
		if !l.cfg.Connection.IsOnlineLeader() {
			continue
		}
		if err := l.fetchArrivals(ctx); err != nil && ctx.Err() == nil {
			l.cfg.Log.Warn("new files were not fetched", "error", err)
			wait = time.Minute
		}
	}
}

func (l *Library) fetchArrivals(ctx context.Context) error {
	rules, err := l.cfg.Gate.Policy(ctx)
	if err != nil || !rules.FetchOnArrival {
		return err
	}
	var ids []domain.MessageID
	err = l.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		ids = r.AwaitingPrefetch(rules.At.Add(-arrivalAge), arrivalBytes, arrivalBatch)
		return nil
	})
	if err != nil {
		return err
	}
	for _, id := range ids {
		_, err := l.Get(ctx, id)
		switch {
		case domain.HasCode(err, domain.Offline):
			return nil
		case err != nil && ctx.Err() == nil:
			l.cfg.Log.Warn("a new file was not fetched", "message", id, "code", domain.AsError(err).Code)
		}
		if err := l.cfg.Archive.MarkPrefetched(ctx, id); err != nil {
			return err
		}
	}
	return nil
}
