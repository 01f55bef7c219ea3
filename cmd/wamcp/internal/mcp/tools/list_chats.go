package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

var listChatsTool = define(spec{
	name: "whatsapp_list_chats", title: "List chats", scope: readScope, annotations: readsWhatsApp,
	description: "Lists chats with their last message, 30 by default. Views: recent; unread; awaiting_reply (who waits for the user's answer, " +
		"newest first: direct chats, and mentions or replies in groups); awaiting_them (the user's unanswered questions and promises, with receipts); " +
		"digest (activity of every chat in a period, by default the last 24 hours); " +
		"inbox (open requests to the assistant, from people that the user chose).",
}, usesQuery, listChats)

type listChatsRequest struct {
	listChatsQuestion
	paging
}

type listChatsQuestion struct {
	View     query.ChatView  `json:"view,omitempty" jsonschema:"enum=recent,enum=unread,enum=awaiting_reply,enum=awaiting_them,enum=digest,enum=inbox,default=recent"`
	Kind     domain.ChatKind `json:"kind,omitempty" jsonschema:"enum=direct,enum=group,enum=channel,enum=status"`
	Query    string          `json:"query,omitempty" jsonschema:"maxLength=300" jsonschema_description:"Part of a name or number"`
	Label    string          `json:"label,omitempty" jsonschema:"maxLength=300" jsonschema_description:"Name of a label or list"`
	Archived *bool           `json:"archived,omitempty"`
	Muted    *bool           `json:"muted,omitempty"`
	Order    string          `json:"order,omitempty" jsonschema:"enum=newest,enum=oldest"`
	All      bool            `json:"all,omitempty" jsonschema_description:"Also sign-offs and dismissed chats"`
	periodField
}

type listChatsResult struct {
	Period   domain.Period        `json:"period,omitzero"`
	Coverage *domain.Coverage     `json:"coverage"`
	Chats    []domain.ChatSummary `json:"chats"`
	Mark     string               `json:"mark,omitempty"`
	query.LeftOut
	pageEnd
}

func listChats(ctx context.Context, c readCall, request listChatsRequest) (result listChatsResult, err error) {
	pg, err := c.page(request.paging, request.listChatsQuestion, 30)
	if err != nil {
		return result, err
	}
	if request.Order != "" && !request.View.IsOfWaits() && (request.Order == "oldest") != (request.View == "inbox") {
		return result, domain.Errorf(domain.InvalidRequest, "view %s cannot be listed %s first", request.View, request.Order).
			WithHint("Leave out order, which is for the views awaiting_reply and awaiting_them.")
	}
	filter := query.ChatFilter{
		View: request.View, Kind: request.Kind, Query: request.Query, Label: request.Label, Archived: request.Archived, Muted: request.Muted,
		OldestFirst: request.Order == "oldest", All: request.All,
	}
	err = c.Query.Chats(ctx, filter, request.Period, &pg.Walk, func(page query.ChatPage) {
		result.Period, result.Coverage, result.LeftOut = page.Period, page.Coverage, page.LeftOut
		result.Hint = c.voice().Say(page.Advice)
		result.Mark = pg.Waypoint
		pg.frame(&result, maxFrame)
		result.Chats = fill(pg, page.Chats)
	})
	pg.noteBackfill(backfillable{periodText: request.Period, period: result.Period, coverage: result.Coverage})
	result.pageEnd = c.endPage(ctx, pg, result.Hint, err == nil && len(result.Chats) == 0)
	return result, err
}
