package tools

import (
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// maxChatFrame is more than [maxFrame], since a description and statistics are large and a participant is small.
const maxChatFrame = 15_000

// addParticipants fills the rest of the page, so it comes last. withStats says that the first page had statistics.
func (result *getChatInfoResult) addParticipants(r *archive.Reader, pg *pager, withStats bool) error {
	everybody, err := r.Participants(result.Chat.ID)
	if err != nil {
		return err
	}
	result.ParticipantCount = len(everybody)
	pg.frame(result, maxChatFrame)
	result.Participants, result.NextCursor, err = fillCounted(pg, everybody, func(p domain.Participant) domain.PersonID { return p.ID })
	if withStats {
		result.NextCursor = pg.walkSummaries(r, result.Period, &result.Coverage)
	}
	result.Hint = pg.hint(result.Hint)
	return err
}
