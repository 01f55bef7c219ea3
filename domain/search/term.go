package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Term is a word, number or quotation of a query, with all the ways in which a message can have it.
type Term struct {
	Typed string
	// Forms are tokens that count among a message's words or its [Parts], and Phrases count among its words. A plain word's are Leads too.
	Forms   map[string]bool
	Phrases []Phrase
	// Leads are in every other message that has the term, among its words or its parts, but also in some that do not.
	// So what they find has to pass [Term.IsIn].
	Leads []Phrase

	// typedTokens is what was typed, with a space between its tokens.
	typedTokens string
	quoted      bool
	// bases are the singular and plural of a plain word, and sounds their sounds, once needed.
	bases, sounds []string
	number        *number
	// unspaced is text in a script that has no spaces, which counts anywhere.
	unspaced string
}

// Phrase is tokens in a row. With Prefix, the last is only the start of one.
type Phrase struct {
	Tokens []string
	Prefix bool
	// Scattered is set for a lead whose tokens may lie anywhere: the 5 of 2,5kg is a part, and the 2 a word.
	Scattered bool
}

func phraseOf(f field) Phrase {
	words := tokens(f.text)
	// A single letter as a prefix would merge a good part of the index.
	return Phrase{Tokens: words, Prefix: f.prefix && utf8.RuneCountInString(words[len(words)-1]) > 1}
}

func newTerm(f field) *Term {
	typed := phraseOf(f)
	t := &Term{Typed: f.text, typedTokens: strings.Join(typed.Tokens, " "), quoted: f.quoted}
	if !f.quoted {
		t.Typed = strings.TrimFunc(f.text, unicode.IsPunct)
	}
	switch {
	// Korean has spaces, so a quotation can ask for whole words.
	case strings.ContainsFunc(f.text, func(r rune) bool { return isUnspaced(r) && (!f.quoted || !unicode.Is(unicode.Hangul, r)) }):
		t.Phrases = []Phrase{typed}
		t.unspaced = strings.Map(fold, norm.NFKC.String(strings.TrimFunc(f.text, unicode.IsPunct)))
		t.Leads = []Phrase{{Tokens: appendCharacters(nil, f.text)}}
	case f.quoted || typed.Prefix:
		t.Phrases = []Phrase{typed}
	case strings.ContainsFunc(norm.NFKC.String(f.text), isDigit):
		t.addNumber(f.text)
	case t.Typed == "IR": // the income tax, and not the verb
		t.addSpellings(append(equivalents("irpf"), "ir")...)
	case isPlain(t.typedTokens):
		t.bases = singularAndPlural(t.typedTokens)
		t.addSpellings(wordForms(t.typedTokens)...)
		t.Leads = t.Phrases // so that nf finds NotaFiscal.pdf
	default:
		t.addSpellings(t.typedTokens)
		t.addCompound(typed.Tokens)
	}
	return t
}

// addSpellings adds tokens, or several with spaces between them.
func (t *Term) addSpellings(spellings ...string) {
	if t.Forms == nil {
		t.Forms = map[string]bool{}
	}
	for _, spelling := range spellings {
		words := strings.Fields(spelling)
		if len(words) == 1 {
			t.Forms[spelling] = true
		} else if !slices.ContainsFunc(t.Phrases, func(p Phrase) bool { return slices.Equal(p.Tokens, words) }) {
			t.Phrases = append(t.Phrases, Phrase{Tokens: words})
		}
	}
}

// addCompound adds the other spellings of a word such as e-mail, c/ or sexta-feira.
func (t *Term) addCompound(words []string) {
	if joined := strings.Join(words, ""); len(words) <= longestExpression && isPlain(joined) {
		t.addSpellings(singularAndPlural(joined)...)
		t.addSpellings(expressionForms(words)...)
		t.addSpellings(abbreviationsOf(words)...)
	}
}

// wordForms lists all that a plain word finds: its inflections, and its abbreviations or what it abbreviates.
func wordForms(word string) []string {
	forms := []string{word}
	if !isAbbreviation(word) {
		forms = inflections(word)
	}
	for _, base := range singularAndPlural(word) {
		forms = append(append(forms, base), equivalents(base)...)
	}
	return forms
}
