package archive

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wamcp/domain"
)

// scanLimit bounds how many messages one call reads in search of text that has no words.
const scanLimit = 200_000

// maxPrefixes bounds a search's memory: the index gathers every message that has a prefix before it gives the first.
const maxPrefixes = 8

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// parseQuery turns what a person typed into an FTS5 expression in which nothing of theirs is
// syntax. A query of nothing but punctuation has no words to look up, and comes back as literal.
func parseQuery(query string) (expression, literal string, err error) {
	var phrases []string
	prefixes := 0
	add := func(text string, prefix bool) {
		words := strings.FieldsFunc(tokenise(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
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
	case prefixes > maxPrefixes:
		return "", "", domain.Errorf(domain.TooLarge, "the query has %d words that end in a star, and the limit is %d", prefixes, maxPrefixes).
			WithHint("Give whole words, or fewer: a message must have every one.")
	}
	return `words : (` + strings.Join(phrases, " AND ") + `)`, "", nil
}

// search lets the index do all the filtering and ordering, so that it stops after s.Limit hits.
func (r *Reader) search(terms string, s selection) []row {
	return r.rowsByKeys(r.hits(s)+` LIMIT ?`, s.direction(), s.narrow(terms), s.from, s.to, s.Limit)
}

// scanForLiteral finds literal text by reading at most scanLimit messages.
func (r *Reader) scanForLiteral(literal string, s selection) (rows []row, resume Position) {
	order := ` ORDER BY m.key` + s.direction()
	// Messages of other chats, senders and types are read too, so they count.
	done := r.interruptibly()
	resume.Key = r.number(`SELECT key FROM messages m WHERE `+r.where(selection{chat: s.chat})+order+` LIMIT 1 OFFSET ?`, s.from, s.to, scanLimit)
	done()
	switch {
	case resume.Key == 0:
	case s.OldestFirst:
		s.to = resume.Key + 1
	default:
		s.from = resume.Key
	}
	// The addresses inside stored mentions hold punctuation of their own.
	found := r.rowsByKeys(`SELECT key FROM messages m WHERE `+r.where(s)+` AND instr(m.text, ?)`+order+` LIMIT ?`, s.direction(), s.from, s.to, literal, s.Limit)
	for _, m := range found {
		if strings.Contains(r.ShowText(m.text), literal) && s.isShared(&m) {
			rows = append(rows, m)
		}
	}
	if len(found) == s.Limit {
		resume.Key = found[len(found)-1].key
	}
	return rows, resume
}

// isShared applies the filters that otherwise only the index does.
func (s selection) isShared(m *row) bool {
	isFile := slices.ContainsFunc(fileTypes, m.is)
	return hasLink(m.text) || !s.Links && (isFile || !s.Shared)
}
