package inbound

import (
	"cmp"
	"slices"
	"strings"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

// content is what a message says, whoever sent it. Its Text is still as the sender wrote it,
// and its Type is "" when there is nothing to show.
type content struct {
	domain.Incoming
	context *waE2E.ContextInfo
	// answers is set by the kinds that name a message without quoting it.
	answers *waCommon.MessageKey
}

// read is the only way from a protobuf to content, so that nothing of a view-once message gets past it.
func read(m unwrapped) content {
	if m.Message == nil {
		return content{}
	}
	c := contentOf(m.Message)
	switch {
	case c.Type == "":
	case m.viewOnce || c.Details.ViewOnce:
		c.Incoming = viewOnce(c.Type)
	case c.Type == domain.UnsupportedMessage:
		c.Details.Unsupported, c.Raw = fieldName(m.Message), rawForm(m.Message)
	}
	return c
}

func contentOf(m *waE2E.Message) content {
	poll := cmp.Or(m.PollCreationMessage, m.PollCreationMessageV2, m.PollCreationMessageV3, m.PollCreationMessageV5, m.PollCreationMessageV6)
	results := cmp.Or(m.PollResultSnapshotMessage, m.PollResultSnapshotMessageV3)
	switch {
	case m.GetConversation() != "":
		return textContent(nil, *m.Conversation)
	case m.ExtendedTextMessage != nil:
		return extendedContent(m.ExtendedTextMessage)
	case m.RichResponseMessage != nil:
		return richContent(m.RichResponseMessage)

	case m.ImageMessage != nil:
		return imageContent(m.ImageMessage)
	case m.VideoMessage != nil, m.PtvMessage != nil:
		return videoContent(cmp.Or(m.VideoMessage, m.PtvMessage))
	case m.AudioMessage != nil:
		return audioContent(m.AudioMessage)
	case m.DocumentMessage != nil:
		return documentContent(m.DocumentMessage)
	case m.StickerMessage != nil:
		return mediaContent(domain.StickerMessage, m.StickerMessage)
	case m.StickerPackMessage != nil:
		return stickerPackContent(m.StickerPackMessage)
	case m.MusicMessage != nil:
		music := m.MusicMessage
		return textContent(music.ContextInfo, join(" · ", music.EmbeddedMusic.GetTitle(), music.EmbeddedMusic.GetAuthor()), music.GetSongUri())
	case m.AlbumMessage != nil:
		return albumContent(m.AlbumMessage)

	case m.LocationMessage != nil:
		return locationContent(m.LocationMessage)
	case m.LiveLocationMessage != nil:
		return liveLocationContent(m.LiveLocationMessage)
	case m.ContactMessage != nil:
		return contactsContent(m.ContactMessage.ContextInfo, m.ContactMessage)
	case m.ContactsArrayMessage != nil:
		return contactsContent(m.ContactsArrayMessage.ContextInfo, m.ContactsArrayMessage.Contacts...)
	case poll != nil:
		return pollContent(poll)
	case results != nil:
		return pollResultsContent(results)
	case m.EventMessage != nil:
		return eventContent(m.EventMessage)
	case m.EventInviteMessage != nil:
		return eventInviteContent(m.EventInviteMessage)
	case m.ScheduledCallCreationMessage != nil:
		return scheduledCallContent(m.ScheduledCallCreationMessage)
	case m.ScheduledCallEditMessage.GetEditType() == waE2E.ScheduledCallEditMessage_CANCEL:
		return eventContent(&waE2E.EventMessage{IsCanceled: new(true)}).answering(m.ScheduledCallEditMessage.Key)
	case m.CallLogMesssage != nil:
		return callLogContent(m.CallLogMesssage)

	case m.RequestPaymentMessage != nil:
		return paymentRequestContent(m.RequestPaymentMessage)
	case m.SendPaymentMessage != nil:
		return paymentContent(m.SendPaymentMessage.NoteMessage, domain.Payment{})
	case m.DeclinePaymentRequestMessage != nil:
		return paymentContent(nil, domain.Payment{Status: "declined"}).answering(m.DeclinePaymentRequestMessage.Key)
	case m.CancelPaymentRequestMessage != nil:
		return paymentContent(nil, domain.Payment{Status: "canceled"}).answering(m.CancelPaymentRequestMessage.Key)
	case m.PaymentReminderMessage != nil:
		return reminderContent(m.PaymentReminderMessage)
	case m.SplitPaymentMessage != nil:
		split := m.SplitPaymentMessage
		return describedPayment(split.ContextInfo, split.GetDescription(), money(split.TotalAmount))
	case m.InvoiceMessage != nil:
		return invoiceContent(m.InvoiceMessage)
	case m.OrderMessage != nil:
		return orderContent(m.OrderMessage)
	case m.ProductMessage != nil:
		return productContent(m.ProductMessage)

	case m.InteractiveMessage != nil:
		return interactiveContent(m.InteractiveMessage)
	case m.TemplateMessage != nil, m.HighlyStructuredMessage.GetHydratedHsm() != nil:
		return templateContent(cmp.Or(m.TemplateMessage, m.HighlyStructuredMessage.GetHydratedHsm()))
	case m.ButtonsMessage != nil:
		return buttonsContent(m.ButtonsMessage)
	case m.ListMessage != nil:
		return listContent(m.ListMessage)
	case m.InteractiveResponseMessage != nil:
		return formContent(m.InteractiveResponseMessage)
	case m.TemplateButtonReplyMessage != nil:
		return textContent(m.TemplateButtonReplyMessage.ContextInfo, m.TemplateButtonReplyMessage.GetSelectedDisplayText())
	case m.ButtonsResponseMessage != nil:
		return textContent(m.ButtonsResponseMessage.ContextInfo, m.ButtonsResponseMessage.GetSelectedDisplayText())
	case m.ListResponseMessage != nil:
		return textContent(m.ListResponseMessage.ContextInfo, m.ListResponseMessage.GetTitle(), m.ListResponseMessage.GetDescription())

	case m.GroupInviteMessage != nil:
		return textContent(m.GroupInviteMessage.ContextInfo, m.GroupInviteMessage.GetGroupName(), m.GroupInviteMessage.GetCaption())
	case m.NewsletterAdminInviteMessage != nil:
		invite := m.NewsletterAdminInviteMessage
		return textContent(invite.ContextInfo, invite.GetNewsletterName(), invite.GetCaption())
	case m.NewsletterFollowerInviteMessageV2 != nil:
		invite := m.NewsletterFollowerInviteMessageV2
		return textContent(invite.ContextInfo, invite.GetNewsletterName(), invite.GetCaption())
	case m.QuestionResponseMessage != nil:
		return textContent(nil, m.QuestionResponseMessage.GetText()).answering(m.QuestionResponseMessage.Key)
	case m.StatusQuestionAnswerMessage != nil:
		return textContent(nil, m.StatusQuestionAnswerMessage.GetText()).answering(m.StatusQuestionAnswerMessage.Key)
	case m.StatusQuotedMessage != nil:
		return textContent(nil, m.StatusQuotedMessage.GetText()).answering(m.StatusQuotedMessage.OriginalStatusID)

	case m.PlaceholderMessage != nil && m.PlaceholderMessage.GetType() == waE2E.PlaceholderMessage_MASK_LINKED_DEVICES:
		return content{Incoming: system(domain.Notice{Kind: domain.NoticePhoneOnly})}
	case m.RequestPhoneNumberMessage != nil, m.PaymentInviteMessage != nil, m.SplitPaymentUpdateMessage != nil, m.StatusNotificationMessage != nil:
		return content{Incoming: system(domain.Notice{Kind: domain.NoticeOther, Value: fieldName(m)})}
	case m.PinInChatMessage != nil:
		return content{Incoming: system(domain.Notice{Kind: domain.NoticePinned})}
	case m.KeepInChatMessage != nil:
		return content{Incoming: system(domain.Notice{Kind: domain.NoticeOther, Value: "EPHEMERAL_KEEP_IN_CHAT"})}
	default:
		return unknownContent(m)
	}
}

func newContent(kind domain.MessageType, context *waE2E.ContextInfo, text string) content {
	return content{Incoming: domain.Incoming{Type: kind, Text: text}, context: context}
}

func (c content) answering(key *waCommon.MessageKey) content {
	c.answers = key
	return c
}

// textContent is a text message of some lines. Without text it is unsupported, since its real content was not understood.
func textContent(context *waE2E.ContextInfo, parts ...string) content {
	if text := lines(parts...); text != "" {
		return newContent(domain.TextMessage, context, text)
	}
	return newContent(domain.UnsupportedMessage, context, "")
}

// lines joins the parts that are not empty.
func lines(parts ...string) string { return join("\n", parts...) }

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// plainName is a name that a sender chose, in the form in which it is stored.
func plainName(name string) string { return strings.TrimSpace(domain.Plain(name)) }

// shortName is a name that is also cut short, because a page of results cuts only a message's text.
func shortName(name string) string { return excerpt(plainName(name)) }
