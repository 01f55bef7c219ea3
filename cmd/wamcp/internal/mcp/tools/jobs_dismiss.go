package tools

import (
	"context"

	"wamcp/domain"
)

// dismissOp needs the send scope: what one client dismisses is hidden from every other.
var dismissOp = jobsOp{
	name: "dismiss", needs: []string{"chat_id"}, takes: []string{"until", "undo"}, run: dismissChat,
	hint: "Give the chat_id of a row of whatsapp_list_chats. Nothing was changed.",
}

func dismissChat(ctx context.Context, c call, request jobsRequest) (any, error) {
	switch {
	case request.Undo && request.Until != "":
		return nil, domain.Errorf(domain.InvalidRequest, "until does not go with undo").WithHint("Give only one. Nothing was changed.")
	case request.Undo:
		return c.Waiting.Undo(ctx, request.ChatID)
	}
	return c.Waiting.Dismiss(ctx, request.ChatID, request.Until)
}
