package archive

import (
	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/text"
)

const isOnWhatsApp = isPerson + ` AND origin = 0`

// Contacts looks up the people on WhatsApp whom a name in an imported file may mean.
type Contacts struct{ r *Reader }

// Contacts is valid for as long as r.
func (r *Reader) Contacts() Contacts { return Contacts{r} }

// Resolve returns the person whom a selector means.
func (c Contacts) Resolve(selector string) (dedup.Party, error) {
	r := c.r
	person, err := r.Person(selector)
	if err != nil {
		return dedup.Nobody, err
	}
	p := r.party(r.byPublic(string(person.ID)))
	if p.origin != onWhatsApp {
		return dedup.Nobody, domain.Errorf(domain.NotFound, "%q is known only from imported files", person.Name).WithHint("Give a contact's name or phone number.")
	}
	return dedup.Party(p.id), nil
}

// Person describes a party.
func (c Contacts) Person(person dedup.Party) domain.Person {
	return c.r.showPerson(c.r.party(int64(person)))
}

// Phone is a person's number, or "".
func (c Contacts) Phone(person dedup.Party) string { return c.r.party(int64(person)).phone }

// Names lists, folded, the names that WhatsApp has given for a person.
func (c Contacts) Names(person dedup.Party) (names []string) {
	for _, source := range []domain.NameSource{domain.SavedName, domain.BusinessName, domain.ChosenName} {
		if name, _ := c.r.fact(int64(person), string(source)); name != "" {
			names = append(names, text.Fold(name))
		}
	}
	return names
}

// SavedExactlyAs lists the people whom the address book has under that very spelling.
func (c Contacts) SavedExactlyAs(name string) []dedup.Party {
	return importParties(c.r.loadParties(`name = ? AND folded = ? AND name_source = 'saved' AND `+isOnWhatsApp, name, text.Fold(name)))
}

// SavedAs ignores case and accents, and also finds the owner by a name from WhatsApp.
func (c Contacts) SavedAs(name string) []dedup.Party {
	return importParties(c.r.loadParties(`folded = ? AND folded != '' AND (name_source = 'saved' OR id = 1 AND name_source != 'file') AND `+isOnWhatsApp, text.Fold(name)))
}

// WithNumber lists the people who have a phone number.
func (c Contacts) WithNumber(number string) []dedup.Party {
	return importParties(c.r.byNumber(number, isOnWhatsApp))
}

// WithWords lists the people, other than the owner, whose names fit the words of a folded name.
func (c Contacts) WithWords(folded string) []dedup.Party {
	return importParties(c.r.byWords(folded, isNamedChat+` AND id != 1 AND `+isOnWhatsApp))
}

// MembersNamed lists the members of a group who are shown under a name.
func (c Contacts) MembersNamed(group dedup.Party, name string) []dedup.Party {
	return importParties(c.r.loadParties(`folded = ? AND id IN (SELECT person FROM members WHERE chat = ?)`, text.Fold(name), int64(group)))
}

func importParties(found []*party) []dedup.Party {
	return mapped(found, func(p *party) dedup.Party { return dedup.Party(p.id) })
}
