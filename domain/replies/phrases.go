package replies

import (
	"slices"
	"strings"
	"sync"
)

// phrasebook finds phrases, each of which has a meaning, by their first word.
type phrasebook[Meaning comparable] map[string][]phrase[Meaning]

type phrase[Meaning comparable] struct {
	slots   []slot
	meaning Meaning
}

// slot is a place in a phrase, and the plain words that may fill it.
type slot struct {
	words    []string
	optional bool
}

// entry lists the phrases of a meaning, separated by semicolons or lines. In a phrase, "a|b" is either word,
// "a?" may be left out, "*" is any word and "#" is a year. Its first word must be spelt out.
type entry[Meaning comparable] struct {
	meaning Meaning
	phrases string
}

// newPhrasebook reads its entries at the first use, so that starting the program costs nothing.
func newPhrasebook[Meaning comparable](entries []entry[Meaning]) func() phrasebook[Meaning] {
	return sync.OnceValue(func() phrasebook[Meaning] {
		book := phrasebook[Meaning]{}
		for _, e := range entries {
			for pattern := range strings.FieldsFuncSeq(e.phrases, func(r rune) bool { return r == ';' || r == '\n' }) {
				book.add(pattern, e.meaning)
			}
		}
		return book
	})
}

func (b phrasebook[Meaning]) add(pattern string, meaning Meaning) {
	var slots []slot
	for field := range strings.FieldsSeq(pattern) {
		choices, optional := strings.CutSuffix(field, "?")
		slots = append(slots, slot{strings.Split(plainForm(choices), "|"), optional})
	}
	for i, s := range slots {
		for _, first := range s.words {
			b[first] = append(b[first], phrase[Meaning]{slots[i+1:], meaning})
		}
		if !s.optional {
			break
		}
	}
}

func (b phrasebook[Meaning]) starts(w word) bool { return b[w] != nil }

// match finds the longest phrase that starts some words; of two as long, the earlier entry. Its length is 0 if there is none.
func (b phrasebook[Meaning]) match(words []word) (meaning Meaning, length int) {
	if len(words) == 0 {
		return meaning, 0
	}
	for _, p := range b[words[0]] {
		if n := 1 + fill(p.slots, words[1:]); n > length {
			meaning, length = p.meaning, n
		}
	}
	return meaning, length
}

// find is the meaning of the first phrase anywhere in some words.
func (b phrasebook[Meaning]) find(words []word) (meaning Meaning, found bool) {
	for i := range words {
		if meaning, length := b.match(words[i:]); length > 0 {
			return meaning, true
		}
	}
	return meaning, false
}

// fill is the most words that the slots can take, or -1 if they cannot be filled.
func fill(slots []slot, words []word) int {
	if len(slots) == 0 {
		return 0
	}
	most := -1
	if slots[0].optional {
		most = fill(slots[1:], words)
	}
	if len(words) > 0 && slices.ContainsFunc(slots[0].words, func(choice string) bool { return fits(words[0], choice) }) {
		if rest := fill(slots[1:], words[1:]); rest >= 0 {
			most = max(most, 1+rest)
		}
	}
	return most
}

func fits(w word, choice string) bool {
	return choice == w || choice == "*" || choice == "#" && isYear(w)
}

func isYear(w word) bool {
	return len(w) == 4 && strings.HasPrefix(w, "20") && strings.Trim(w, "0123456789") == ""
}
