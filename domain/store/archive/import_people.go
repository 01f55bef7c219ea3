package archive

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/text"
)

const isOnWhatsApp = isPerson + ` AND origin = 0`

// PartyOf returns the person on WhatsApp whom a selector means.
func (r *Reader) PartyOf(selector string) (Party, error) {
	person, err := r.Person(selector)
	if err != nil {
		return Nobody, err
	}
	p := r.party(r.byPublic(string(person.ID)))
	if p.origin != onWhatsApp {
		return Nobody, domain.Errorf(domain.NotFound, "%q is known only from imported files", person.Name).WithHint("Give a contact's name or phone number.")
	}
	return Party(p.id), nil
}

// Known returns the one person on WhatsApp whom a name in a group's file certainly means, or Nobody: the holder
// of that phone number, or the only contact saved under exactly that name, unless the name may be another member's.
func (r *Reader) Known(group Party, name string) Party {
	matches := r.load(`name = ? AND folded = ? AND name_source = 'saved' AND `+isOnWhatsApp, name, text.Fold(name))
	if len(matches) == 0 && strings.HasPrefix(name, "+") {
		matches = r.byNumber(name, isOnWhatsApp)
	} else if len(matches) == 1 && matches[0].id != owner && r.GoesBy(Owner, name) {
		return Nobody
	}
	if len(matches) != 1 {
		return Nobody
	}
	const isMember = `id IN (SELECT person FROM members WHERE chat = ?)`
	namesakes := r.load(`folded = ? AND `+isMember, text.Fold(name), int64(group))
	if len(namesakes) > 0 && !slices.Contains(namesakes, matches[0]) && !strings.HasPrefix(name, "+") {
		return Nobody
	}
	return Party(matches[0].id)
}

// GoesBy reports whether a person has a name, from whatever source, or a number.
func (r *Reader) GoesBy(person Party, name string) bool {
	if p := r.party(int64(person)); p.phone != "" && phone.Same(p.phone, "+"+phone.Digits(name)) {
		return true
	}
	return slices.Contains(r.foldedNames(person), text.Fold(strings.TrimPrefix(name, domain.ChosenMark)))
}

func (r *Reader) foldedNames(person Party) (names []string) {
	for _, source := range []domain.NameSource{domain.SavedName, domain.BusinessName, domain.ChosenName} {
		if name, _ := r.fact(int64(person), string(source)); name != "" {
			names = append(names, text.Fold(name))
		}
	}
	return names
}

// ContactInstead returns whom the address book gives for a name or a number in a file, if that is not person.
func (r *Reader) ContactInstead(person Party, name string) (domain.Person, bool) {
	if person == Owner && r.GoesBy(Owner, name) {
		return domain.Person{}, false
	}
	saved := r.load(`folded = ? AND folded != '' AND (name_source = 'saved' OR id = 1 AND name_source != 'file') AND `+isOnWhatsApp, text.Fold(name))
	return r.anyBut(person, append(saved, r.byNumber(name, isOnWhatsApp)...))
}

// LikelierThan returns somebody else whom a name in a file fits, in part at least, if it has no word of person's names.
func (r *Reader) LikelierThan(person Party, name string) (domain.Person, bool) {
	folded := text.Fold(strings.TrimPrefix(name, domain.ChosenMark))
	own := strings.Fields(strings.Join(r.foldedNames(person), " "))
	if slices.ContainsFunc(strings.Fields(folded), func(word string) bool { return slices.Contains(own, word) }) {
		return domain.Person{}, false
	}
	return r.anyBut(person, r.byWords(folded, isNamedChat+` AND id != 1 AND `+isOnWhatsApp))
}

// anyBut returns the first of matches, unless person is among them.
func (r *Reader) anyBut(person Party, matches []*party) (domain.Person, bool) {
	if len(matches) == 0 || slices.Contains(matches, r.party(int64(person))) {
		return domain.Person{}, false
	}
	return r.showPerson(matches[0]), true
}
