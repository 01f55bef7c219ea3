package tools

import (
	"slices"

	"wamcp/domain"
	"wamcp/media"
)

// skippedGroup is the attachments that were left without text for one reason.
type skippedGroup struct {
	domain.Error
	Count int `json:"count"`
	// MessageIDs may have only the first of them.
	MessageIDs []domain.MessageID `json:"message_ids"`
}

// groupSkipped names up to maxIDs messages for each reason.
func groupSkipped(skipped []media.Skipped, maxIDs int) (groups []skippedGroup) {
	for _, s := range skipped {
		i := slices.IndexFunc(groups, func(g skippedGroup) bool { return g.Message == s.Error.Message })
		if i < 0 {
			i = len(groups)
			groups = append(groups, skippedGroup{Error: *s.Error})
		}
		groups[i].Count++
		if groups[i].Count <= maxIDs {
			groups[i].MessageIDs = append(groups[i].MessageIDs, s.MessageID)
		}
	}
	return groups
}
