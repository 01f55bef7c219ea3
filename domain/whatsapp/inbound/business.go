package inbound

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

// card gathers a business message as lines of text, with buttons in brackets.
type card struct {
	header     content // its attachment or place, if it has one
	lines      []string
	payment    *domain.Payment
	unreadable bool // a part made no sense, so the raw form must be kept
}

type cardHeader interface {
	GetDocumentMessage() *waE2E.DocumentMessage
	GetImageMessage() *waE2E.ImageMessage
	GetVideoMessage() *waE2E.VideoMessage
	GetLocationMessage() *waE2E.LocationMessage
}

func newCard(h cardHeader) *card {
	switch {
	case h.GetDocumentMessage() != nil:
		return &card{header: documentContent(h.GetDocumentMessage())}
	case h.GetImageMessage() != nil:
		return &card{header: imageContent(h.GetImageMessage())}
	case h.GetVideoMessage() != nil:
		return &card{header: videoContent(h.GetVideoMessage())}
	case h.GetLocationMessage() != nil:
		return &card{header: locationContent(h.GetLocationMessage())}
	}
	return &card{}
}

// interactiveCard is newCard for the header that can also show a product.
func interactiveCard(h *waE2E.InteractiveMessage_Header) *card {
	if product := h.GetProductMessage(); product != nil {
		return &card{header: productContent(product)}
	}
	return newCard(h)
}

func (c *card) addLines(lines ...string) { c.lines = append(c.lines, lines...) }

func (c *card) button(label, detail string) {
	c.addLines(join(" ", onIf(label != "", "["+label+"]"), detail))
}

func (c *card) content(context *waE2E.ContextInfo) content {
	out := c.header
	out.context, out.Text = context, lines(out.Text, lines(c.lines...))
	switch {
	case c.payment != nil:
		out.Type, out.Details.Payment = domain.PaymentMessage, c.payment
	case c.unreadable, out.Type == "" && out.Text == "":
		out.Type = domain.UnsupportedMessage
	case out.Type == "":
		out.Type = domain.TextMessage
	}
	return out
}

func interactiveContent(m *waE2E.InteractiveMessage) content {
	c := interactiveCard(m.Header)
	if audio := m.Footer.GetAudioMessage(); audio != nil && c.header.Type == "" {
		c.header = audioContent(audio)
	}
	for _, part := range append([]*waE2E.InteractiveMessage{m}, m.GetCarouselMessage().GetCards()...) {
		c.addLines(part.GetHeader().GetTitle(), part.GetHeader().GetSubtitle(), part.GetBody().GetText(), part.GetFooter().GetText())
		if product := part.GetHeader().GetProductMessage(); product != nil && part != m {
			c.addLines(productText(product))
		}
		c.addLines(part.GetBloksWidget().GetFallback())
		for _, button := range part.GetNativeFlowMessage().GetButtons() {
			c.flowButton(button.GetName(), button.GetButtonParamsJSON())
		}
	}
	return c.content(m.ContextInfo)
}

func templateContent(m *waE2E.TemplateMessage) content {
	if interactive := m.GetInteractiveMessageTemplate(); interactive != nil {
		c := interactiveContent(interactive)
		c.context = cmp.Or(m.ContextInfo, c.context)
		return c
	}
	template := cmp.Or(m.HydratedTemplate, m.GetHydratedFourRowTemplate())
	c := newCard(template)
	c.addLines(template.GetHydratedTitleText(), template.GetHydratedContentText(), template.GetHydratedFooterText())
	for _, button := range template.GetHydratedButtons() {
		c.button(button.GetQuickReplyButton().GetDisplayText(), "")
		c.button(button.GetUrlButton().GetDisplayText(), button.GetUrlButton().GetURL())
		c.button(button.GetCallButton().GetDisplayText(), button.GetCallButton().GetPhoneNumber())
	}
	return c.content(m.ContextInfo)
}

func buttonsContent(m *waE2E.ButtonsMessage) content {
	c := newCard(m)
	c.addLines(m.GetText(), m.GetContentText(), m.GetFooterText())
	for _, button := range m.Buttons {
		c.button(button.GetButtonText().GetDisplayText(), "")
		c.flowButton(button.GetNativeFlowInfo().GetName(), button.GetNativeFlowInfo().GetParamsJSON())
	}
	return c.content(m.ContextInfo)
}

func listContent(m *waE2E.ListMessage) content {
	var c card
	c.addLines(m.GetTitle(), m.GetDescription(), m.GetFooterText())
	for _, section := range m.Sections {
		c.addLines(section.GetTitle())
		for _, row := range section.GetRows() {
			c.button(row.GetTitle(), row.GetDescription())
		}
	}
	return c.content(m.ContextInfo)
}

// maxCards is three times what WhatsApp allows. The time to store a carousel is quadratic in its pictures.
const maxCards = 30

// carouselPictures adds a row for each card's file, after the carousel's own row, which has the text of all cards.
func (b *builder) carouselPictures(from origin, m unwrapped, carousel domain.Incoming) {
	interactive := cmp.Or(m.InteractiveMessage, m.TemplateMessage.GetInteractiveMessageTemplate())
	if carousel.Details.ViewOnce || from.Sender == "" {
		return
	}
	cards := interactive.GetCarouselMessage().GetCards()
	for i, card := range cards[:min(len(cards), maxCards)] {
		picture := interactiveCard(card.GetHeader()).header
		if picture.File == nil || picture.Details.ViewOnce {
			continue
		}
		part := from
		part.ID = domain.PartPrefix + strings.TrimPrefix(syntheticID(from.ID, strconv.Itoa(i)), domain.SyntheticPrefix)
		row := picture.Incoming
		row.Text = domain.Plain(cmp.Or(card.GetHeader().GetTitle(), row.Text))
		row.Details.Forwarded = carousel.Details.Forwarded
		row.Details.Disappearing = carousel.Details.Disappearing
		row.Ends = carousel.Ends
		b.add(part, row)

		at := from.Time.Add(time.Duration(i) * time.Millisecond) // changes of one kind and time are one change
		b.Changes = append(b.Changes, domain.Change{Target: from.Key, Kind: domain.ChangePart, Actor: from.Sender, At: at, Value: part.ID})
	}
}
