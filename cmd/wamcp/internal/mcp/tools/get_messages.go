package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

var getMessagesTool = define(spec{
	name: "whatsapp_get_messages", title: "Read a chat", scope: readScope, annotations: readsArchive,
	description: "Reads one chat's messages from the archive, by period, type and sender; newest first and 50 by default. " +
		"Giving limit allows a larger page. Reading never marks anything as read. If coverage says not_backfilled, whatsapp_get_chat asks the phone for more.",
}, usesMedia, getMessages)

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
	Coverage *domain.Coverage `json:"coverage"`
	Messages []domain.Message `json:"messages"`
	// Total counts the messages of all pages. It comes with the first of several, for a period and no query.
	Total int `json:"total,omitempty"`
	// Skipped lists the audio that transcribe left without a transcript.
	Skipped    []skippedGroup `json:"skipped,omitempty"`
	NextCursor string         `json:"next_cursor,omitempty"`
	domain.Advice
}

func getMessages(ctx context.Context, c mediaCall, request getMessagesRequest) (getMessagesResult, error) {
	result, err := readPage(ctx, c.readCall, request, nil)
	if err != nil || !request.Transcribe {
		return result, err
	}
	skipped, err := c.transcribe(ctx, result.Messages)
	if err != nil {
		return result, err
	}
	// Transcripts take room, so the page may now end earlier.
	return readPage(ctx, c.readCall, request, skipped)
}

func readPage(ctx context.Context, c readCall, request getMessagesRequest, skipped []skippedGroup) (result getMessagesResult, err error) {
	selector, err := request.selector()
	if err != nil {
		return result, err
	}
	// A cursor belongs to the chat, however the chat is named.
	question := &request.getMessagesQuestion
	if request.Cursor != "" {
		chat, err := c.Query.Chat(ctx, selector)
		if err != nil {
			return result, err
		}
		question.chatRef = chatRef{ChatID: chat.ID}
	}
	pg, err := c.page(request.paging, question, 50)
	if err != nil {
		return result, err
	}
	selection := request.selection(selector)
	selection.OldestFirst = request.Order == "oldest"
	err = c.Query.Messages(ctx, selection, &pg.Walk, func(page query.MessagePage) {
		question.chatRef = chatRef{ChatID: page.Chat.ID}
		for i := range page.Messages {
			text.Shorten(&page.Messages[i].Item, maxRowText)
		}
		result = getMessagesResult{Chat: page.Chat, Period: page.Period, Coverage: page.Coverage, Total: page.Total, Skipped: skipped}
		pg.frame(&result, maxFrame)
		result.Messages, _ = fill(pg, page.Messages)
	})
	result.NextCursor, result.Hint = pg.next(), pg.hint("")
	if result.NextCursor == "" {
		result.Total = 0
	}
	if err == nil && len(result.Messages) == 0 {
		result.Hint = c.explainNothing(ctx, result.Hint)
	}
	return result, err
}
