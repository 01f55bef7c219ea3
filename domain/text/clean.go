package text

import (
	"strings"
	"unicode"
)

// Clean makes other people's text safe to lay out. Every kind of line break becomes \n,
// and the controls that could redraw or reorder a line are dropped.
func Clean(untrusted string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r):
			return '\n'
		case r != '\t' && unicode.IsControl(r), r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, strings.ReplaceAll(untrusted, "\r\n", "\n"))
}

var breaksToSpaces = strings.NewReplacer("\n", " ", "\t", " ")

// OneLine is [Clean] for text that must stay on its line and in its column.
func OneLine(untrusted string) string { return breaksToSpaces.Replace(Clean(untrusted)) }

// Excerpt cuts text to at most length characters, and an ellipsis.
func Excerpt(text string, length int) string {
	for i := range text {
		if length--; length < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
