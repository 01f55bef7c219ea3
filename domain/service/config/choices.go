package config

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
)

// Choices is what the owner may put in a list such as read_allow.
type Choices struct {
	// Listed has the chats of the IDs that were asked about, unless the archive has lost them.
	Listed map[string]domain.Chat
	// All is every chat and saved contact that has a name.
	All []domain.Chat
}

// Choices is for the owner alone: read_allow does not narrow it.
func (s *Service) Choices(ctx context.Context, listed []string) (Choices, error) {
	choices := Choices{Listed: map[string]domain.Chat{}}
	err := s.gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		for _, id := range listed {
			if chat, err := r.Chat(id); err == nil {
				choices.Listed[id] = chat
			}
		}
		choices.All = r.NamedChats()
		return nil
	})
	return choices, err
}

// RetentionPreview is what a value of retention_days would remove.
type RetentionPreview struct {
	archive.Older
	Days int
}

// PreviewRetention changes nothing. It is for the owner alone.
func (s *Service) PreviewRetention(ctx context.Context, value string) (preview RetentionPreview, err error) {
	preview.Days, err = settings.ParseRetention(value)
	if err != nil || preview.Days == 0 {
		return preview, err
	}
	keptFrom := settings.Settings{RetentionDays: preview.Days}.KeptFrom(time.Now())
	err = s.gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		preview.Older = r.OlderThan(keptFrom)
		return nil
	})
	return preview, err
}
