package tools

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

var getMessageTool = define(spec{
	name: "whatsapp_get_message", title: "Get a message", annotations: readsArchive,
	description: "One message in full, with what it answers, its replies, earlier wordings, receipts and the messages around it. " +
		"A missing receipt means unknown, not unread.",
}, getMessage)

// neighbourText is shared by all the messages that come with the one asked for.
const neighbourText = 8_000

type getMessageRequest struct {
	MessageID domain.MessageID `json:"message_id"`
	Context   int              `json:"context,omitempty" jsonschema:"minimum=0,maximum=50,default=3" jsonschema_description:"Messages on each side, 0-50; default 3"`
}

type getMessageResult struct {
	Message  domain.FullMessage `json:"message"`
	Before   []domain.Message   `json:"before"`
	After    []domain.Message   `json:"after"`
	Coverage domain.Coverage    `json:"coverage"`
}

func getMessage(ctx context.Context, c call, request getMessageRequest) (result getMessageResult, err error) {
	err = c.History.Read(ctx, func(r *archive.Reader, at history.Moment) (err error) {
		if result.Message, err = r.FullMessage(request.MessageID); err != nil {
			return err
		}
		record := &result.Message
		length := max(neighbourText/(1+2*request.Context+len(record.ReplyChain)+len(record.Replies)), 100)
		shortenAll(record.ReplyChain, length)
		shortenAll(record.Replies, length)
		if result.Before, result.After, err = around(r, request.MessageID, request.Context, length); err != nil {
			return err
		}
		shown := slices.Concat(result.Before, []domain.Message{record.Message}, result.After)
		period := domain.Period{From: shown[0].Time, To: shown[len(shown)-1].Time.Add(time.Second)}
		if len(result.After) < request.Context {
			period.To = time.Time{} // the answer then says that nothing later exists
		}
		result.Coverage, err = history.Coverage(r, record.ChatID, period, at)
		return err
	})
	return result, err
}

// around returns the n messages on each side of one, with their text cut to length.
func around(r *archive.Reader, id domain.MessageID, n, length int) (before, after []domain.Message, err error) {
	if n == 0 {
		return []domain.Message{}, []domain.Message{}, nil
	}
	before, after, err = r.Around(id, n)
	shortenAll(before, length)
	shortenAll(after, length)
	return before, after, err
}

func shortenAll(messages []domain.Message, length int) {
	for i := range messages {
		text.Shorten(&messages[i], length)
	}
}
