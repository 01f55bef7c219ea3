package names

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/domain/text"
)

// maxTerms bounds the work for each name. Nobody says a name in more words.
const maxTerms = 8

// Spoken is a selector as people say it: "grupo do condomínio", "minha mãe", "doutor Henrique".
type Spoken struct {
	terms []term
	// kind is what the selector calls the chat, as "grupo" does. leaning only suggests one, as "pessoal" does.
	kind, leaning domain.ChatKind
	isFramed      bool
}

// term is a word of a selector that says which name is meant.
type term struct {
	word
	// optional marks a title or a kinship beside a name, which the saved name may lack.
	optional bool
}

// nameWord is a word of a name, compared with each term.
type nameWord struct {
	word
	likeness [maxTerms]likeness
}

func NewSpoken(selector string) *Spoken {
	s := &Spoken{}
	var said []word
	for _, written := range appendWords(nil, plain(text.Fold(selector))) {
		said = append(said, newWord(written))
	}
	for i, w := range said {
		if s.takeFrame(w, said[:i], said[i+1:]) {
			s.isFramed = s.isFramed || len(s.terms) == 0
			continue
		}
		if w.role.name == grandparent {
			w.role.gender = grandparentsGender(selector)
		}
		isOfOther := i+1 < len(said) && isAmong("of", said[i+1])
		s.terms = append(s.terms, term{w, w.role.name != "" && !isOfOther && w.role.name != mother && w.role.name != father})
	}
	if len(s.terms) > maxTerms {
		s.terms = nil
	}
	if !slices.ContainsFunc(s.terms, func(t term) bool { return !t.optional }) && len(s.terms) > 0 {
		s.terms[len(s.terms)-1].optional = false // the "síndico" of "seu síndico"
	}
	return s
}

// IsFramed reports whether the selector starts with words that are no part of a name, such as an article.
func (s *Spoken) IsFramed() bool { return s.isFramed && len(s.terms) > 0 }

// takeFrame reports whether a word is said around a name and is no part of it, and notes what it tells of the chat.
func (s *Spoken) takeFrame(w word, before, after []word) bool {
	leads := len(s.terms) == 0
	isLinked := leads && len(after) > 1 && (isAmong("links", after[0]) || after[0].text == "la")
	switch {
	case isAmong("group", w):
		s.kind = domain.GroupChat
	case isAmong("channel", w) && leads:
		s.kind = domain.ChannelChat
	case isAmong("crowd", w) && isLinked:
		s.leaning = domain.GroupChat
	case isAmong("private", w) && isLinked, w.text == "com" && leads:
		s.leaning = domain.DirectChat
	case isAmong("chat", w):
	case isAmong("articles", w):
		return len(after) > 0 && (leads || len(w.text) > 1 || isAmong("links", before[len(before)-1]))
	default:
		return len(after) > 0 && isAmong("links", w)
	}
	return true
}

// grandparentsGender reads the accent that alone tells "avó" from "avô", or else the word before.
func grandparentsGender(unfolded string) gender {
	lower := " " + strings.ToLower(norm.NFC.String(unfolded)) + " "
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(lower, part) })
	}
	switch {
	case has("vô", "vozinho", "voinho", " meu "):
		return male
	case has("vó", "vozinha", "voinha", " minha "):
		return female
	}
	return either
}

// wordsOf splits a name. Two words that a term writes as one ("Santanna") become one.
func (s *Spoken) wordsOf(folded string) (words []*nameWord) {
	written := appendWords(nil, plain(folded))
	for i := 0; i < len(written); i++ {
		text := written[i]
		if i+1 < len(written) && len(written[i+1]) > 2 && slices.ContainsFunc(s.terms, func(t term) bool { return t.text == text+written[i+1] }) {
			i++
			text += written[i]
		}
		w := &nameWord{word: newWord(text)}
		for j, t := range s.terms {
			w.likeness[j] = compare(t.word, w.word)
		}
		words = append(words, w)
	}
	return words
}
