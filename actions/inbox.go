package actions

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
)

const (
	queuedMark   = "👀"
	answeredMark = "✅"
	inboxPoll    = 500 * time.Millisecond
)

// MarkInbox reacts to items of the inbox as they are queued and answered, while inbox_reactions
// is on and this process takes part in the connection. It returns when ctx ends.
func (l *Ledger) MarkInbox(ctx context.Context) {
	var handled []archive.InboxChange
	for wait := inboxPoll; ; {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		wait = inboxPoll
		// Settings that cannot be read are reported by every call.
		rules, err := l.cfg.Policies.Current()
		if err != nil || !rules.Inbox.Reactions || !rules.MaySend() {
			continue
		}
		// One process at a time, or the first mark could overtake the second.
		err = locks.Hold(ctx, l.path("inbox", lockFile), func() (err error) {
			handled, err = l.markChanges(ctx, rules.ActionTTL, handled)
			return err
		})
		if err != nil && ctx.Err() == nil {
			l.cfg.Log.Warn("the inbox was not marked", "error", err)
			wait = 10 * time.Second
		}
	}
}

// markChanges marks the changes of the last while, and returns them. The ledger is what
// keeps a mark from going out twice; handled only saves asking it.
func (l *Ledger) markChanges(ctx context.Context, while time.Duration, handled []archive.InboxChange) ([]archive.InboxChange, error) {
	since, err := l.sinceRestore(ctx, l.cfg.Now().Add(-while))
	if err != nil {
		return handled, err
	}
	changes, err := lookUp(ctx, l, func(r *archive.Reader) []archive.InboxChange {
		return r.InboxChanges(since)
	})
	if err != nil {
		return handled, err
	}
	for _, change := range changes {
		if slices.Contains(handled, change) {
			continue
		}
		mark := queuedMark
		if change.Answered {
			mark = answeredMark
		}
		scheduled, err := l.Schedule(ctx, Automatic{Mandate: InboxReactions, Subject: change.Message, Occasion: mark, Text: mark, Reacts: true})
		if err == nil {
			_, err = l.SendScheduled(ctx, scheduled)
		}
		if err != nil && ctx.Err() == nil {
			l.cfg.Log.Warn("an item of the inbox was not marked", "message", change.Message, "code", domain.AsError(err).Code)
		}
	}
	return changes, nil
}
