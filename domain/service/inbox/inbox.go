// Package inbox is the queue of requests to the assistant: which messages enter it, how it is listed,
// what closes an item, and the reactions that tell a sender how a request stands.
package inbox

import (
	"context"
	"log/slog"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// The remedies that come with a listing.
const (
	CloseItems domain.RemedyKind = "close_inbox_items"
	TurnOn     domain.RemedyKind = "turn_on_inbox"
)

// itemsPerChat keeps a chat's row within a page. Later items show as these are closed.
const itemsPerChat = 5

// Service clears the inbox and reacts to its items.
type Service struct {
	Gate  archive.Gate
	Store interface {
		ClearInbox(ctx context.Context, view archive.View, id domain.MessageID) (int, error)
	}
	// Ledger sends each reaction at most once, however often it is asked.
	Ledger interface {
		ReactToInboxItem(ctx context.Context, id domain.MessageID, emoji string) error
	}
	// LockFile lets one process react at a time, so that an item's first reaction cannot overtake its second.
	LockFile string
	Log      *slog.Logger
}

// Chats lists the chats that have open items, longest wait first.
func Chats(r *archive.Reader, s settings.Inbox, filter archive.ChatFilter) []archive.Listed[domain.ChatSummary] {
	chats := r.InboxChats(filter, s.From, itemsPerChat)
	for _, chat := range chats {
		for i := range chat.Item.Inbox {
			text.Shorten(&chat.Item.Inbox[i].Message, s.MaxLength)
		}
	}
	return chats
}

// NextStep is the remedy that goes with [Chats]. It keeps an inbox that is off from looking empty.
func NextStep(s settings.Inbox) domain.RemedyKind {
	if len(s.From) == 0 {
		return TurnOn
	}
	return CloseItems
}

// Cleared is the result of [Service.Clear].
type Cleared struct {
	Cleared int `json:"cleared"`
}

// Clear closes one item or, given no ID, all that the caller may read. Their messages stay.
func (s *Service) Clear(ctx context.Context, id domain.MessageID) (Cleared, error) {
	rules, err := s.Gate.Policy(ctx)
	if err != nil {
		return Cleared{}, err
	}
	count, err := s.Store.ClearInbox(ctx, archive.ViewOf(rules), id)
	return Cleared{count}, err
}
