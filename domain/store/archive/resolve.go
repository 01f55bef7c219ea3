package archive

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/text"
)

// Conditions on parties.
const (
	// isListedChat leaves out the people with whom nothing has been exchanged.
	isListedChat = `(merged_into IS NULL AND (last_key > 0 OR kind != 'direct'))`
	// isNamedChat adds the address book, but not strangers seen in groups, who choose their own names.
	isNamedChat = `(` + isListedChat + ` OR merged_into IS NULL AND name_source = 'saved')`
	isPerson    = `(merged_into IS NULL AND kind = 'direct' AND origin != 1)`
)

const maxCandidates = 10

func (t *txn) byPublic(id string) int64 {
	_, public, _ := strings.Cut(id, "_")
	return t.number(`SELECT id FROM parties WHERE public = ?`, public)
}

// partyByID loads the party with an opaque ID of either kind, or nobody.
func (t *txn) partyByID(id string) *party { return t.party(t.byPublic(id)) }

// chat loads a readable chat.
func (r *Reader) chat(id domain.ChatID) (*party, error) {
	if err := domain.CheckID(id); err != nil {
		return nil, err
	}
	switch p := r.partyByID(string(id)); {
	case p.id == nobody || p.origin == importedSender:
		return nil, domain.Errorf(domain.NotFound, "no chat has the ID %s", id).WithRemedy(domain.ListChats)
	case !r.mayRead(p.id):
		return nil, errNotAllowed()
	default:
		return p, nil
	}
}

func (r *Reader) person(id domain.PersonID) (*party, error) {
	if err := domain.CheckID(id); err != nil {
		return nil, err
	}
	p := r.partyByID(string(id))
	if p.kind != domain.DirectChat || p.origin == importedChat || !r.exists(`SELECT 1 FROM parties WHERE id = ? AND `+r.visible(), p.id) {
		return nil, domain.Errorf(domain.NotFound, "no contact has the ID %s", id).WithRemedy(FindContact)
	}
	return p, nil
}

// visible is a condition on parties: the owner, the readable chats and the people in them.
func (r *Reader) visible() string {
	if r.allow == nil {
		return "1"
	}
	inChat := r.allowed("chat")
	return `(id = 1 OR ` + r.allowed("id") + ` OR id IN (SELECT person FROM members WHERE ` + inChat + `))`
}

// HidesNumber reports whether the archive knows the person with a number, and read_allow leaves them out.
func (r *Reader) HidesNumber(number string) bool {
	return r.exists(`SELECT 1 FROM parties WHERE id = ? AND NOT `+r.visible(), r.partyAt(domain.PhoneAddress(number)))
}

// Chat returns the chat that a selector means: an opaque ID of a chat or a person, a name or a phone number.
func (r *Reader) Chat(selector string) (domain.Chat, error) {
	selector = strings.TrimSpace(selector)
	if id := domain.PersonID(selector); domain.IsID(id) {
		selector = domain.ChatID("").Prefix() + strings.TrimPrefix(selector, id.Prefix())
	}
	if id := domain.ChatID(selector); domain.IsID(id) {
		p, err := r.chat(id)
		if err != nil {
			return domain.Chat{}, err
		}
		return r.showChat(p), nil
	}
	matches := r.best(selector, isNamedChat+` AND `+r.allowed("id"), `origin = 0 AND `+r.allowed("id"))
	if len(matches) == 1 {
		return r.showChat(matches[0]), nil
	}
	return domain.Chat{}, r.noSingleMatch("chat", matches, func(p *party) domain.Candidate {
		chat := r.showChat(p)
		return domain.Candidate{ChatID: chat.ID, Name: chat.Name, Kind: chat.Kind, Phone: chat.Phone, Imported: chat.Imported}
	})
}

// Person returns the person that a selector means: an opaque ID, "me", a name or a phone number.
// People on WhatsApp come before the names in imported files.
func (r *Reader) Person(selector string) (domain.Person, error) {
	return r.somebody(selector, `origin = 0 AND `+r.visible())
}

