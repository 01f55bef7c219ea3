package whatsapp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// request carries out an act that is not a message. The outcome is in doubt unless WhatsApp answers.
func (s *Session) request(ctx context.Context, out domain.Outgoing, prepare request) domain.Dispatch {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	c := s.composer(ctx, out)
	write := prepare(c)
	if c.err != nil {
		return unprepared(c.err)
	}
	err := write()
	if err == nil {
		return domain.Dispatch{Verdict: domain.Acknowledged}
	}
	if reason := requestRefusal(err); reason != "" {
		return domain.Dispatch{Verdict: domain.NotSent, Reason: reason}
	}
	return domain.Dispatch{Verdict: domain.InDoubt, Reason: "WhatsApp did not confirm the request"}
}

func (c *composer) showTyping() error {
	return c.confirmWrite(c.client.SendChatPresence(c.ctx, c.chat, types.ChatPresenceComposing, types.ChatPresenceMediaText))
}

// readReceipts takes one receipt for each author, since that is all that a receipt can name.
func (c *composer) readReceipts() func() error {
	byAuthor := map[types.JID][]types.MessageID{}
	for _, target := range c.Targets {
		author := c.sender(target)
		byAuthor[author] = append(byAuthor[author], target.ID)
	}
	return func() (err error) {
		for author, ids := range byAuthor {
			err = errors.Join(err, c.client.MarkRead(c.ctx, ids, time.Now(), c.chat, author))
		}
		return c.confirmWrite(err)
	}
}

// confirmWrite follows a write that gets no answer with a query on the same socket. The answer
// to the query shows that WhatsApp has read the write. Its failure shows nothing.
func (c *composer) confirmWrite(err error) error {
	if err == nil {
		_, err = c.client.TryFetchPrivacySettings(c.ctx, true)
	}
	if err != nil {
		return errors.New("no answer")
	}
	return nil
}

// requestRefusal is the reason if WhatsApp refused a request, and otherwise "". After a 5xx, the request may have been carried out.
func requestRefusal(err error) string {
	var code int
	if answer, ok := errors.AsType[*whatsmeow.IQError](err); ok {
		code = answer.Code
	} else if answers, ok := errors.AsType[types.GraphQLErrors](err); ok && len(answers) > 0 {
		code = answers[0].Extensions.ErrorCode
	}
	switch {
	case errors.Is(err, whatsmeow.ErrAppStateUpdate):
		return "WhatsApp refused the change, as it does when another device has just made one. It can be prepared again"
	case code >= 400 && code < 500:
		return fmt.Sprintf("WhatsApp refused the request with error %d", code)
	}
	return ""
}
