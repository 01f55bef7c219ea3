package redact

import (
	"slices"
	"strings"
	"unicode/utf8"

	"wamcp/domain"
)

// The bounds of what a request may choose.
const (
	MaxPeople     = 100
	MaxTexts      = 100
	MaxTextLength = 500
)

const (
	// A chosen text of fewer letters, or a number of fewer digits, is removed only where it stands alone: "ana" is in "semana".
	shortestInWord   = 5
	shortestInNumber = 8
	// shortestRegrouped is the fewest digits that are found in any grouping. Fewer could be a date or a time.
	shortestRegrouped = 5
	// shortestBrokenOff is how much of a phrase counts where a text came cut short, as a reply's own quote does.
	shortestBrokenOff = 10
)

// CheckText refuses a chosen text that could match nothing, or is too long.
func CheckText(chosen string) error {
	if utf8.RuneCountInString(chosen) > MaxTextLength {
		return domain.Errorf(domain.InvalidRequest, "a text to remove has more than %d characters", MaxTextLength).
			WithHint("Give it as several shorter texts.")
	}
	if len(newPhrase(chosen).content) == 0 {
		return domain.Errorf(domain.InvalidRequest, "a text to remove is blank, or has only punctuation").
			WithHint("Give the words or the number to remove.")
	}
	return nil
}

// phrase is a chosen text or a name, as it is looked for.
type phrase struct {
	content []rune
	// gaps has, for each of those, the last of the punctuation before it, or 0.
	gaps []rune
	// name is nil for a chosen text.
	name    *name
	counter counter
}

func newPhrase(written string) (p phrase) {
	var s scan
	s.load(written)
	var gap rune
	for _, u := range s.units {
		switch {
		case isContent(u.r):
			p.content, p.gaps, gap = append(p.content, u.r), append(p.gaps, gap), 0
		case u.r == '_' || !isStyle(u.r):
			gap = u.r
		}
	}
	return p
}

func (r *Redactor) addText(chosen string, c counter) {
	p := newPhrase(chosen)
	p.counter = c
	r.addPhrase(p)
}

func (r *Redactor) addPhrase(p phrase) {
	if len(p.content) == 0 {
		return
	}
	isSame := func(other phrase) bool {
		return other.counter == p.counter && slices.Equal(other.content, p.content) && slices.Equal(other.gaps, p.gaps)
	}
	if first := p.content[0]; !slices.ContainsFunc(r.phrases[first], isSame) {
		r.phrases[first] = append(r.phrases[first], p)
		r.filter.add(p.content)
	}
}

func (r *Redactor) findPhrases() {
	s := &r.scan
	s.names = s.names[:0]
	for start := range s.units {
		candidates := r.phrases[s.at(start)]
		for i := range candidates {
			p := &candidates[i]
			switch end := s.endOf(p, start); {
			case end < 0:
			case p.name != nil:
				s.noteName(p, start, end)
			case s.standsApart(p, start, end):
				s.remove(start, end, r.marks.text, p.counter)
			}
		}
	}
	r.removeNames()
}

// endOf is where a phrase ends if it starts at a place, or else -1.
func (s *scan) endOf(p *phrase, start int) int {
	at := start + 1
	for i := 1; i < len(p.content); i++ {
		inNumber := isDigit(p.content[i-1]) && isDigit(p.content[i])
		gapStart := at
		for ; at < len(s.units) && isPunctuation(s.at(at)) && s.isShortGap(gapStart, at+1); at++ {
			r := s.at(at)
			regroups := inNumber && r != ',' && (r == '.' || len(p.content) >= shortestRegrouped)
			if p.gaps[i] == 0 && !isStyle(r) && !regroups && s.source[s.units[at].start:] != "…" {
				return -1
			}
		}
		if at == len(s.units) && i >= shortestBrokenOff && strings.HasSuffix(s.source, "…") {
			return at
		}
		if s.at(at) != p.content[i] || inNumber && p.gaps[i] == ',' && at == gapStart { // 1.500,00 is not 150.000
			return -1
		}
		at++
	}
	return at
}

// standsApart reports whether a match of a chosen text is long enough to count inside a word or a number, or is not inside one.
func (s *scan) standsApart(p *phrase, start, end int) bool {
	if len(p.content) < shortestInWord && (!s.isWordEdge(start) || !s.isWordEdge(end)) {
		return false
	}
	if len(p.content) >= shortestInNumber && !slices.ContainsFunc(p.content, isLetter) {
		return true
	}
	isField := func(at int) bool { return at < len(s.units) && s.units[at].startsField }
	continuesBefore := isDigit(s.at(start-1)) || (s.at(start-1) == '.' || s.at(start-1) == ',') && isDigit(s.at(start-2)) && len(p.content) < shortestRegrouped
	continuesAfter := isDigit(s.at(end)) || s.at(end) == '.' && s.skip(end+1, isDigit) == end+len(".000")
	startsInside := isDigit(s.at(start)) && continuesBefore && !isField(start)
	endsInside := isDigit(s.at(end-1)) && continuesAfter && !isField(end)
	return !startsInside && !endsInside
}

// isWordEdge reports whether no word goes on across a place. A capital starts one, as in ContratoMarcos.pdf.
func (s *scan) isWordEdge(at int) bool {
	if !isLetter(s.at(at-1)) || !isLetter(s.at(at)) {
		return true
	}
	if !s.units[at].isUpper {
		return false
	}
	startsAfterAcronym := isLetter(s.at(at+1)) && !s.units[at+1].isUpper
	return !s.units[at-1].isUpper || startsAfterAcronym
}
