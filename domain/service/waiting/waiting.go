// Package waiting sets chats aside from the lists of who is waiting. It sends nothing, and changes nothing on the phone.
package waiting

import (
	"context"
	"strings"
	"time"

	"wamcp/dates"
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// UndoDismissal is the remedy that comes with a dismissal.
const UndoDismissal domain.RemedyKind = "undo_dismissal"

// Service dismisses the chats that the policy of a call may read.
type Service struct {
	Gate  archive.Gate
	Store interface {
		Dismiss(ctx context.Context, view archive.View, id domain.ChatID, until, now time.Time) (domain.Chat, error)
		Undismiss(ctx context.Context, view archive.View, id domain.ChatID, now time.Time) (domain.Chat, error)
	}
}

// Dismissal is how a chat stands after a call.
type Dismissal struct {
	Chat      domain.Chat `json:"chat"`
	Dismissed bool        `json:"dismissed"`
	Until     time.Time   `json:"until,omitzero"`
	domain.Advice
}

// Dismiss sets a chat aside until a time in words or, if that is blank, until its next message.
func (s *Service) Dismiss(ctx context.Context, id domain.ChatID, until string) (result Dismissal, err error) {
	rules, err := s.Gate.Policy(ctx)
	if err != nil {
		return result, err
	}
	result.Hint = "Nothing was sent. The chat comes back with its next message."
	if strings.TrimSpace(until) != "" {
		if result.Until, err = dates.ParseFuture(until, rules.At.In(rules.Zone)); err != nil {
			return result, err
		}
		result.Hint = "Nothing was sent. The chat comes back at that time, or sooner with a new message that wants an answer."
	}
	result.Dismissed = true
	result.Suggest(UndoDismissal)
	result.Chat, err = s.Store.Dismiss(ctx, archive.ViewOf(rules), id, result.Until, rules.At)
	return result, err
}

// Undo brings a chat back, whether or not it was dismissed.
func (s *Service) Undo(ctx context.Context, id domain.ChatID) (result Dismissal, err error) {
	rules, err := s.Gate.Policy(ctx)
	if err != nil {
		return result, err
	}
	result.Chat, err = s.Store.Undismiss(ctx, archive.ViewOf(rules), id, rules.At)
	return result, err
}
