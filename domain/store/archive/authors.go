package archive

import "wamcp/domain"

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
			AND nullif(extra, '') ->> '$.shared_history' IS NULL LIMIT 1`, a.chat, a.person, int(flagQuiet|flagHollow))
		if r.nameable == nil {
			r.nameable = map[authorship]bool{}
		}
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

// showSender asks nothing about the sender of an ordinary message.
func (r *Reader) showSender(m *row) domain.Person {
	if r.allow != nil && (m.isSecondhand() || r.extraOf(m).SharedHistory) {
		return r.showAuthor(authorship{m.chat, m.sender})
	}
	return r.showPerson(r.party(m.sender))
}
