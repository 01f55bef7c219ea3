package dates

import (
	"iter"
	"slices"
)

// A meaning is a sense, together with the tokens of the text that have it.
type meaning struct {
	sense
	token  token  // the first of them
	length int    // their number
	amount amount // for the kind length
}

func (s sense) of(first token, tokens int) meaning {
	return meaning{sense: s, token: first, length: tokens}
}

// A sentence is a whole text, with every meaning of every token. The grammar chooses among them: "dez" is both 10 and December.
type sentence struct {
	tokens   []token
	rules    []rule
	meanings [][]meaning       // by first token
	inDate   map[int]bool      // the tokens that go on with a full date in digits
	terms    map[[2]int][]term // the readings of each phrase tried, which keeps the search polynomial
}

// A phrase is the tokens of a sentence from lo up to hi.
type phrase struct {
	*sentence
	lo, hi int
}

func newPhrase(tokens []token, rules []rule) phrase {
	s := &sentence{tokens: tokens, rules: rules, inDate: insideDates(tokens), meanings: make([][]meaning, len(tokens)), terms: map[[2]int][]term{}}
	for i := range tokens {
		s.meanings[i] = meaningsAt(tokens[i:])
	}
	s.findAmounts()
	return phrase{s, 0, len(tokens)}
}

func (p phrase) empty() bool { return p.lo == p.hi }

// cut returns the phrases before and from the token at i.
func (p phrase) cut(i int) (phrase, phrase) {
	return phrase{p.sentence, p.lo, i}, phrase{p.sentence, i, p.hi}
}

// skip yields each meaning of those kinds that p starts with, and the phrase after it.
func (p phrase) skip(kinds kind) iter.Seq2[meaning, phrase] {
	return func(yield func(meaning, phrase) bool) {
		if p.empty() {
			return
		}
		for _, m := range p.meanings[p.lo] {
			next := p.lo + m.length
			if next <= p.hi && kinds&m.kind != 0 && !yield(m, phrase{p.sentence, next, p.hi}) {
				return
			}
		}
	}
}

func (p phrase) startsWith(kinds kind) bool {
	for range p.skip(kinds) {
		return true
	}
	return false
}

// A split is a phrase cut in two around a word.
type split struct {
	left  phrase
	word  meaning
	right phrase
}

// splits returns the ways to cut p around a word of one of those kinds.
func (p phrase) splits(kinds kind) (found []split) {
	for i := p.lo; i < p.hi; i++ {
		left, rest := p.cut(i)
		for word, right := range rest.skip(kinds) {
			found = append(found, split{left, word, right})
		}
	}
	return found
}

// endings returns the splits of p around a last word of one of those kinds.
func (p phrase) endings(kinds kind) []split {
	return slices.DeleteFunc(p.splits(kinds), func(s split) bool { return !s.right.empty() })
}

// match reports whether the whole of p is words of those kinds in that order, and returns them.
func (p phrase) match(kinds ...kind) ([]meaning, bool) {
	if len(kinds) == 0 {
		return nil, p.empty()
	}
	for first, rest := range p.skip(kinds[0]) {
		if others, ok := rest.match(kinds[1:]...); ok {
			return append([]meaning{first}, others...), true
		}
	}
	return nil, false
}

// trimmed returns p without the articles and prepositions that it starts with.
func (p phrase) trimmed() phrase {
	for _, rest := range p.skip(filler | article) {
		return rest.trimmed()
	}
	return p
}

// unknownWord returns the first token that is part of no meaning.
func (s *sentence) unknownWord() (string, bool) {
	known := 0 // the tokens before this one are part of some meaning
	for i, t := range s.tokens {
		for _, m := range s.meanings[i] {
			known = max(known, i+m.length)
		}
		if known <= i {
			return t.text, true
		}
	}
	return "", false
}

// maxDigits keeps any count of hours inside a time.Duration.
const maxDigits = 5

// meaningsAt returns every meaning that starts at the first token, the longest first.
func meaningsAt(tokens []token) []meaning {
	found := slices.Concat(writtenMeanings(tokens), compoundNumbers(tokens), halfPast(tokens), digitMeanings(tokens[0]))
	for _, m := range found {
		switch m.kind {
		case unitName:
			m.kind = unitsName
			found = append(found, m)
		case ordinal:
			m.kind = place
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b meaning) int { return b.length - a.length })
	return found
}

// writtenMeanings looks up the first token, then the first two, and so on. A hyphen between words counts as a space.
func writtenMeanings(tokens []token) (found []meaning) {
	spelling, words := "", 0
	for i := 0; i < len(tokens) && words < longestEntry; i++ {
		if i > 0 && tokens[i].text == tightHyphen {
			continue
		}
		spelling += " " + tokens[i].text
		words++
		for _, s := range vocabulary()[spelling[1:]] {
			found = append(found, s.of(tokens[0], i+1))
		}
	}
	return found
}

// compoundNumbers reads "vinte e um", "treinta y uno" and "twenty-first".
func compoundNumbers(tokens []token) (found []meaning) {
	last := 1
	if len(tokens) > 2 && slices.Contains([]string{"e", "y", tightHyphen}, tokens[1].text) {
		last = 2
	}
	if last >= len(tokens) {
		return nil
	}
	for _, tens := range vocabulary()[tokens[0].text] {
		if tens.kind != count || tens.value < 20 || tens.value%10 != 0 {
			continue
		}
		for _, ones := range vocabulary()[tokens[last].text] {
			if (ones.kind == count || ones.kind == ordinal) && ones.value < 10 {
				found = append(found, sense{ones.kind, tens.value + ones.value}.of(tokens[0], last+1))
			}
		}
	}
	return found
}

// digitMeanings tells what a token in digits can be, by its shape.
func digitMeanings(t token) []meaning {
	kinds := []kind{count}
	switch size := len(t.text); {
	case t.clock != nil:
		return []meaning{sense{kind: clockTime}.of(t, 1)}
	case !isDigit(rune(t.text[0])) || size > maxDigits:
		return nil
	case t.feminine && size == 1 && t.text >= "2" && t.text <= "6":
		// Monday to Friday in Portuguese, and never a day of the month.
		return []meaning{sense{weekdayName, digits(t.text) - 1}.of(t, 1), sense{place, digits(t.text)}.of(t, 1)}
	case t.ordinal:
		kinds = []kind{ordinal, nth, numeral}
	case size == 1:
		kinds = []kind{count, numeral}
	case size == 2:
		kinds = []kind{count, numeral, twoDigits}
	case size == 4:
		kinds = []kind{count, fourDigits}
	}
	found := make([]meaning, len(kinds))
	for i, k := range kinds {
		found[i] = sense{k, digits(t.text)}.of(t, 1)
	}
	return found
}
