package archive

import (
	"strings"

	"wamcp/domain"
)

// Subject is a message that an action quotes, copies or changes.
type Subject struct {
	domain.Message
	// Target has no ID if WhatsApp does not know the message by any that the archive has.
	Target domain.Target
	// Stored is the text in the form of [domain.Incoming.Text].
	Stored string
	// Automatic is true if wamcp sent the message by a rule, with no request from the assistant.
	Automatic bool
}

// Subject returns a readable message, with its chat.
func (r *Reader) Subject(id domain.MessageID) (Subject, error) {
	m, err := r.message(id)
	if err != nil {
		return Subject{}, err
	}
	return Subject{Message: r.showAcross(&m), Target: r.target(&m), Stored: m.text, Automatic: m.flags.has(flagAutomatic)}, nil
}

func (r *Reader) target(m *row) domain.Target {
	target := domain.Target{FromMe: m.sender == owner, Time: r.time(secondOf(m.key)), Type: domain.MessageTypes[m.kind]}
	target.Sender = r.preferredAddress(m.sender)
	if !m.flags.has(flagImported) && !strings.HasPrefix(m.waID, domain.SyntheticPrefix) {
		target.ID = m.waID
	}
	return target
}

// UnreadTargets lists, newest first, a chat's unread messages: at most limit, and at least the newest that came.
func (r *Reader) UnreadTargets(id domain.ChatID, limit int) (targets []domain.Target, err error) {
	chat, err := r.chat(id)
	if err != nil {
		return nil, err
	}
	for _, m := range r.rows(`messages m WHERE chat = ? AND sender != ? AND type NOT IN (?, ?) ORDER BY key DESC LIMIT ?`,
		chat.id, owner, systemType, callType, min(max(r.unread(chat), 1), limit)) {
		if target := r.target(&m); target.ID != "" {
			targets = append(targets, target)
		}
	}
	return targets, nil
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
