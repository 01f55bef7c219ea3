package inbox

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/waits"
)

const (
	answeredEmoji = "✅"
	pollInterval  = 500 * time.Millisecond
	retryInterval = 10 * time.Second
)

// KeepReacting reacts to items as they are queued and answered, while inbox_reactions is on. It returns when ctx ends.
func (s *Service) KeepReacting(ctx context.Context) {
	var handled []archive.InboxChange
	for wait := pollInterval; waits.Sleep(ctx, wait); {
		wait = pollInterval
		rules, err := s.Gate.Policy(ctx)
		if err != nil || !rules.Inbox.Reactions || !rules.MaySend() {
			continue // every call reports settings that cannot be read
		}
		err = locks.Hold(ctx, s.LockFile, func() (err error) {
			handled, err = s.react(ctx, rules.At.Add(-rules.ActionTTL), handled)
			return err
		})
		if err != nil && ctx.Err() == nil {
			s.Log.Warn("the inbox was not marked", "error", err)
			wait = retryInterval
		}
	}
}

// react reacts to the changes since a time, and returns them. Skipping those in handled only saves work for the ledger.
func (s *Service) react(ctx context.Context, since time.Time, handled []archive.InboxChange) ([]archive.InboxChange, error) {
	var changes []archive.InboxChange
	err := s.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		// A restored ledger may lack the records of earlier reactions, which would then go out again.
		if restored := r.LastRestore().NoticedAt; restored.After(since) {
			since = restored
		}
		changes = r.InboxChanges(since)
		return nil
	})
	if err != nil {
		return handled, err
	}
	for _, change := range changes {
		if slices.Contains(handled, change) {
			continue
		}
		emoji := domain.QueuedReaction
		if change.Answered {
			emoji = answeredEmoji
		}
		if err := s.Ledger.ReactToInboxItem(ctx, change.Message, emoji); err != nil && ctx.Err() == nil {
			s.Log.Warn("an item of the inbox was not marked", "message", change.Message, "code", domain.AsError(err).Code)
		}
	}
	return changes, nil
}
