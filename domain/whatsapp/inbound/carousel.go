package inbound

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

// mostCards is three times what WhatsApp allows. Storing a carousel takes time by the square of its pictures.
const mostCards = 30

// carouselPictures follows a carousel, whose row has the words of all its cards, with a row for each card's file.
func (b *builder) carouselPictures(from origin, m unwrapped, carousel domain.Incoming) {
	interactive := cmp.Or(m.InteractiveMessage, m.TemplateMessage.GetInteractiveMessageTemplate())
	if carousel.Details.ViewOnce || from.Sender == "" {
		return
	}
	cards := interactive.GetCarouselMessage().GetCards()
	for i, card := range cards[:min(len(cards), mostCards)] {
		picture := cardPicture(card.GetHeader())
		if picture.File == nil || picture.Details.ViewOnce {
			continue
		}
		part := from
		part.ID = domain.PartPrefix + strings.TrimPrefix(syntheticID(from.ID, strconv.Itoa(i)), domain.SyntheticPrefix)
		row := picture.Incoming
		row.Text = domain.Plain(cmp.Or(card.GetHeader().GetTitle(), row.Text))
		row.Details.Forwarded, row.Details.Disappearing = carousel.Details.Forwarded, carousel.Details.Disappearing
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
