package search

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Text is what a search sees of one message.
type Text struct {
	// written has the words and then the pieces of words, and tokens has the same, folded. The first wordCount are the words.
	written, tokens []string
	wordCount       int
	runs            []string
	folded          func() string
	numberLines     func() []*numberLine
}

// numberLine is a line that has a digit.
type numberLine struct {
	text     string
	numerals []numeral
	groups   []group
}

// NewText takes what [Parts] takes.
func NewText(content, fileName string) *Text {
	t := &Text{written: splitWords(content), runs: Runs(fileName)}
	t.wordCount = len(t.written)
	if strings.ContainsFunc(content, isDigit) {
		t.written = appendPieces(t.written, content, false)
	}
	t.written = appendPieces(t.written, norm.NFKC.String(fileName), true)
	t.tokens = foldAll(t.written)
	t.folded = sync.OnceValue(func() string { return strings.Map(fold, norm.NFKC.String(content)) })
	t.numberLines = sync.OnceValue(func() (lines []*numberLine) {
		for text := range strings.Lines(norm.NFKC.String(content)) {
			if strings.ContainsFunc(text, isDigit) {
				text = dotThousands(text)
				numerals, groups := numbersIn(text)
				lines = append(lines, &numberLine{text, numerals, groups})
			}
		}
		return lines
	})
	return t
}

// spellings yields each way in which a text writes the term, maybe more than once.
func (t *Term) spellings(text *Text) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, token := range text.tokens {
			if t.Forms[token] && !yield(text.written[i]) {
				return
			}
		}
		among := text.tokens[:text.wordCount]
		if t.bases != nil {
			among = text.tokens
		}
		for _, p := range t.Phrases {
			if i := p.indexIn(among); i >= 0 && !yield(strings.Join(text.written[i:i+len(p.Tokens)], " ")) {
				return
			}
		}
		if inner := t.innerSpelling(text); inner != "" {
			yield(inner)
		}
	}
}

// innerSpelling finds the term inside or across the words of a text, or is "".
func (t *Term) innerSpelling(text *Text) string {
	switch {
	case t.number != nil:
		for _, line := range text.numberLines() {
			if written := t.number.spellingIn(line); written != "" {
				return written
			}
		}
	case t.unspaced != "" && strings.Contains(text.folded(), t.unspaced):
		return t.Typed
	}
	if i := slices.IndexFunc(text.runs, t.IsInRun); i >= 0 {
		return text.runs[i]
	}
	return ""
}

func (p Phrase) indexIn(words []string) int {
	last := len(p.Tokens) - 1
	for i := 0; i+last < len(words); i++ {
		if word := words[i+last]; (word == p.Tokens[last] || p.Prefix && strings.HasPrefix(word, p.Tokens[last])) && slices.Equal(words[i:i+last], p.Tokens[:last]) {
			return i
		}
	}
	return -1
}

// IsIn reports whether a text has the term in any of its forms.
func (t *Term) IsIn(text *Text) bool {
	for range t.spellings(text) {
		return true
	}
	return false
}

// IsIn reports whether a text has any of the clause's terms.
func (c Clause) IsIn(text *Text) bool {
	return slices.ContainsFunc(c, func(t *Term) bool { return t.IsIn(text) })
}

// hasOtherSpellings is false for a quotation and a prefix.
func (t *Term) hasOtherSpellings() bool { return t.Forms != nil || t.number != nil }

// HasOtherSpellings reports whether [Query.OtherSpellings] can find any.
func (q *Query) HasOtherSpellings() bool {
	return slices.ContainsFunc(slices.Concat(q.Clauses...), (*Term).hasOtherSpellings)
}

// OtherSpellings lists, in lower case, how a text writes the query's terms where it differs from them by more than case and accents.
func (q *Query) OtherSpellings(text *Text) (others []string) {
	for _, t := range slices.Concat(q.Clauses...) {
		if !t.hasOtherSpellings() {
			continue
		}
		for written := range t.spellings(text) {
			written = strings.ToLower(written)
			// R$1.250 ends in the tokens of 1.250.
			if !strings.HasSuffix(" "+t.typedTokens, " "+strings.Join(tokens(written), " ")) && !slices.Contains(others, written) {
				others = append(others, written)
			}
		}
	}
	return others
}
