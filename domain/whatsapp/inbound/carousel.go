package inbound

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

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
		picture := cardPicture(card.GetHeader())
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

func cardPicture(header *waE2E.InteractiveMessage_Header) content {
	if product := header.GetProductMessage(); product != nil {
		return productContent(product)
	}
	return newCard(header).header
}
