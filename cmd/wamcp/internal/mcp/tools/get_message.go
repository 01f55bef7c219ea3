package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

var getMessageTool = define(spec{
	name: "whatsapp_get_message", title: "Get a message", scope: readScope, annotations: readsArchive,
	description: "One message in full, with what it answers, its replies, earlier wordings, receipts and the messages around it. " +
		"A missing receipt means unknown, not unread.",
}, usesQuery, getMessage)

// contextText is shared by all the messages that come with the one asked for.
const contextText = 8_000

type getMessageRequest struct {
	MessageID domain.MessageID `json:"message_id"`
	Context   int              `json:"context,omitempty" jsonschema:"minimum=0,maximum=50,default=3" jsonschema_description:"Messages on each side, 0-50; default 3"`
}

func getMessage(ctx context.Context, c readCall, request getMessageRequest) (query.MessageInContext, error) {
	found, err := c.Query.Message(ctx, request.MessageID, request.Context)
	chain, replies := found.Message.ReplyChain, found.Message.Replies
	length := max(contextText/(1+2*request.Context+len(chain)+len(replies)), 100)
	shortenAll(length, chain, replies, found.Before, found.After)
	return found, err
}
