package sandbox

import (
	"cmp"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/proto"
)

func unwrap(m *waE2E.Message) *waE2E.Message {
	for {
		inner := cmp.Or(m.GetDeviceSentMessage().GetMessage(), m.GetEphemeralMessage().GetMessage(), m.GetViewOnceMessageV2().GetMessage(),
			m.GetDocumentWithCaptionMessage().GetMessage(), m.GetEditedMessage().GetMessage(), m.GetAssociatedChildMessage().GetMessage())
		if inner == nil {
			return m
		}
		m = inner
	}
}

// isRevoke looks for a key too, because REVOKE is the zero value of the type.
func isRevoke(m *waE2E.Message) bool {
	p := m.GetProtocolMessage()
	return p.GetKey() != nil && p.GetType() == waE2E.ProtocolMessage_REVOKE
}

func textOf(m *waE2E.Message) string {
	m = unwrap(m)
	return cmp.Or(m.GetConversation(), m.GetExtendedTextMessage().GetText(), m.GetReactionMessage().GetText(),
		m.GetImageMessage().GetCaption(), m.GetVideoMessage().GetCaption(), m.GetDocumentMessage().GetCaption())
}

// withCaption returns a copy of m with another caption, or nil if m cannot have one.
func withCaption(m *waE2E.Message, caption string) *waE2E.Message {
	switch m = proto.CloneOf(unwrap(m)); {
	case m.GetImageMessage() != nil:
		m.ImageMessage.Caption = &caption
	case m.GetVideoMessage() != nil:
		m.VideoMessage.Caption = &caption
	case m.GetDocumentMessage() != nil:
		m.DocumentMessage.Caption = &caption
	default:
		return nil
	}
	return m
}

// attached is what all kinds of attachment have in common.
type attached interface {
	GetDirectPath() string
	GetMediaKey() []byte
	GetFileSHA256() []byte
	GetFileEncSHA256() []byte
	GetFileLength() uint64
	GetMimetype() string
	GetContextInfo() *waE2E.ContextInfo
}

func attachment(m *waE2E.Message) (attached, MediaKind) {
	switch m = unwrap(m); {
	case m.GetImageMessage() != nil:
		return m.ImageMessage, Image
	case m.GetVideoMessage() != nil:
		return m.VideoMessage, Video
	case m.GetAudioMessage() != nil:
		return m.AudioMessage, Audio
	case m.GetDocumentMessage() != nil:
		return m.DocumentMessage, Document
	case m.GetStickerMessage() != nil:
		return m.StickerMessage, Sticker
	}
	return nil, ""
}

func stanzaType(m *waE2E.Message) string {
	if file, _ := attachment(m); file != nil {
		return "media"
	}
	if unwrap(m).GetReactionMessage() != nil {
		return "reaction"
	}
	return "text"
}
