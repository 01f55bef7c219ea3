package inbound

import (
	"cmp"

	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

func (b *builder) liveMessage(e *events.Message) {
	if e.SourceWebMsg != nil {
		b.storedMessage(e.Info.Chat, e.SourceWebMsg, orNow(e.Info.Timestamp))
		return
	}
	from := b.liveOrigin(&e.Info)
	m := unwrap(cmp.Or(e.RawMessage, e.Message))
	if e.RawMessage == nil {
		m.viewOnce, m.ephemeral = m.viewOnce || e.IsViewOnce, m.ephemeral || e.IsEphemeral
	}
	if from.Chat.Kind() == domain.ChannelChat && b.channelChange(from, e, m) {
		return
	}
	b.message(from, m)
}

// liveOrigin also records what a stanza says of the people in it.
func (b *builder) liveOrigin(info *types.MessageInfo) origin {
	b.sourceAliases(&info.MessageSource)
	from := b.origin(info.Chat, info.Sender, info.IsFromMe, info.ID, orNow(info.Timestamp))
	b.name(from.Sender, domain.ChosenName, info.PushName, from.Time)
	if info.VerifiedName != nil {
		b.name(from.Sender, domain.BusinessName, info.VerifiedName.Details.GetVerifiedName(), from.Time)
	}
	return from
}

func (b *builder) sourceAliases(source *types.MessageSource) {
	b.alias(source.Sender, source.SenderAlt)
	b.alias(source.Chat, source.RecipientAlt)
	for _, recipient := range source.BroadcastRecipients {
		b.alias(recipient.PN, recipient.LID)
	}
}

func (b *builder) undecryptable(e *events.UndecryptableMessage) {
	from := b.liveOrigin(&e.Info)
	switch {
	case e.UnavailableType == events.UnavailableTypeViewOnce:
		b.add(from, viewOnce(typeOfStanza(e.Info.MediaType)))
	case e.DecryptFailMode == events.DecryptFailHide, e.Info.Type == "reaction",
		e.Info.Edit != types.EditAttributeEmpty, e.Info.Category == "peer":
		// No row would ever take the place of these.
	default:
		b.add(from, placeholder())
	}
}

// typeOfStanza reads the media type that a stanza may state beside its ciphertext.
func typeOfStanza(mediaType string) domain.MessageType {
	switch mediaType {
	case "image":
		return domain.ImageMessage
	case "video", "gif", "ptv":
		return domain.VideoMessage
	case "audio", "ptt":
		return domain.AudioMessage
	}
	return domain.UnsupportedMessage
}
