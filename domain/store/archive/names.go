package archive

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
)

// shownName is what a party is called in results and exports.
type shownName struct {
	// marked is plain, after a [domain.ChosenMark] unless it is the owner's word or a number.
	marked, plain string
	source        domain.NameSource
}

// nameOf resolves a name at the time of reading: saved, then self-chosen, then the number.
// Every name that is shown comes from here.
func (r *Reader) nameOf(p *party) shownName {
	if p.shown.marked == "" {
		p.shown = r.resolveName(p)
	}
	return p.shown
}

func (r *Reader) resolveName(p *party) shownName {
	unmarked := func(name string, source domain.NameSource) shownName { return shownName{name, name, source} }
	if r.isOthersWord(p) {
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

// isOthersWord reports whether somebody other than the owner chose a person's name:
// that person, or whoever sent the file in which the name stands.
func (r *Reader) isOthersWord(p *party) bool {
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
	exact := r.load(`folded = ? AND folded != '' AND `+condition, folded)
	if len(exact) == 0 || slices.ContainsFunc(exact, func(p *party) bool { return !p.source.IsChosen() || p.id == owner }) {
		return exact
	}
	return append(exact, r.byWords(folded, condition+` AND name_source = 'saved'`)...)
}
