package tools

import (
	"context"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/service/inbox"
	"wamcp/domain/store/archive"
)

var listChatsTool = define(spec{
	name: "whatsapp_list_chats", title: "List chats", annotations: readsWhatsApp,
	description: "Lists chats with their last message, 30 by default. Views: recent; unread; awaiting_reply (who waits for the user's answer, " +
		"longest first: direct chats, and mentions or replies in groups); digest (activity of every chat in a period, by default the last 24 hours); " +
		"inbox (open requests to the assistant, from people that the user chose).",
}, listChats)

type listChatsRequest struct {
	listChatsQuestion
	paging
}

type listChatsQuestion struct {
	View  archive.ChatView `json:"view,omitempty" jsonschema:"enum=recent,enum=unread,enum=awaiting_reply,enum=digest,enum=inbox,default=recent"`
	Kind  domain.ChatKind  `json:"kind,omitempty" jsonschema:"enum=direct,enum=group,enum=channel,enum=status"`
	Query string           `json:"query,omitempty" jsonschema:"maxLength=300" jsonschema_description:"Part of a name or number"`
	markFilters
	periodField
}

type listChatsResult struct {
	Period     domain.Period        `json:"period,omitzero"`
	Coverage   domain.Coverage      `json:"coverage"`
	Chats      []domain.ChatSummary `json:"chats"`
	NextCursor string               `json:"next_cursor,omitempty"`
	Hint       string               `json:"hint,omitempty"`
}

func listChats(ctx context.Context, c call, request listChatsRequest) (result listChatsResult, err error) {
	pg, err := request.page(request.listChatsQuestion, 30, c.Now())
	if err != nil {
		return result, err
	}
	if request.View == archive.Digest && request.Period == "" {
		request.Period = "últimas 24 horas"
	}
	if result.Period, err = c.Period(request.Period, pg.now()); err != nil {
		return result, err
	}
	if request.Kind == domain.ChannelChat && request.Cursor == "" {
		if err := c.Connection.LoadChannels(ctx); err != nil {
			result.Hint = "Followed channels with no post in the archive may be missing: " + domain.AsError(err).Message
		}
	}
	list := (*archive.Reader).Chats
	if request.View == archive.Inbox {
		rules, err := c.Gate.Policy(ctx)
		if err != nil {
			return result, err
		}
		result.Hint = remedy.Voice{Command: c.Command}.Say(domain.Advice{Remedies: []domain.Remedy{{Kind: inbox.NextStep(rules.Inbox)}}})
		list = func(r *archive.Reader, filter archive.ChatFilter) []archive.Listed[domain.ChatSummary] {
			return inbox.Chats(r, rules.Inbox, filter)
		}
	}
	filter := archive.ChatFilter{View: request.View, Kind: request.Kind, Query: request.Query, Period: result.Period, After: pg.Position, Limit: pg.limit + 1}
	filter.Label, filter.Archived = request.Label, request.Archived
	err = c.History.Read(ctx, func(r *archive.Reader, at history.Moment) (err error) {
		if err := request.check(r, &result.Hint); err != nil {
			return err
		}
		// Without a period, a list is about how chats stand now, which their distant past does not change.
		if request.Period == "" {
			result.Coverage, err = history.Freshness(r, at, filter.Kinds()...)
		} else {
			result.Coverage, err = history.Coverage(r, "", result.Period, at, filter.Kinds()...)
		}
		pg.frame(&result, maxFrame)
		result.Chats, _ = fill(pg, list(r, filter))
		result.NextCursor = pg.walkSummaries(r, result.Period, &result.Coverage)
		return err
	})
	result.Hint = pg.hint(result.Hint)
	if err == nil && len(result.Chats) == 0 {
		result.Hint = c.explainNothing(ctx, result.Hint)
	}
	return result, err
}
