package archive

import (
	"strings"

	"wamcp/domain"
	"wamcp/domain/names"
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
// A name that is only near is an error with candidates, so the result is safe to act on.
func (r *Reader) Chat(selector string) (domain.Chat, error) {
	return r.resolveChat(selector, asWritten)
}

// LikelyChat is [Reader.Chat] for reading and exporting: it also takes one clear near match.
func (r *Reader) LikelyChat(selector string) (domain.Chat, error) {
	return r.resolveChat(selector, asSpoken)
}

func (r *Reader) resolveChat(selector string, how strictness) (domain.Chat, error) {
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
	named := isNamedChat + ` AND ` + r.allowed("id")
	found := choice{written: r.bestMatches(selector, named, `origin = 0 AND `+r.allowed("id"))}
	if len(found.written) == 0 {
		found.near = r.near(selector, named)
	}
	p, err := r.choose(found, how, "chat", r.chatCandidate)
	if err != nil {
		return domain.Chat{}, err
	}
	return r.showChat(p), nil
}

// Person returns the person that a selector means: an opaque ID, "me", a name or a phone number.
// People on WhatsApp come before the names in imported files. It is as strict as [Reader.Chat].
func (r *Reader) Person(selector string) (domain.Person, error) {
	return r.resolvePerson(selector, `origin = 0 AND `+r.visible(), asWritten)
}

// LikelyPerson is [Reader.Person] for reading: it also takes one clear near match.
func (r *Reader) LikelyPerson(selector string) (domain.Person, error) {
	return r.resolvePerson(selector, `origin = 0 AND `+r.visible(), asSpoken)
}

// Sender is like [Reader.Person], but those who have written in a chat come first, if one is given.
func (r *Reader) Sender(selector string, chat domain.ChatID) (domain.Person, error) {
	return r.resolvePerson(selector, r.wroteIn(chat), asWritten)
}

// LikelySender is [Reader.Sender] for reading: it also takes one clear near match.
func (r *Reader) LikelySender(selector string, chat domain.ChatID) (domain.Person, error) {
	return r.resolvePerson(selector, r.wroteIn(chat), asSpoken)
}

// Senders is like [Reader.LikelySender], but a name under which
// the owner saved several people, as for one client with two numbers, means them all.
func (r *Reader) Senders(selector string, chat domain.ChatID) ([]domain.Person, error) {
	if saved := r.byName(names.NewLiteral(selector).Is, `name_source = 'saved' AND `+isPerson+` AND `+r.visible()); len(saved) > 1 && !text.MeansMe(text.Fold(selector)) {
		return mapped(saved, r.showPerson), nil
	}
	person, err := r.LikelySender(selector, chat)
	if err != nil {
		return nil, err
	}
	return []domain.Person{person}, nil
}

// wroteIn is a condition on parties, or "" for no chat.
func (r *Reader) wroteIn(chat domain.ChatID) string {
	if chat == "" {
		return ""
	}
	return `id IN (SELECT DISTINCT sender FROM messages WHERE ` + idIs("chat", r.partyByID(string(chat)).id) + `)`
}

func (r *Reader) resolvePerson(selector, first string, how strictness) (domain.Person, error) {
	selector = strings.TrimSpace(selector)
	var p *party
	var err error
	if id := domain.PersonID(selector); domain.IsID(id) {
		p, err = r.person(id)
	} else {
		p, err = r.choose(r.findPerson(selector, first), how, "contact", r.personCandidate)
	}
	if err != nil {
		return domain.Person{}, err
	}
	return r.showPerson(p), nil
}

// findPerson looks among the people for whom the condition first holds, if it is not empty, and then among all.
func (r *Reader) findPerson(selector, first string) choice {
	var nearFirst, likelyFirst nearMatches
	if first != "" {
		done := r.interruptibly()
		defer done()
		first = isPerson + ` AND ` + first
		if written := r.bestMatches(selector, first, first); len(written) > 0 {
			return choice{written: written}
		}
		nearFirst = r.near(selector, first)
		likelyFirst = nearFirst.from(names.Likely)
	}
	all := isPerson + ` AND ` + r.visible()
	written := r.bestMatches(selector, all, all)
	// "Marcos" in somebody's file must not hide Marcos Oliveira.
	if len(written) == 1 && written[0].origin == importedSender {
		written = append(written, r.byWords(selector, all+` AND origin = 0`)...)
	}
	switch {
	case len(written) == 1 && !names.NewLiteral(selector).Is(text.Fold(written[0].name)):
		// Nor must a Tiago Reis who never wrote in the chat hide the Thiago who did.
		return choice{written: distinct(append(written, r.partiesNear(likelyFirst)...))}
	case len(written) > 0:
		return choice{written: written}
	case len(likelyFirst) > 0 && (!nearFirst.isClear() || !nearFirst[0].chosen):
		return choice{near: nearFirst}
	}
	// The likeliest in the chat, if any, chose the name, and must not hide a saved contact elsewhere.
	near := r.near(selector, all)
	if len(likelyFirst) > 0 && near.isClear() && near[0].id != nearFirst[0].id {
		return choice{written: r.partiesNear(nearMatches{near[0], nearFirst[0]})}
	}
	return choice{near: near}
}

// Member returns the person that a selector means among those now in a chat, with an address. It is as strict as [Reader.Chat].
func (r *Reader) Member(id domain.ChatID, selector string) (domain.Person, domain.Address, error) {
	chat, err := r.chat(id)
	if err != nil {
		return domain.Person{}, "", err
	}
	among := isPerson + ` AND (id = 1 OR ` + idIs("id", chat.id) + ` OR id IN (SELECT person FROM members WHERE NOT gone AND ` + idIs("chat", chat.id) + `))`
	var found choice
	if domain.IsID(domain.PersonID(selector)) {
		found.written = r.loadParties(`id = ? AND `+among, r.partyByID(selector).id)
	} else if found.written = r.bestMatches(selector, among, among); len(found.written) == 0 {
		found.near = r.near(selector, among)
	}
	p, err := r.choose(found, asWritten, "participant", r.personCandidate)
	if err != nil {
		return domain.Person{}, "", err
	}
	return r.showPerson(p), r.addressOf(p), nil
}

// ChatAt is the ID of the chat at an address, or "".
func (r *Reader) ChatAt(address domain.Address) domain.ChatID {
	if id := r.partyAt(address); id != nobody {
		return r.showChat(r.party(id)).ID
	}
	return ""
}
