package inbound

import (
	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

// Channels converts descriptions of channels, stamped now.
func (r *Reader) Channels(channels ...*types.NewsletterMetadata) (batch domain.Batch) {
	for _, channel := range channels {
		if channel == nil || Address(channel.ID) == "" {
			continue
		}
		batch.Chats = append(batch.Chats, domain.ChatUpdate{
			Chat:        Address(channel.ID),
			At:          now(),
			Name:        nonEmpty(channel.ThreadMeta.Name.Text),
			Description: new(plainName(channel.ThreadMeta.Description.Text)),
		})
	}
	return batch
}

// channelChange reports whether e edits or revokes a post. A channel does so by sending the post's own ID again.
func (b *builder) channelChange(from origin, e *events.Message, m unwrapped) bool {
	if m.GetProtocolMessage() != nil {
		return false
	}
	key := &waCommon.MessageKey{ID: &from.ID}
	switch meta := e.NewsletterMeta; {
	case e.Info.Edit == types.EditAttributeAdminRevoke, e.Info.Edit == types.EditAttributeSenderRevoke:
		b.revoke(from, m, key)
	case meta != nil && !meta.EditTS.IsZero():
		from.Time = timeOr(meta.EditTS, from.Time)
		b.edit(from, m, key, m, 0)
	case e.Info.Edit == types.EditAttributeAdminEdit:
		b.edit(from, m, key, m, 0)
	default:
		return false
	}
	return true
}