// Sender is like [Reader.Person], but those who have written in a chat come first, if one is given.
func (r *Reader) Sender(selector string, chat domain.ChatID) (domain.Person, error) {
	if chat == "" {
		return r.somebody(selector, "")
	}
	id := r.partyByID(string(chat)).id
	return r.somebody(selector, `id IN (SELECT DISTINCT sender FROM messages WHERE `+idIs("chat", id)+`)`)
}

// somebody looks among the people for whom likely holds, if it is not empty, and then among all.
func (r *Reader) somebody(selector, likely string) (domain.Person, error) {
	selector = strings.TrimSpace(selector)
	if id := domain.PersonID(selector); domain.IsID(id) {
		p, err := r.person(id)
		if err != nil {
			return domain.Person{}, err
		}
		return r.showPerson(p), nil
	}
	among := isPerson + ` AND ` + r.visible()
	var matches []*party
	if likely != "" {
		done := r.interruptibly()
		matches = r.best(selector, isPerson+` AND `+likely, isPerson+` AND `+likely)
		done()
	}
	if len(matches) == 0 {
		matches = r.best(selector, among, among)
		// "Marcos" in somebody's file must not hide Marcos Oliveira.
		if len(matches) == 1 && matches[0].origin == importedSender {
			matches = append(matches, r.byWords(text.Fold(selector), among+` AND origin = 0`)...)
		}
	}
	if len(matches) == 1 {
		return r.showPerson(matches[0]), nil
	}
	return domain.Person{}, r.noSingleMatch("contact", matches, r.personCandidate)
}

func (r *Reader) personCandidate(p *party) domain.Candidate {
	person := r.showPerson(p)
	return domain.Candidate{ContactID: person.ID, Name: person.Name, Phone: person.Phone, Imported: p.origin != onWhatsApp}
}

func (r *Reader) noSingleMatch(what string, matches []*party, describe func(*party) domain.Candidate) error {
	if len(matches) == 0 {
		return domain.Errorf(domain.NotFound, "no %s has that name or number", what).
			WithRemedy(FindByName)
	}
	err := domain.Errorf(domain.Ambiguous, "%d %ss match", len(matches), what).
		WithHint("Ask the user which one is meant, then call again with its ID.")
	for _, p := range matches[:min(len(matches), maxCandidates)] {
		err.Candidates = append(err.Candidates, describe(p))
	}
	return err
}

// best finds the parties that a name or number means: the exact matches if there are any, or else
// the partial ones. Names are sought where named holds, and numbers where numbered does.
func (r *Reader) best(selector, named, numbered string) []*party {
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
		matches = append(matches, r.load(`id = ? AND `+condition, r.partyAt(domain.PhoneAddress(reading)))...)
	}
	return distinct(matches)
}

// byLocalNumber finds a Brazilian number as it is dialled within its area, whichever that is.
func (r *Reader) byLocalNumber(text, condition string) (matches []*party) {
	for _, line := range phone.LocalSpellings(text) {
		matches = append(matches, r.load(`phone LIKE '+55%' AND substr(phone, 6) = ? AND `+condition, line)...)
	}
	return matches
}

// byWords finds the names in which each word of folded starts a word.
func (r *Reader) byWords(folded, condition string) []*party {
	words := strings.Fields(folded)
	if len(words) == 0 {
		return nil
	}
	return slices.DeleteFunc(r.load(`id IN (SELECT id FROM parties INDEXED BY parties_by_name WHERE instr(folded, ?)) AND `+condition, words[0]), func(p *party) bool {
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

// load lists the parties for which a condition holds, most recently active first.
func (r *Reader) load(condition string, params ...any) (all []*party) {
	for _, id := range column[int64](r.txn, `SELECT id FROM parties WHERE `+condition+` ORDER BY last_key DESC, id`, params...) {
		all = append(all, r.party(id))
	}
	return all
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
		matches = append(matches, r.load(`instr(phone, ?) AND `+condition, digits)...)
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
		return listParties(r.load(among+` AND name_source = 'saved'`), after, r.showPerson)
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
