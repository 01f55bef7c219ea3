package search

import (
	"regexp"
	"strings"
)

// numeric matches a field that may be one of the groups of a number.
var numeric = regexp.MustCompile(`^-?[+(]*[0-9][0-9 ().\-/]*[,;?!]?$`)

// numericRun is how many fields from the first on could be one number.
func numericRun(fields []field) (n int) {
	for ; n < len(fields); n++ {
		if f := fields[n]; f.quoted || f.prefix || n > 0 && !f.isBare() || !numeric.MatchString(f.text) {
			break
		}
	}
	return n
}

func textOf(fields []field) string {
	texts := make([]string, len(fields))
	for i, f := range fields {
		texts[i] = f.text
	}
	return strings.Join(texts, " ")
}

// joinPhones makes one field of those of a phone number such as +55 (31) 99876-5432, so that OR and a hyphen apply to all of it.
func joinPhones(fields []field) (joined []field) {
	for len(fields) > 0 {
		n := max(numericRun(fields), 1)
		for ; n > 1; n-- {
			// Eight digits alone may be two years.
			if groups := tokens(textOf(fields[:n])); len(strings.Join(groups, "")) > localDigits && phoneOf(groups).local != "" {
				break
			}
		}
		first := fields[0]
		first.text = textOf(fields[:n])
		joined, fields = append(joined, first), fields[n:]
	}
	return joined
}

// joinedTerms gives, for each field, the terms that stand for it and its neighbours at once: nf for "nota fiscal", and one
// number for "123 456 789 09". As an alternative to each of the fields, such a term is an alternative to them all.
func joinedTerms(fields []field) [][]*Term {
	terms := make([][]*Term, len(fields))
	add := func(term *Term, from, to int) {
		for i := from; i < to; i++ {
			terms[i] = append(terms[i], term)
		}
	}
	numberEnd := 0
	for i, f := range fields {
		if !f.isBare() {
			continue
		}
		if n := numericRun(fields[i:]); i >= numberEnd && n > 1 {
			numberEnd = i + n
			if text := textOf(fields[i:numberEnd]); len(strings.Join(tokens(text), "")) >= localDigits {
				add(newTerm(field{text: text}), i, numberEnd)
			}
		}
		for end := i + 2; end <= min(i+longestExpression, len(fields)) && fields[end-1].isBare(); end++ {
			if term := expressionTerm(textOf(fields[i:end])); term != nil {
				add(term, i, end)
			}
		}
	}
	return terms
}

// expressionTerm finds several words by their abbreviations. It is nil if they have none.
func expressionTerm(typed string) *Term {
	words := tokens(typed)
	spellings := abbreviationsOf(words)
	if len(spellings) == 0 {
		return nil
	}
	term := &Term{Typed: typed, typedTokens: strings.Join(words, " ")}
	term.addSpellings(spellings...)
	return term
}
