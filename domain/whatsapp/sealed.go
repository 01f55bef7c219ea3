package whatsapp

import (
	"cmp"
	"context"
	"errors"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// reaction builds a reaction. In a community's announcements phones show only one that is encrypted under its target's secret.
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
	if errors.Is(err, whatsmeow.ErrOriginalMessageSecretNotFound) {
		return domain.Errorf(domain.InvalidRequest, "a reaction in a community's announcements needs the message's key, which this device never received").
			WithHint("Nothing was sent. Cancel the action, and react on the phone.")
	}
	return queryError(err)
}

// targetSecret is the secret of one message, and the address of its author that keys are derived with.
type targetSecret struct {
	store.MsgSecretStore
	secret []byte
	author types.JID
}

func (t targetSecret) GetMessageSecret(context.Context, types.JID, types.JID, types.MessageID) ([]byte, types.JID, error) {
	return t.secret, t.author, nil
}

// encrypter returns a client, with no connection, that encrypts answers to a target, and the target as that client needs it.
// whatsmeow files the owner's messages from history under the number, even in a group that knows the owner
// only by the hidden address. Nobody there could open an answer that was encrypted for the number.
func (c *composer) encrypter(target domain.Target) (*whatsmeow.Client, *types.MessageInfo, error) {
	own := c.client.Store
	secret, author, err := own.MsgSecrets.GetMessageSecret(c.ctx, c.chat, c.jid(target.Sender), target.ID)
	if err != nil || secret == nil {
		return nil, nil, cmp.Or(err, whatsmeow.ErrOriginalMessageSecretNotFound)
	}
	source := types.MessageSource{Chat: c.chat, Sender: author, IsFromMe: target.FromMe, IsGroup: c.chat.Server == types.GroupServer}
	switch {
	case source.IsGroup && target.FromMe && !c.byNumber:
		source.Sender = own.GetLID().ToNonAD()
	case !source.IsGroup && !target.FromMe:
		source.Chat = author
	}
	device := &store.Device{ID: own.ID, LID: own.LID, MsgSecrets: targetSecret{secret: secret, author: source.Sender}}
	return whatsmeow.NewClient(device, c.client.Log), &types.MessageInfo{MessageSource: source, ID: target.ID}, nil
}

// vote is encrypted under the poll's secret and under addresses of the kind that the poll came with.
func (c *composer) vote() *waE2E.Message {
	encrypter, info, err := c.encrypter(c.Targets[0])
	if errors.Is(err, whatsmeow.ErrOriginalMessageSecretNotFound) {
		err = errors.New("this device never received the poll's key; vote on the phone")
	}
	if err != nil {
		c.fail(err)
		return nil
	}
	message, err := encrypter.BuildPollVote(c.ctx, info, c.Choices)
	c.fail(err)
	return message
}
