package redact

import (
	"crypto/sha256"
	"strings"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/text"
)

// Person is somebody to hide, with all that they are known by.
type Person struct {
	// IDs has the present one first, which gives the pseudonym. It is never empty.
	IDs []domain.PersonID
	// Chats are the direct chats with them.
	Chats []domain.ChatID
	Names []string
	// Phones are in E.164.
	Phones []string
}

// tagLength is that of the code in a pseudonym. Among a thousand people, the odds that two have the same are 1 in 1,500.
const tagLength = 6

// alias is a pseudonym in use.
type alias struct {
	// name stands where the person's name would, and mark in running text.
	name, mark string
	counter    counter
}

// cast is the people who go under pseudonyms.
type cast struct {
	// prefix starts every pseudonym.
	prefix string
	byID   map[domain.PersonID]*alias
	byName map[string]*alias
	byChat map[domain.ChatID]*alias
	// untouched has the names that were last found to hold nothing, which spares looking again with each message.
	untouched map[domain.PersonID]string
	// hiddenIDs maps the contact and chat IDs of hidden people to those that replace them.
	hiddenIDs map[string]string
	// bearers has, for each distinctive word of a hidden person's name, that person, or nil if others have it too.
	bearers map[string]*alias
}

func newCast(lang domain.Language) cast {
	return cast{
		prefix: text.T(lang, "Person ## pseudonym") + " ",
		byID:   map[domain.PersonID]*alias{}, byName: map[string]*alias{}, byChat: map[domain.ChatID]*alias{},
		untouched: map[domain.PersonID]string{}, hiddenIDs: map[string]string{}, bearers: map[string]*alias{},
	}
}

func (c *cast) noteBearer(word string, bearer *alias) {
	if other, isKnown := c.bearers[word]; isKnown && other != bearer {
		bearer = nil
	}
	c.bearers[word] = bearer
}

// codeOf derives 32 characters from an opaque ID, which they do not reveal. The first is a letter.
func codeOf(purpose, id string) string {
	const digits = 10
	code := sha256.Sum256([]byte(purpose + " " + id))
	letters := domain.IDAlphabet[digits:]
	first := letters[int(code[0])%len(letters)]
	for i, b := range code {
		code[i] = domain.IDAlphabet[int(b)%len(domain.IDAlphabet)]
	}
	return string(first) + string(code[1:])
}

func tagOf(id domain.PersonID) string { return strings.ToUpper(codeOf("pseudonym", string(id))) }

// aliasOf returns a person's pseudonym, which is made at first need. If another has taken it, it is made longer.
func (c *cast) aliasOf(id domain.PersonID, counted counter) *alias {
	if known := c.byID[id]; known != nil {
		return known
	}
	code := tagOf(id)
	length := tagLength
	for c.byName[c.prefix+code[:length]] != nil {
		length++
	}
	name := c.prefix + code[:length]
	a := &alias{name: name, mark: "[" + name + "]", counter: counted}
	c.byID[id], c.byName[a.name] = a, a
	delete(c.untouched, id)
	return a
}

func (r *Redactor) addPerson(p Person, c counter) {
	a := r.cast.aliasOf(p.IDs[0], c)
	hideID := func(id, prefix, source string) {
		const idLength = 10
		r.cast.hiddenIDs[id] = prefix + codeOf("id", source)[:idLength]
		r.addText(strings.TrimPrefix(id, prefix), c)
	}
	for _, id := range p.IDs {
		r.cast.byID[id] = a
		hideID(string(id), id.Prefix(), string(p.IDs[0]))
	}
	for _, id := range p.Chats {
		r.cast.byChat[id] = a
		hideID(string(id), id.Prefix(), string(id))
	}
	for _, number := range p.Phones {
		r.numbers.add(number, c)
	}
	for _, written := range p.Names {
		if digits := phone.Digits(written); digits != "" {
			r.numbers.add("+"+digits, c)
		} else {
			r.addName(written, a)
		}
	}
}

// Meet takes note of the people in a chat, before any of its text is redacted. Their numbers are then found
// in any form, and their names are not taken for those of hidden people.
func (r *Redactor) Meet(people []domain.Person) {
	clear(r.cast.untouched)
	for _, p := range people {
		if r.isHidden(p.ID) {
			continue
		}
		if r.rules.Phones {
			r.numbers.add(p.Phone, phones)
		}
		if len(r.cast.bearers) > 0 && r.cast.byID[p.ID] == nil {
			r.keepName(p.PlainName)
		}
	}
}

func (r *Redactor) isHidden(id domain.PersonID) bool { return r.cast.hiddenIDs[string(id)] != "" }

// Pseudonym returns the name under which a person is to be shown, or "" if that is their own. Besides the hidden,
// those have one of whose name nothing would be left to tell them from others, as when it is their number. It counts nothing.
func (r *Redactor) Pseudonym(id domain.PersonID, name string) string {
	if known := r.cast.byID[id]; known != nil {
		return known.name
	}
	if r.rules.Phones && phone.Digits(strings.Map(unmasked, name)) != "" {
		return r.cast.aliasOf(id, phones).name
	}
	spans := r.find(name)
	if len(spans) == 0 {
		return ""
	}
	done := 0
	for _, found := range spans {
		if len(wordsOf(name[done:max(done, found.start)])) > 0 {
			return ""
		}
		done = max(done, found.end)
	}
	if len(wordsOf(name[done:])) > 0 {
		return ""
	}
	return r.cast.aliasOf(id, spans[0].counter).name
}

// unmasked puts a digit for each dot with which WhatsApp hides part of a number.
func unmasked(r rune) rune {
	if r == '∙' || r == '•' {
		return '0'
	}
	return r
}

// findPseudonyms marks and counts those that the archive has put in mentions and notices.
func (r *Redactor) findPseudonyms() {
	source, prefix := r.scan.source, r.cast.prefix
	for at := 0; ; {
		skipped := strings.Index(source[at:], prefix)
		if skipped < 0 {
			return
		}
		start := at + skipped
		at = start + len(prefix)
		for end := min(len(source), at+2*tagLength); end >= at+tagLength; end-- { // the text after a mention may be glued to it
			a := r.cast.byName[source[start:end]]
			if a == nil {
				continue
			}
			found := span{start, end, a.mark, a.counter}
			if start > 0 && strings.HasPrefix(source[start-1:], a.mark) { // the text has been redacted before
				found = span{start - 1, end + 1, a.mark, noRule}
			}
			r.scan.spans = append(r.scan.spans, found)
			break
		}
	}
}

// IsPseudonym reports whether a name is one that r has given.
func (r *Redactor) IsPseudonym(name string) bool { return r.cast.byName[name] != nil }

// Name redacts a field that holds somebody's name, which may be a pseudonym already.
func (r *Redactor) Name(name string) string {
	if a := r.cast.byName[name]; a != nil {
		r.count(a.counter)
		return name
	}
	return r.Text(name)
}

// shownID is the contact or chat ID to show. A hidden person's gives way to one that opens nothing, and is the same in every export.
func shownID[T domain.PersonID | domain.ChatID](r *Redactor, id T) T {
	if other := r.cast.hiddenIDs[string(id)]; other != "" {
		r.edits++
		return T(other)
	}
	return id
}

// Phone redacts a field that holds nothing but a phone number.
func (r *Redactor) Phone(number string) string {
	redacted := r.Text(number)
	if number == "" || !r.rules.Phones {
		return redacted
	}
	if redacted == number {
		r.count(phones)
	}
	return r.marks.phone
}
