package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

var getMessagesTool = define(spec{
	name: "whatsapp_get_messages", title: "Read a chat", annotations: readsArchive,
	description: "Reads one chat's messages from the archive, by period, type and sender; newest first and 50 by default. " +
		"Giving limit allows a larger page. Reading never marks anything as read. If coverage says not_backfilled, whatsapp_get_chat asks the phone for more.",
}, getMessages)

// maxTotal keeps counting cheap. Past it a page has no total, and the statistics of whatsapp_get_chat_info do.
const maxTotal = 5000

type getMessagesRequest struct {
	getMessagesQuestion
	Transcribe bool `json:"transcribe,omitempty" jsonschema_description:"First transcribe the page's audio, for up to 25 s"`
	paging
}

type getMessagesQuestion struct {
	chatRef
	messageFilter
	Order string `json:"order,omitempty" jsonschema:"enum=newest,enum=oldest,default=newest"`
}

type getMessagesResult struct {
	Chat     domain.Chat      `json:"chat"`
	Period   domain.Period    `json:"period,omitzero"`
	Coverage domain.Coverage  `json:"coverage"`
	Messages []domain.Message `json:"messages"`
	// Total counts the messages of all pages. It comes with the first of several, for a period and no query.
	Total int `json:"total,omitempty"`
	// Skipped lists the audio that transcribe left without a transcript.
	Skipped    []skippedGroup `json:"skipped,omitempty"`
	NextCursor string         `json:"next_cursor,omitempty"`
	Hint       string         `json:"hint,omitempty"`
}

func getMessages(ctx context.Context, c call, request getMessagesRequest) (getMessagesResult, error) {
	result, err := readPage(ctx, c, request, nil)
	if err != nil || !request.Transcribe {
		return result, err
	}
	skipped, err := c.transcribe(ctx, result.Messages)
	if err != nil {
		return result, err
	}
	// Transcripts take room, so the page may now end earlier.
	return readPage(ctx, c, request, skipped)
}

func readPage(ctx context.Context, c call, request getMessagesRequest, skipped []skippedGroup) (result getMessagesResult, err error) {
	result.Skipped = skipped
	err = c.History.Read(ctx, func(r *archive.Reader, at history.Moment) (err error) {
		if result.Chat, err = request.resolve(r); err != nil {
			return err
		}
		// A cursor belongs to the chat, however the chat is named.
		question := request.getMessagesQuestion
		question.chatRef = chatRef{ChatID: result.Chat.ID}
		pg, err := request.page(question, 50, at.Now)
		if err != nil {
			return err
		}
		if result.Period, err = c.Period(request.Period, pg.now()); err != nil {
			return err
		}
		filter, err := request.filter(r, result.Chat.ID, result.Period, pg)
		if err != nil {
			return err
		}
		filter.OldestFirst = request.Order == "oldest"
		page, err := r.Messages(filter)
		if err != nil {
			return err
		}
		for i := range page.Messages {
			text.Shorten(&page.Messages[i].Item, maxRowText)
		}
		if request.Period != "" && request.Query == "" && request.Cursor == "" {
			if result.Total, err = r.Count(filter, maxTotal+1); err != nil {
				return err
			}
		}
		if result.Coverage, err = history.Coverage(r, result.Chat.ID, result.Period, at); err != nil {
			return err
		}
		pg.frame(&result, maxFrame)
		result.Messages = pageOf(pg, page.Messages, page.Resume)
		result.NextCursor, err = pg.walkMessages(r, filter, page.Messages[:len(result.Messages)], &result.Coverage)
		result.Hint = pg.hint("")
		return err
	})
	if result.NextCursor == "" || result.Total > maxTotal {
		result.Total = 0
	}
	if err == nil && len(result.Messages) == 0 {
		result.Hint = c.explainNothing(ctx, result.Hint)
	}
	return result, err
}
