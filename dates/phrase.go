package dates

import (
	"iter"
	"slices"
)

// A meaning is a sense, together with the tokens of the text that have it.
type meaning struct {
	sense
	token  token // the first of them
	length int   // their number
}

// A sentence is a whole text, with every meaning of every token. The grammar chooses among them: "dez" is both 10 and December.
type sentence struct {
	tokens   []token
	meanings [][]meaning       // by first token
	terms    map[[2]int][]term // the readings of each phrase tried, which keeps the search polynomial
}

// A phrase is the tokens of a sentence from lo up to hi.
type phrase struct {
	*sentence
	lo, hi int
}

func newPhrase(tokens []token) phrase {
	s := &sentence{tokens: tokens, meanings: make([][]meaning, len(tokens)), terms: map[[2]int][]term{}}
	for i := range tokens {
		s.meanings[i] = meaningsAt(tokens[i:])
	}
	return phrase{s, 0, len(tokens)}
}

func (p phrase) empty() bool { return p.lo == p.hi }

// cut returns the phrases before and from the token at i.
func (p phrase) cut(i int) (phrase, phrase) {
	return phrase{p.sentence, p.lo, i}, phrase{p.sentence, i, p.hi}
}

// skip yields each meaning of those kinds that p starts with, and the phrase after it.
func (p phrase) skip(kinds ...kind) iter.Seq2[meaning, phrase] {
	return func(yield func(meaning, phrase) bool) {
		if p.empty() {
			return
		}
		for _, m := range p.meanings[p.lo] {
			next := p.lo + m.length
			if next <= p.hi && slices.Contains(kinds, m.kind) && !yield(m, phrase{p.sentence, next, p.hi}) {
				return
			}
		}
	}
}

// A split is a phrase cut in two around a word.
type split struct {
	left  phrase
	word  meaning
	right phrase
}

// splits returns the ways to cut p around a word of one of those kinds.
func (p phrase) splits(kinds ...kind) []split {
	var found []split
	for i := p.lo; i < p.hi; i++ {
		left, rest := p.cut(i)
		for word, right := range rest.skip(kinds...) {
			found = append(found, split{left, word, right})
		}
	}
	return found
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
	for _, rest := range p.skip(filler, article) {
		return rest.trimmed()
	}
	return p
}

func (p phrase) contains(k kind) bool { return len(p.splits(k)) > 0 }

// unknownWord returns the first token that is part of no meaning.
func (p phrase) unknownWord() (string, bool) {
	known := p.lo
	for i := p.lo; i < p.hi; i++ {
		for _, m := range p.meanings[i] {
			known = max(known, i+m.length)
		}
		if known <= i {
			return p.tokens[i].text, true
		}
	}
	return "", false
}
