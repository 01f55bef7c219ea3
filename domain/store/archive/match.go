package archive

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/text"
)

// bestMatches finds the parties that a name or number means: the exact matches if there are any, or else
// the partial ones. Names are sought where named holds, and numbers where numbered does.
func (r *Reader) bestMatches(selector, named, numbered string) []*party {
	folded := text.Fold(selector)
	if text.MeansMe(folded) && r.exists(`SELECT 1 FROM parties WHERE id = 1 AND `+numbered) {
		return []*party{r.party(owner)}
	}
	if strings.HasPrefix(folded, domain.ChosenMark) {
		return r.byMarkedName(folded, named)
	}
	if phone.Digits(selector) != "" { // anybody can take a number for a name
		named += ` AND name_source NOT IN ('self_chosen', 'business')`
	}
	if exact := append(r.byNumber(selector, numbered), r.byExactName(folded, named)...); len(exact) > 0 {
		return distinct(exact)
	}
	if local := r.byLocalNumber(selector, numbered); len(local) > 0 {
		return local
	}
	return r.byWords(folded, named)
}

func (r *Reader) byNumber(text, condition string) (matches []*party) {
	if phone.Digits(text) == "" {
		return nil
	}
	// The digits as they stand come first, since WhatsApp has numbers that no numbering plan lists.
	for _, reading := range append(phone.Readings(text, r.Country()), phone.Digits(text)) {
		matches = append(matches, r.loadParties(`id = ? AND `+condition, r.partyAt(domain.PhoneAddress(reading)))...)
	}
	return distinct(matches)
}

// byLocalNumber finds a Brazilian number as it is dialled within its area, whichever that is.
func (r *Reader) byLocalNumber(text, condition string) (matches []*party) {
	for _, line := range phone.LocalSpellings(text) {
		matches = append(matches, r.loadParties(`phone LIKE '+55%' AND substr(phone, 6) = ? AND `+condition, line)...)
	}
	return matches
}

// byWords finds the names in which each word of folded starts a word.
func (r *Reader) byWords(folded, condition string) []*party {
	words := strings.Fields(folded)
	if len(words) == 0 {
		return nil
	}
	return slices.DeleteFunc(r.loadParties(`id IN (SELECT id FROM parties INDEXED BY parties_by_name WHERE instr(folded, ?)) AND `+condition, words[0]), func(p *party) bool {
		name := text.Fold(p.name)
		return slices.ContainsFunc(words, func(word string) bool { return !startsWord(name, word) })
	})
}

func startsWord(name, word string) bool {
	for start := 0; ; start++ {
		i := strings.Index(name[start:], word)
		if i < 0 {
			return false
		}
		start += i
		if start == 0 || name[start-1] < 'a' || name[start-1] > 'z' {
			return true
		}
	}
}

// loadParties lists the parties for which a condition holds, most recently active first.
func (r *Reader) loadParties(condition string, params ...any) []*party {
	return mapped(column[int64](r.txn, `SELECT id FROM parties WHERE `+condition+` ORDER BY last_key DESC, id`, params...), r.party)
}

func distinct(parties []*party) []*party {
	seen := map[int64]bool{}
	return slices.DeleteFunc(parties, func(p *party) bool {
		again := seen[p.id]
		seen[p.id] = true
		return again
	})
}

// matching lists the parties that a search for a name or number finds.
func (r *Reader) matching(query, condition string) []*party {
	matches := slices.Concat(r.byNumber(query, condition), r.byLocalNumber(query, condition), r.byWords(text.Fold(strings.Trim(query, `"* `+domain.ChosenMark)), condition))
	if digits := phone.Digits(query); digits != "" {
		matches = append(matches, r.loadParties(`instr(phone, ?) AND `+condition, digits)...)
	}
	return distinct(matches)
}

// FindChats lists the chats whose name or number matches query, by order of creation.
func (r *Reader) FindChats(query string, after Position) []Listed[domain.Chat] {
	return listParties(r.matching(query, isListedChat+` AND `+r.allowed("id")), after, r.showChat)
}

// FindPeople lists the people whose name or number matches query, by order of creation.
// With no query it lists the address book.
func (r *Reader) FindPeople(query string, after Position) []Listed[domain.Person] {
	among := isPerson + ` AND ` + r.visible()
	if query == "" {
		return listParties(r.loadParties(among+` AND name_source = 'saved'`), after, r.showPerson)
	}
	return listParties(r.matching(query, among), after, r.showPerson)
}

func listParties[T any](parties []*party, after Position, show func(*party) T) (list []Listed[T]) {
	slices.SortFunc(parties, func(a, b *party) int { return int(a.id - b.id) })
	for _, p := range parties {
		if p.id > after.Key {
			list = append(list, Listed[T]{show(p), Position{Key: p.id}})
		}
	}
	return list
}

// NamedChats lists every chat that a name can select, the address book included, most recently active first.
func (r *Reader) NamedChats() []domain.Chat {
	return mapped(r.loadParties(isNamedChat+` AND `+r.allowed("id")), r.showChat)
}

// byMarkedName finds the parties whose name is shown with a mark, and is or else includes folded.
func (r *Reader) byMarkedName(folded, condition string) []*party {
	folded = text.Fold(domain.TidyName(folded))
	partial := slices.DeleteFunc(r.byWords(folded, condition), func(p *party) bool {
		return !strings.HasPrefix(r.nameOf(p).marked, domain.ChosenMark)
	})
	exact := slices.DeleteFunc(slices.Clone(partial), func(p *party) bool { return text.Fold(domain.TidyName(p.name)) != folded })
	if len(exact) > 0 {
		return exact
	}
	return partial
}

// byExactName also finds the saved contacts that folded may mean, if it would otherwise find only chosen names.
func (r *Reader) byExactName(folded, condition string) []*party {
	exact := r.loadParties(`folded = ? AND folded != '' AND `+condition, folded)
	if len(exact) == 0 || slices.ContainsFunc(exact, func(p *party) bool { return !p.source.IsChosen() || p.id == owner }) {
		return exact
	}
	return append(exact, r.byWords(folded, condition+` AND name_source = 'saved'`)...)
}
