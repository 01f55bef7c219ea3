package archive

import (
	"wamcp/domain"
)

// shownName is a party's name in results and exports.
type shownName struct {
	// marked is plain, with a [domain.ChosenMark] before it unless the owner chose it or it is a number.
	marked, plain string
	source        domain.NameSource
}

// nameOf resolves a name at the time of reading: saved, then self-chosen, then the number.
// Every name that is shown comes from here.
func (r *Reader) nameOf(p *party) shownName {
	if p.shown.marked == "" {
		p.shown = r.masked(p, r.resolveName(p))
	}
	return p.shown
}

func (r *Reader) resolveName(p *party) shownName {
	unmarked := func(name string, source domain.NameSource) shownName { return shownName{name, name, source} }
	if r.isNamedByOthers(p) {
		if name := domain.TidyName(p.name); name != "" {
			return shownName{domain.ChosenMark + name, name, p.source}
		}
	} else if p.name != "" && (p.source != domain.NumberAsName || p.phone == "") { // a masked number gives way to the real one
		return unmarked(p.name, p.source)
	}
	switch {
	case p.id == nobody:
		return unmarked("WhatsApp", domain.NoName)
	case p.phone != "":
		return unmarked(p.phone, domain.NumberAsName)
	case p.id == owner:
		return unmarked(r.view.Words.Me(), domain.NoName)
	default:
		return unmarked(r.view.Words.Unnamed(p.public[:min(len(p.public), 4)]), domain.NoName) // empty after a failed query
	}
}

// isNamedByOthers reports whether somebody other than the owner chose a person's name:
// that person, or whoever sent the file that has the name.
func (r *Reader) isNamedByOthers(p *party) bool {
	if p.origin == importedSender {
		return r.exists(`SELECT 1 FROM members m JOIN facts f ON f.party = m.chat AND f.field = ? WHERE m.person = ?`, factReceivedFrom, p.id)
	}
	return p.source.IsChosen() && p.id != owner
}

// senderName is the name under which a party writes. A channel writes under the name that its owner gave it.
func (r *Reader) senderName(p *party) string {
	name := r.nameOf(p).marked
	if p.kind == domain.ChannelChat || p.kind == domain.GroupChat {
		return domain.ChosenMark + domain.TidyName(name)
	}
	return name
}

// authorship is a person as the author of messages in a chat.
type authorship struct{ chat, person int64 }

// mayName reports whether an author can be shown under read_allow. A bundle can name any number as one,
// which must not look it up in the address book: somebody outside the readable chats has to have written there.
func (r *Reader) mayName(a authorship) bool {
	if r.allow == nil || a.person == nobody {
		return true
	}
	may, known := r.nameable[a]
	if !known {
		may = r.isVisible(a.person) || r.exists(`SELECT 1 FROM messages WHERE chat = ?1 AND sender = ?2 AND flags & ?3 != ?3
			AND nullif(extra, '') ->> '$.shared_history' IS NULL LIMIT 1`, a.chat, a.person, int(flagQuiet|flagReplaceable))
		r.nameable[a] = may
	}
	return may
}

func (r *Reader) showAuthor(a authorship) domain.Person {
	if !r.mayName(a) {
		return domain.Person{Name: r.view.Words.Somebody(), PlainName: r.view.Words.Somebody(), NameSource: domain.NoName}
	}
	return r.showPerson(r.party(a.person))
}

// showSender skips the query of [Reader.mayName] unless the message came in a bundle.
func (r *Reader) showSender(m *row) domain.Person {
	if r.allow != nil && (m.isFromBundle() || r.extraOf(m).SharedHistory) {
		return r.showAuthor(authorship{m.chat, m.sender})
	}
	return r.showPerson(r.party(m.sender))
}

// MayHaveNamesake reports whether another chat, or a person who may start one, has a name that alike accepts.
// Under read_allow it is always true, so that it tells nothing of the chats outside.
func (r *Reader) MayHaveNamesake(id domain.ChatID, alike func(name string) bool) (bool, error) {
	chat, err := r.chat(id)
	if err != nil {
		return false, err
	}
	if r.allow != nil {
		return true, nil
	}
	var scanned party
	found := false
	r.each(`SELECT id, public, kind, phone, name, name_source FROM parties WHERE id != ? AND origin != ? AND NOT ifnull(merged_into, 0)`, args{chat.id, int(importedSender)}, func() {
		other := scanned // a copy, since a party remembers how it was shown
		found = found || alike(r.showChat(&other).Name)
	}, &scanned.id, &scanned.public, &scanned.kind, &scanned.phone, &scanned.name, &scanned.source)
	return found, r.err
}
