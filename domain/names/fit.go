package names

import (
	"cmp"
	"slices"

	"wamcp/domain"
)

// Name is what a chat or a person is called.
type Name struct {
	Text, Folded string
	Kind         domain.ChatKind
	// Chosen marks a person's name that is not the owner's own word.
	Chosen bool
}

// Grade is how well a name fits a spoken selector.
type Grade int8

const (
	Unrelated Grade = iota
	Partial         // it has only some of the words
	Doubtful        // it may well be somebody else's
	Likely
)

// Fit is a grade, and a rank among the names of that grade.
type Fit struct {
	Grade
	// Misleads marks a name that has the selector's letters and is somebody else's: Luiza for "Luiz", Mãe do Léo for "mãe".
	Misleads bool
	// Respelt marks a likely contact who is saved under another form of the first name: Thiago for "Tiago".
	Respelt bool
	rank    int
}

// Compare is positive if f is the better fit.
func (f Fit) Compare(other Fit) int {
	return cmp.Or(cmp.Compare(f.Grade, other.Grade), cmp.Compare(f.rank, other.rank))
}

// pairing gives each term of a selector a word of one name.
type pairing struct {
	*Spoken
	name  Name
	words []*nameWord
	// at is the index of each term's word, or -1.
	at []int
}

// Fit judges a name.
func (s *Spoken) Fit(name Name) Fit {
	p := pairing{Spoken: s, name: name, words: s.wordsOf(name.Folded)}
	for i := range s.terms {
		best := -1
		for j, w := range p.words {
			if w.likeness[i] != unlike && !p.isPaired(j) && (best < 0 || w.likeness[i] > p.words[best].likeness[i]) {
				best = j
			}
		}
		p.at = append(p.at, best)
	}
	fit := Fit{Grade: p.grade(), Misleads: p.misleads(), rank: p.rank()}
	if fit.Grade == Likely && (fit.Misleads || p.isOtherKind() || p.hasOtherRole() || p.mayBeOthersKin()) {
		fit.Grade = Doubtful
	}
	fit.Respelt = fit.Grade == Likely && p.isRespelt()
	return fit
}

func (p pairing) isPaired(word int) bool { return slices.Contains(p.at, word) }

func (p pairing) likeness(term int) likeness {
	if p.at[term] < 0 {
		return unlike
	}
	return p.words[p.at[term]].likeness[term]
}

// grade judges the words alone.
func (p pairing) grade() Grade {
	var missing, doubted, firm, telling int
	for i, t := range p.terms {
		switch like := p.likeness(i); {
		case t.optional:
		case like == unlike:
			missing++
		case like == resembles, like == mistyped && !p.isSlip(i):
			doubted++
		default:
			firm++
			if len(t.text) > 1 && !t.hasDigits {
				telling++
			}
		}
	}
	switch {
	case missing > 0 && telling == 0, firm+doubted == 0:
		return Unrelated
	case missing > 0:
		return Partial
	case doubted > 0, telling == 0 && !p.isWhole():
		return Doubtful
	}
	return Likely
}

// isSlip reports whether a mistyped term can be trusted. It never is in a person's name, since
// those are often one letter apart: Ana Cristina and Ana Cristiana.
func (p pairing) isSlip(term int) bool {
	return p.name.Kind != domain.DirectChat && min(len(p.terms[term].text), len(p.words[p.at[term]].text)) > shortestMistyped
}

func (p pairing) isRespelt() bool {
	if p.name.Kind != domain.DirectChat || p.name.Chosen || cmp.Or(p.kind, p.leaning, domain.DirectChat) != domain.DirectChat {
		return false
	}
	first := slices.IndexFunc(p.words, func(w *nameWord) bool { return w.role.name == "" })
	term := slices.Index(p.at, first)
	return term >= 0 && p.likeness(term) == variant
}

// isWhole reports whether the selector has every word of the name that matters.
func (p pairing) isWhole() bool {
	for j, w := range p.words {
		if !p.isPaired(j) && !isAmong("links", w.word) && !isAmong("group", w.word) {
			return false
		}
	}
	return true
}

