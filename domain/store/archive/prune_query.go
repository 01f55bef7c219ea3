package archive

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/search"
)

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// exactQuery turns the words of a removal into an FTS5 expression in which nothing is an operator and no word has
// other forms, since a person confirms those very words. It shares no rule with [search.Parse], so that no
// improvement of the search can widen a removal. A query of nothing but punctuation comes back as literal.
func exactQuery(query string) (expression, literal string, err error) {
	var phrases []string
	prefixes := 0
	add := func(text string, prefix bool) {
		words := strings.FieldsFunc(search.Tokenise(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
		if !strings.ContainsFunc(strings.Join(words, ""), func(r rune) bool { return !unicode.IsMark(r) }) {
			return
		}
		phrase := `"` + strings.Join(words, " ") + `"`
		// A single letter as a prefix would merge a good part of the index.
		if prefix && utf8.RuneCountInString(words[len(words)-1]) > 1 {
			phrase += "*"
			prefixes++
		}
		phrases = append(phrases, phrase)
	}
	parts := strings.Split(straightQuotes.Replace(query), `"`)
	for i, part := range parts {
		if quoted := i%2 == 1 && i+1 < len(parts); quoted {
			add(part, strings.HasSuffix(part, "*") || strings.HasPrefix(parts[i+1], "*"))
			continue
		}
		for term := range strings.FieldsSeq(part) {
			// "*word*" is WhatsApp's bold, pasted from a message; as a prefix it still finds that message.
			add(term, strings.HasSuffix(term, "*"))
		}
	}
	switch {
	case len(phrases) == 0:
		return "", strings.TrimSpace(query), nil
	case prefixes > search.MaxPrefixes:
		return "", "", domain.Errorf(domain.TooLarge, "the query has %d words that end in a star, and the limit is %d", prefixes, search.MaxPrefixes).
			WithHint("Give whole words, or fewer: a message must have every one.")
	}
	return `words : (` + strings.Join(phrases, " AND ") + `)`, "", nil
}
