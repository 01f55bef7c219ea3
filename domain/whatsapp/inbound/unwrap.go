package inbound

import (
	"cmp"

	"go.mau.fi/whatsmeow/proto/waE2E"
)

// unwrapped is a message without its wrappers, and what they said. Message may be nil.
type unwrapped struct {
	*waE2E.Message
	viewOnce, ephemeral, edited, forwarded bool
	// copyOf is set for a second encoding of another message's photo or video, and may be for a change to one.
	copyOf *waE2E.MessageAssociation
}

// unwrap takes wrappers in any order and depth; whatsmeow's UnwrapRaw knows only some, in one order.
func unwrap(m *waE2E.Message) unwrapped {
	var u unwrapped
	for m != nil {
		u.Message = m
		u.viewOnce = u.viewOnce || isViewOnce(m)
		u.ephemeral = u.ephemeral || m.EphemeralMessage != nil
		u.edited = u.edited || m.EditedMessage != nil
		u.forwarded = u.forwarded || m.BotForwardedMessage != nil
		u.copyOf = cmp.Or(u.copyOf, copyAssociation(m))
		m = inner(m)
	}
	return u
}

// enclosed unwraps a body that u carries, to which u's wrappers apply too.
func (u unwrapped) enclosed(body *waE2E.Message) unwrapped {
	e := unwrap(body)
	e.viewOnce, e.ephemeral = e.viewOnce || u.viewOnce, e.ephemeral || u.ephemeral
	e.copyOf = cmp.Or(e.copyOf, u.copyOf)
	return e
}

func inner(m *waE2E.Message) *waE2E.Message {
	wrapper := cmp.Or(m.EphemeralMessage, m.ViewOnceMessage, m.ViewOnceMessageV2, m.ViewOnceMessageV2Extension,
		m.EditedMessage, m.DocumentWithCaptionMessage, m.LottieStickerMessage, m.AssociatedChildMessage,
		m.GroupMentionedMessage, m.SpoilerMessage, m.PollCreationMessageV4, m.PollCreationOptionImageMessage,
		m.EventCoverImage, m.BotInvokeMessage, m.BotTaskMessage, m.BotForwardedMessage, m.LimitSharingMessage,
		m.StatusMentionMessage, m.StatusAddYours, m.GroupStatusMentionMessage, m.GroupStatusMessage,
		m.GroupStatusMessageV2, m.QuestionMessage, m.QuestionReplyMessage, m.NewsletterAdminProfileMessage,
		m.NewsletterAdminProfileStatusMessage, m.NewsletterScheduledMessage, m.BotPlatformRegistrationSuccessMessage)
	return cmp.Or(m.DeviceSentMessage.GetMessage(), wrapper.GetMessage())
}

// isViewOnce looks at the outermost layer of m only.
func isViewOnce(m *waE2E.Message) bool {
	return m.ViewOnceMessage != nil && !isCard(m.ViewOnceMessage.Message) || cmp.Or(m.ViewOnceMessageV2, m.ViewOnceMessageV2Extension) != nil ||
		m.ImageMessage.GetViewOnce() || m.VideoMessage.GetViewOnce() || m.PtvMessage.GetViewOnce() ||
		m.AudioMessage.GetViewOnce() || m.ExtendedTextMessage.GetViewOnce()
}

// isCard reports whether m is a business message with buttons, and nothing else. Bots send these, Pix charges among them,
// in the oldest view-once wrapper, although only photos, videos and voice notes can be viewed once.
func isCard(m *waE2E.Message) bool {
	if m == nil {
		return false
	}
	card := false
	for field := range m.ProtoReflect().Range {
		switch name := field.Name(); {
		case name == "interactiveMessage", name == "buttonsMessage", name == "listMessage", name == "templateMessage":
			card = true
		case !protocolFields[name]:
			return false
		}
	}
	return card
}
