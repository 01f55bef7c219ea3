package actions

import (
	"context"

	"wamcp/domain"
)

// ReactToInboxItem sends a reaction under inbox_reactions. Each emoji goes to a message at most once.
func (l *Ledger) ReactToInboxItem(ctx context.Context, id domain.MessageID, emoji string) error {
	scheduled, err := l.Schedule(ctx, Automatic{Mandate: InboxReactions, Subject: id, Occasion: emoji, Text: emoji, Reacts: true})
	if err != nil {
		return err
	}
	_, err = l.SendScheduled(ctx, scheduled)
	return err
}
