package whatsapp

import (
	"context"
	"errors"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// reaction is encrypted under its target's secret in a community's announcements, where phones show no other.
func (c *composer) reaction() *waE2E.Message {
	target := c.Targets[0]
	message := c.client.BuildReaction(c.chat, c.sender(target), target.ID, c.Text)
	if !c.announcements {
		return message
	}
	encrypter, info, err := c.encrypter(target)
	if err != nil {
		c.fail(err)
		return nil
	}
	encrypted, err := encrypter.EncryptReaction(c.ctx, info, message.ReactionMessage)
	c.fail(err)
	// With this, whatsmeow sends under the owner's hidden address, for which the reaction was encrypted.
	c.meta = &types.MsgMetaInfo{DeprecatedLIDSession: new(false)}
	return &waE2E.Message{EncReactionMessage: encrypted}
}

// CheckReaction refuses a reaction that could not be encrypted. It sends nothing.
func (s *Session) CheckReaction(ctx context.Context, out domain.Outgoing) error {
	if out.Act != domain.ActReact {
		return nil
	}
	_, err := s.composer(ctx, out).message((*composer).reaction)
	switch {
	case errors.Is(err, whatsmeow.ErrOriginalMessageSecretNotFound):
		return domain.Errorf(domain.InvalidRequest, "a reaction in a community's announcements needs the message's key, which this device never received").
			WithHint("Nothing was sent. Cancel the action, and react on the phone.")
	case err != nil:
		return queryError(err)
	}
	return nil
}
