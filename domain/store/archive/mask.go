package archive

import (
	"wamcp/domain"
	"wamcp/domain/text"
)

// Mask changes what only the archive can: whom a mention, a notice or a quote names, and where a long text is cut.
type Mask interface {
	// Pseudonym is the name under which to show a person, or "" for their own.
	Pseudonym(id domain.PersonID, name string) string
	// Cut takes the place of [text.Excerpt] for quotes and transcripts.
	Cut(text string, length int) string
}

// SetMask has r show people and messages through a mask from now on, or through none if it is nil.
func (r *Reader) SetMask(mask Mask) {
	r.mask = mask
	for _, p := range r.parties {
		p.shown = shownName{}
	}
}

// Language is that of the words which r puts into names and messages.
func (r *Reader) Language() domain.Language { return domain.Language(r.view.Words) }

func (r *Reader) masked(p *party, name shownName) shownName {
	if r.mask == nil || p.kind != domain.DirectChat {
		return name
	}
	if pseudonym := r.mask.Pseudonym(domain.PersonID("p_"+p.public), name.plain); pseudonym != "" {
		return shownName{pseudonym, pseudonym, domain.Pseudonym}
	}
	return name
}

func (r *Reader) cut(whole string, length int) string {
	if r.mask == nil {
		return text.Excerpt(whole, length)
	}
	return r.mask.Cut(whole, length)
}

// PhonesSavedAlike lists the numbers that the owner has saved under the very name of a person, as for one contact with several.
func (r *Reader) PhonesSavedAlike(id domain.PersonID) ([]string, error) {
	p, err := r.person(id)
	if err != nil || p.source != domain.SavedName {
		return nil, err
	}
	return column[string](r.txn, `SELECT phone FROM parties WHERE name_source = 'saved' AND name = ? AND phone != ''`, p.name), r.err
}
