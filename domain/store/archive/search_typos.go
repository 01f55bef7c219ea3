package archive

import (
	"maps"
	"slices"

	"wamcp/domain/search"
)

const (
	// maxTypos is how many words of a query are corrected, and maxSuspects how many of its first terms are looked at for that.
	maxTypos    = 4
	maxSuspects = 24
	// maxCorrections is how many words one typo may stand for. A word that is near more says too little.
	maxCorrections = 5
)

// correct takes for typos the words of each clause that no message in scope meets, and reports whether it found others for any.
func (r *Reader) correct(p *plan) bool {
	var suspects int64
	index, count := 0, 0
	for _, clause := range p.Clauses {
		l := p.lookupOfAny(clause)
		isSuspect := index < maxSuspects && count < maxTypos && l.tokens <= maxTokens && slices.ContainsFunc(clause, (*search.Term).MayBeMistyped) &&
			r.lacks(matcher{expression: l.expression(), required: looseOnly(l, clause)}, p.scope)
		for _, term := range clause {
			if isSuspect && index < maxSuspects && count < maxTypos && term.MayBeMistyped() {
				suspects |= 1 << index
				count++
			}
			index++
		}
	}
	corrected := r.correctTerms(p, suspects)
	if len(corrected) > 0 {
		r.lookUp(p, corrected)
	}
	return len(corrected) > 0
}

func looseOnly(l lookup, clause search.Clause) []search.Clause {
	if l.isLoose {
		return []search.Clause{clause}
	}
	return nil
}

// correctTerms corrects the terms whose bits are set, and lists those for which the scope has similar words.
func (r *Reader) correctTerms(p *plan, bits int64) (corrected []*search.Term) {
	for i, term := range p.Terms() {
		if i >= maxSuspects || bits&(1<<i) == 0 || !term.MayBeMistyped() || len(corrected) == maxTypos {
			continue
		}
		if words := r.similarWords(term, p.scope); len(words) > 0 {
			p.match.Corrections = append(p.match.Corrections, term.Correct(words))
			p.corrected |= 1 << i
			corrected = append(corrected, term)
		}
	}
	return corrected
}

// similarWords lists the words of s that are most like a term's. The vocabulary only proposes them, so a chat outside s changes nothing.
func (r *Reader) similarWords(term *search.Term, s selection) (words []string) {
	similar := map[string]search.Likeness{}
	r.eachTerm(mapped(term.TypoStarts(), startingWith), func(token []byte) {
		if likeness := term.Likeness(string(token)); likeness != search.Unlike {
			similar[string(token)] = likeness
		}
	})
	for _, likeness := range []search.Likeness{search.SoundsAlike, search.OneEditAway} {
		for _, word := range slices.Sorted(maps.Keys(similar)) {
			if similar[word] == likeness && len(words) <= maxCorrections && !r.lacks(matcher{expression: `"` + word + `"`}, s) {
				words = append(words, word)
			}
		}
		if len(words) > maxCorrections {
			return nil
		} else if len(words) > 0 {
			break
		}
	}
	return words
}
