package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

var getChatInfoTool = define(spec{
	name: "whatsapp_get_chat_info", title: "Get chat details", annotations: readsArchive,
	description: "One chat's description, participants and admins, disappearing timer, labels and coverage. " +
		"With stats: counts, who wrote most, activity by hour and weekday, and response times, over a period or all time.",
}, getChatInfo)

type getChatInfoRequest struct {
	getChatInfoQuestion
	paging
}

type getChatInfoQuestion struct {
	chatRef
	periodField
	Stats bool `json:"stats,omitempty"`
}

type getChatInfoResult struct {
	Chat domain.Chat `json:"chat"`
	domain.ChatInfo
	Period           domain.Period        `json:"period,omitzero"`
	Coverage         domain.Coverage      `json:"coverage"`
	Stats            *domain.Stats        `json:"stats,omitempty"`
	ParticipantCount int                  `json:"participant_count"`
	Participants     []domain.Participant `json:"participants"`
	// NextCursor continues the participants.
	NextCursor string `json:"next_cursor,omitempty"`
	Hint       string `json:"hint,omitempty"`
}

func getChatInfo(ctx context.Context, c call, request getChatInfoRequest) (result getChatInfoResult, err error) {
	pg, err := request.page(request.getChatInfoQuestion, 500, c.Now())
	if err != nil {
		return result, err
	}
	if result.Period, err = c.Period(request.Period, pg.now()); err != nil {
		return result, err
	}
	err = c.History.Read(ctx, func(r *archive.Reader, at history.Moment) (err error) {
		if result.Chat, err = request.resolve(r); err != nil {
			return err
		}
		id := result.Chat.ID
		if result.ChatInfo, err = r.ChatInfo(id); err != nil {
			return err
		}
		if result.Coverage, err = history.Coverage(r, id, result.Period, at); err != nil {
			return err
		}
		if request.Stats && request.Cursor == "" {
			result.Stats = new(domain.Stats)
			if *result.Stats, err = r.Stats(id, result.Period); err != nil {
				return err
			}
		}
		return result.addParticipants(r, pg, request.Stats)
	})
	return result, err
}
