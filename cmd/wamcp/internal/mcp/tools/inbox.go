package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

type chatLister = func(*archive.Reader, archive.ChatFilter) []archive.Listed[domain.ChatSummary]

// inboxView is view inbox of whatsapp_list_chats. Its hint keeps an inbox that is off from passing for one that is empty.
func inboxView(c call) (list chatLister, hint string, err error) {
	settings, err := c.Settings()
	hint = "A sent message with an item's message_id as reply_to closes it. whatsapp_jobs, op clear_inbox, closes items unanswered."
	if len(settings.Inbox.From) == 0 {
		hint = "The inbox is off. The owner can turn it on with `" + c.Command + " config set inbox_from NAMES` in a terminal."
	}
	return func(r *archive.Reader, filter archive.ChatFilter) []archive.Listed[domain.ChatSummary] {
		chats := r.InboxChats(filter, settings.Inbox.From)
		for _, chat := range chats {
			for i := range chat.Item.Inbox {
				shorten(&chat.Item.Inbox[i].Message, settings.Inbox.MaxLength)
			}
		}
		return chats
	}, hint, err
}

type clearedInbox struct {
	Cleared int `json:"cleared"`
}

func clearInbox(ctx context.Context, c call, id domain.MessageID) (result clearedInbox, err error) {
	view, err := c.View()
	if err == nil {
		result.Cleared, err = c.Archive.ClearInbox(ctx, view, id)
	}
	return result, err
}
