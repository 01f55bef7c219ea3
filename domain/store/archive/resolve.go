package archive

import (
	"strings"

	"wamcp/domain"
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
	matches := r.bestMatches(selector, isNamedChat+` AND `+r.allowed("id"), `origin = 0 AND `+r.allowed("id"))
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
	return r.resolvePerson(selector, `origin = 0 AND `+r.visible())
}

// Sender is like [Reader.Person], but those who have written in a chat come first, if one is given.
func (r *Reader) Sender(selector string, chat domain.ChatID) (domain.Person, error) {
	if chat == "" {
		return r.resolvePerson(selector, "")
	}
	return r.resolvePerson(selector, `id IN (SELECT DISTINCT sender FROM messages WHERE `+idIs("chat", r.partyByID(string(chat)).id)+`)`)
}

// Senders is [Reader.Sender] for reading. A name under which the owner saved several people, as for
// one client with two numbers, means them all.
func (r *Reader) Senders(selector string, chat domain.ChatID) ([]domain.Person, error) {
	if saved := r.loadParties(`folded = ? AND folded != '' AND name_source = 'saved' AND `+isPerson+` AND `+r.visible(), text.Fold(selector)); len(saved) > 1 {
		return mapped(saved, r.showPerson), nil
	}
	person, err := r.Sender(selector, chat)
	if err != nil {
		return nil, err
	}
	return []domain.Person{person}, nil
}

// resolvePerson looks among the people for whom the condition likely holds, if it is not empty, and then among all.
func (r *Reader) resolvePerson(selector, likely string) (domain.Person, error) {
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
		matches = r.bestMatches(selector, isPerson+` AND `+likely, isPerson+` AND `+likely)
		done()
	}
	if len(matches) == 0 {
		matches = r.bestMatches(selector, among, among)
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
		return domain.Errorf(domain.NotFound, "no %s has that name or number", what).WithRemedy(FindByName)
	}
	err := domain.Errorf(domain.Ambiguous, "%d %ss match", len(matches), what).
		WithHint("Ask the user which one is meant, then call again with its ID.")
	err.Candidates = mapped(matches[:min(len(matches), maxCandidates)], describe)
	return err
}

// Member returns the person that a selector means among those now in a chat, with an address.
func (r *Reader) Member(id domain.ChatID, selector string) (domain.Person, domain.Address, error) {
	chat, err := r.chat(id)
	if err != nil {
		return domain.Person{}, "", err
	}
	among := isPerson + ` AND (id = 1 OR ` + idIs("id", chat.id) + ` OR id IN (SELECT person FROM members WHERE NOT gone AND ` + idIs("chat", chat.id) + `))`
	var matches []*party
	if domain.IsID(domain.PersonID(selector)) {
		matches = r.loadParties(`id = ? AND `+among, r.partyByID(selector).id)
	} else {
		matches = r.bestMatches(selector, among, among)
	}
	if len(matches) == 1 {
		return r.showPerson(matches[0]), r.addressOf(matches[0]), nil
	}
	return domain.Person{}, "", r.noSingleMatch("participant", matches, r.personCandidate)
}

// ChatAt is the ID of the chat at an address, or "".
func (r *Reader) ChatAt(address domain.Address) domain.ChatID {
	if id := r.partyAt(address); id != nobody {
		return r.showChat(r.party(id)).ID
	}
	return ""
}