// rank prefers, in this order: more of the selector's words, such as its title; the kind of chat that
// it suggests; the very words that it has; and then a name that has no others.
func (p pairing) rank() int {
	paired, isLiteral := 0, true
	for i := range p.terms {
		if p.at[i] >= 0 {
			paired++
			isLiteral = isLiteral && p.likeness(i) == same
		}
	}
	rank := paired
	for _, holds := range []bool{p.name.Kind == cmp.Or(p.kind, p.leaning), isLiteral, isLiteral && paired == len(p.terms) && p.isWhole()} {
		rank *= 2
		if holds {
			rank++
		}
	}
	return rank
}

// isOtherKind holds for a person when a group was asked for, bar a firm such as Grupo Sol,
// and for a group when somebody was named by a title or a kinship.
func (p pairing) isOtherKind() bool {
	if p.kind != "" {
		return p.name.Kind != p.kind && (p.name.Chosen || !slices.ContainsFunc(p.words, func(w *nameWord) bool { return isAmong("group", w.word) }))
	}
	return p.name.Kind != domain.DirectChat && p.leaning != domain.GroupChat && slices.ContainsFunc(p.terms, func(t term) bool { return t.role.name != "" })
}

// hasOtherRole holds for Dra. Ariel when "doutor Ariel" was said, and for João Zelador when "padre João" was.
func (p pairing) hasOtherRole() bool {
	for i, t := range p.terms {
		for j, w := range p.words {
			role := w.role
			if role.name == grandparent {
				role.gender = grandparentsGender(p.name.Text)
			}
			isRival := p.at[i] == j || p.at[i] < 0 && !p.isPaired(j)
			if isRival && t.role.name != "" && role.name != "" && t.role.excludes(role) {
				return true
			}
		}
	}
	return false
}

// mayBeOthersKin reports whether a kinship in the name may not be to the owner: "Mãe Léo", "Ana irmã Pedro",
// or a stranger who calls himself "Filho".
func (p pairing) mayBeOthersKin() bool {
	isExtra := func(j int) bool {
		w := p.words[j].word
		return !p.isPaired(j) && !w.hasDigits && !isAmong("remarks", w) && !isAmong("articles", w) && !isAmong("links", w)
	}
	for i, t := range p.terms {
		if !t.role.kin || p.at[i] < 0 || p.name.Kind != domain.DirectChat {
			continue
		}
		var before, after bool
		for j := range p.words {
			before, after = before || j < p.at[i] && isExtra(j), after || j > p.at[i] && isExtra(j)
		}
		// "Filho" and "Neto" also end a man's full name.
		needsNoOthers := len(p.terms) == 1 && (t.role.name == mother || t.role.name == father || before && (t.text == "filho" || t.text == "neto"))
		if p.name.Chosen || before && after || needsNoOthers && (before || after) {
			return true
		}
	}
	return false
}

func (p pairing) misleads() bool {
	if p.name.Kind != domain.DirectChat {
		return false
	}
	for i, t := range p.terms {
		isFound := p.likeness(i) >= variant && !t.role.gender.differsFrom(p.words[p.at[i]].role.gender)
		if !isFound && slices.ContainsFunc(p.words, func(w *nameWord) bool { return onlyStarts(t.word, w.word) }) {
			return true
		}
	}
	// "Mãe do Léo" is neither the owner's mother nor Léo. But "Ana, mãe do Léo" is Ana.
	for j, w := range p.words {
		if w.role.kin && j+2 < len(p.words) && isAmong("of", p.words[j+1].word) && !isAmong("remarks", p.words[j+2].word) {
			namedBefore := slices.ContainsFunc(p.at, func(at int) bool { return at >= 0 && at < j })
			return !namedBefore && p.isPaired(j) != (slices.Max(append([]int{-1}, p.at...)) > j+1)
		}
	}
	return false
}
