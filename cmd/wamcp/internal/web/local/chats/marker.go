package chats

import (
	"strings"
	"unicode"

	"wamcp/domain/search"
	"wamcp/domain/text"
)

const (
	// An excerpt has excerptWords words, of which wordsBefore come before the first that is marked.
	excerptWords = 45
	wordsBefore  = 12
	// wordsLookedAt and longestWord bound the work that one long message makes.
	wordsLookedAt = 600
	longestWord   = 120
)

// piece is part of an excerpt.
type piece struct {
	Text     string
	IsMarked bool
}

// marker marks the single words that a search would find by themselves.
type marker struct {
	terms search.Clause
	known map[string]bool
}

func newMarker(typed string, corrections []search.Correction) marker {
	m := marker{known: map[string]bool{}}
	queries := []string{strings.NewReplacer(`"`, " ", "“", " ", "”", " ").Replace(typed)}
	for _, c := range corrections {
		queries = append(queries, c.ReadAs...)
	}
	for _, words := range queries {
		if q, err := search.Parse(words); err == nil { // a hit is right without marks too
			for _, clause := range q.Clauses {
				m.terms = append(m.terms, clause...)
			}
		}
	}
	return m
}

func (m marker) marks(word string) bool {
	marks, isKnown := m.known[word]
	if !isKnown {
		marks = m.terms.IsIn(search.NewText(word, ""))
		m.known[word] = marks
	}
	return marks
}

// excerpt is the passage around the first word to mark, or the start of a text that has none.
func (m marker) excerpt(written string) (pieces []piece, isMarked bool) {
	words := strings.Fields(text.Clean(written))
	start := 0
	for i, word := range words[:min(len(words), wordsLookedAt)] {
		if isMarked = m.marks(word); isMarked {
			start = max(0, min(i-wordsBefore, len(words)-excerptWords))
			break
		}
	}
	var unmarked strings.Builder
	if start > 0 {
		unmarked.WriteString("… ")
	}
	end := min(len(words), start+excerptWords)
	for _, word := range words[start:end] {
		word = text.Excerpt(word, longestWord)
		core := strings.TrimFunc(word, unicode.IsPunct)
		if core == "" || !m.marks(word) {
			unmarked.WriteString(word + " ")
			continue
		}
		before, after, _ := strings.Cut(word, core)
		pieces = append(pieces, piece{Text: unmarked.String() + before}, piece{core, true})
		unmarked.Reset()
		unmarked.WriteString(after + " ")
	}
	if end < len(words) {
		unmarked.WriteString("…")
	}
	if unmarked.Len() > 0 {
		pieces = append(pieces, piece{Text: unmarked.String()})
	}
	return pieces, isMarked
}
