package actions

import (
	"cmp"
	"strings"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/store/archive"
)

var contactKind = kind{name: "contact", label: "contact ## action", fields: "contact name reply_to", portuguese: "ENVIAR CONTATO PARA", english: "SENDING A CONTACT TO", plan: planContact}

func planContact(p *plan) error {
	if err := cmp.Or(requireText("contact", p.Contact, maxName), checkText("name", p.Name, maxName)); err != nil {
		return err
	}
	var person domain.Person
	err := p.read(func(r *archive.Reader) (err error) {
		person, err = r.Person(p.Contact)
		if numbers := phone.Readings(p.Contact, r.Country()); domain.HasCode(err, domain.NotFound) && len(numbers) > 0 {
			person, err = domain.Person{PlainName: numbers[0], Phone: numbers[0]}, nil
			p.record.CardTyped = true
		}
		return err
	})
	if err != nil {
		return err
	}
	if person.Phone == "" {
		return invalid("WhatsApp has not shown that person's number").WithHint("Give the number as contact, with a name.")
	}
	if err := p.addressee(); err != nil {
		return err
	}
	p.card(domain.ContactCard{Name: cmp.Or(strings.TrimSpace(p.Name), person.PlainName), Phones: []string{person.Phone}})
	return nil
}

func (p *plan) card(card domain.ContactCard) {
	p.out.Contacts = append(p.out.Contacts, card)
	p.say("Contato: %s, %s", "Contact: %s, %s", p.field(card.Name), p.field(strings.Join(card.Phones, ", ")))
}
