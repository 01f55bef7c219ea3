package whatsapp

import (
	"context"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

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
	if err != nil {
		return nil, nil, err
	}
	if secret == nil {
		return nil, nil, whatsmeow.ErrOriginalMessageSecretNotFound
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
