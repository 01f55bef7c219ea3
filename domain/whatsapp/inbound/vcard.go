package inbound

import (
	"cmp"
	"slices"
	"strings"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

func contactsContent(context *waE2E.ContextInfo, contacts ...*waE2E.ContactMessage) content {
	if len(contacts) == 0 {
		return newContent(domain.UnsupportedMessage, context, "")
	}
	c := newContent(domain.ContactMessage, context, "")
	for _, contact := range contacts {
		card := readVCard(contact.GetVcard())
		card.Name = cmp.Or(plainName(contact.GetDisplayName()), card.Name)
		c.Details.Contacts = append(c.Details.Contacts, card)
	}
	return c
}

var unfolder = strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "")

// readVCard reads lines such as "item1.TEL;waid=5511900000001:(11) 90000-0001".
// It prefers the waid, which has the country code however the number was typed.
func readVCard(vcard string) (card domain.ContactCard) {
	for line := range strings.Lines(unfolder.Replace(vcard)) {
		head, value, _ := strings.Cut(line, ":")
		property, parameters, _ := strings.Cut(strings.ToLower(head), ";")
		value = plainName(value)
		switch property[strings.LastIndexByte(property, '.')+1:] {
		case "fn":
			card.Name = value
		case "tel":
			if _, waid, _ := strings.Cut(parameters, "waid="); leadingDigits(waid) != "" {
				value = "+" + leadingDigits(waid)
			}
			if value = strings.TrimPrefix(value, "tel:"); value != "" && !slices.Contains(card.Phones, value) {
				card.Phones = append(card.Phones, value)
			}
		}
	}
	return card
}
