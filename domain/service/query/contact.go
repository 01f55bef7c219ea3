package query

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/store/archive"
)

// Contact is what the archive and WhatsApp know of a person.
type Contact struct {
	domain.Contact
	About string `json:"about,omitempty"`
	// OnWhatsApp is nil when WhatsApp was not asked, or did not answer.
	OnWhatsApp *bool `json:"on_whatsapp,omitempty"`
	// WhyUnknown says why WhatsApp did not answer.
	WhyUnknown string `json:"-"`
}

// Contact describes the person with an ID, a name or a number. It asks WhatsApp about a number that the archive lacks.
func (s *Service) Contact(ctx context.Context, selector string) (contact Contact, err error) {
	var address domain.Address
	var spellings []string // of an unknown number
	load := func(r *archive.Reader) error {
		person, err := r.LikelyPerson(selector)
		if domain.HasCode(err, domain.NotFound) {
			spellings = phone.Readings(selector, r.Country())
		}
		if err == nil {
			contact.Contact, address, err = r.Contact(person.ID)
		}
		return err
	}
	err = s.cfg.Gate.Read(ctx, load)
	if len(spellings) > 0 {
		if selector, err = s.cfg.Connection.Lookup(ctx, spellings); err != nil {
			return contact, err
		}
		if selector == "" {
			contact.Phone, contact.PlainName = spellings[0], spellings[0]
			contact.NameSource = domain.NumberAsName
			contact.OnWhatsApp = new(false)
			return contact, nil
		}
		err = s.cfg.Gate.Read(ctx, load)
	}
	if err != nil || address == "" {
		return contact, err
	}
	if live, err := s.cfg.Connection.ProfileOf(ctx, address); err != nil {
		contact.WhyUnknown = domain.AsError(err).Message
	} else {
		contact.About, contact.OnWhatsApp = live.About, &live.OnWhatsApp
	}
	return contact, nil
}
