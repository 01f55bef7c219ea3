package actions

import (
	"cmp"
	"strings"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/store/archive"
)

var contactKind = kind{
	name: "contact", label: "contact ## action", verb: "SENDING A CONTACT TO",
	fields: []string{"contact", "name", "reply_to"}, plan: planContact, checkReadable: checkCardReadable,
}

func planContact(p *plan) error {
	if err := cmp.Or(requireText("contact", p.Contact, maxName), checkText("name", p.Name, maxName)); err != nil {
		return err
	}
	person, err := query(p, func(r *archive.Reader) (domain.Person, error) {
		person, err := r.Person(p.Contact)
		if numbers := phone.Readings(p.Contact, r.Country()); domain.HasCode(err, domain.NotFound) && len(numbers) > 0 {
			p.record.CardTyped = true
			return domain.Person{PlainName: numbers[0], Phone: numbers[0]}, nil
		}
		return person, err
	})
	if err != nil {
		return err
	}
	if person.Phone == "" {
		return invalid("WhatsApp has not shown that person's number").WithHint("Give the number as contact, with a name.")
	}
	if err := p.bindRecipient(); err != nil {
		return err
	}
	if p.record.CardTyped {
		person.Phone = p.asRegistered(person.Phone)
		person.PlainName = person.Phone
	}
	p.addCard(domain.ContactCard{Name: cmp.Or(strings.TrimSpace(p.Name), person.PlainName), Phones: []string{person.Phone}})
	return nil
}

func (p *plan) addCard(card domain.ContactCard) {
	p.out.Contacts = append(p.out.Contacts, card)
	p.describe("Contact: %s, %s", p.exposeLine(card.Name), p.exposeLine(strings.Join(card.Phones, ", ")))
}

func checkCardReadable(r *record, reader *archive.Reader) error {
	if cards := r.Message.Contacts; !r.CardTyped && len(cards) > 0 && reader.HidesNumber(cards[0].Phones[0]) {
		return domain.Errorf(domain.Forbidden, "the person on that card is outside read_allow").WithRemedy(domain.WidenList, "read_allow")
	}
	return nil
}
