package importer

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/phone"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// contacts decides which person on WhatsApp a name in a file means.
type contacts struct{ archive.Contacts }

// inGroup returns the one person whom a name in a group's file certainly means, or Nobody: the holder of that
// phone number, or the only contact saved under exactly that name, unless the name may be another member's.
func (c contacts) inGroup(group dedup.Party, name string) dedup.Party {
	isNumber := strings.HasPrefix(name, "+")
	matches := c.SavedExactlyAs(name)
	if len(matches) == 0 && isNumber {
		matches = c.WithNumber(name)
	} else if len(matches) == 1 && matches[0] != dedup.Owner && c.isCalled(dedup.Owner, name) {
		return dedup.Nobody
	}
	if len(matches) != 1 {
		return dedup.Nobody
	}
	if members := c.MembersNamed(group, name); len(members) > 0 && !slices.Contains(members, matches[0]) && !isNumber {
		return dedup.Nobody
	}
	return matches[0]
}

// isCalled reports whether name is one of a person's names, or that person's number.
func (c contacts) isCalled(person dedup.Party, name string) bool {
	if number := c.Phone(person); number != "" && phone.Same(number, "+"+phone.Digits(name)) {
		return true
	}
	return slices.Contains(c.Names(person), text.Fold(strings.TrimPrefix(name, domain.ChosenMark)))
}

// savedOther describes the contact whom the address book gives for a name or a number, if that is not person.
func (c contacts) savedOther(person dedup.Party, name string) (string, bool) {
	if person == dedup.Owner && c.isCalled(dedup.Owner, name) {
		return "", false
	}
	return c.firstOther(person, append(c.SavedAs(name), c.WithNumber(name)...))
}

// likelierOther describes somebody else whom a name fits, at least in part, if it shares no word with person's names.
func (c contacts) likelierOther(person dedup.Party, name string) (string, bool) {
	folded := text.Fold(strings.TrimPrefix(name, domain.ChosenMark))
	own := strings.Fields(strings.Join(c.Names(person), " "))
	if slices.ContainsFunc(strings.Fields(folded), func(word string) bool { return slices.Contains(own, word) }) {
		return "", false
	}
	return c.firstOther(person, c.WithWords(folded))
}

// firstOther describes the first of matches, unless there is none or person is among them.
func (c contacts) firstOther(person dedup.Party, matches []dedup.Party) (string, bool) {
	if len(matches) == 0 || slices.Contains(matches, person) {
		return "", false
	}
	other := c.Person(matches[0])
	if other.Phone == "" || other.Phone == other.Name {
		return other.Name, true
	}
	return other.Name + " (" + other.Phone + ")", true
}
