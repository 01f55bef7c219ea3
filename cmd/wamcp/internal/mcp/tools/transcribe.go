package tools

import (
	"context"
	"slices"

	"wamcp/domain"
)

// skippedGroup is the recordings that were not transcribed for one reason.
type skippedGroup struct {
	domain.Error
	MessageIDs []domain.MessageID `json:"message_ids"`
}

// transcribe works on the audio of a page for as long as a call may wait.
func (c mediaCall) transcribe(ctx context.Context, page []domain.Message) (groups []skippedGroup, err error) {
	var ids []domain.MessageID
	for _, m := range page {
		if m.Type == domain.AudioMessage && m.Media != nil {
			ids = append(ids, m.ID)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()
	skipped, err := c.Media.Transcribe(ctx, ids, func(int) {})
	for _, s := range skipped {
		i := slices.IndexFunc(groups, func(g skippedGroup) bool { return g.Message == s.Error.Message })
		if i < 0 {
			i, groups = len(groups), append(groups, skippedGroup{Error: *s.Error})
		}
		groups[i].MessageIDs = append(groups[i].MessageIDs, s.MessageID)
	}
	return groups, err
}
