package pdf

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"

	"wamcp/exports/markup"
)

// verbatim is s as it stands, line breaks included.
func verbatim(s string) markup.Text {
	runes := []rune(clean(s))
	return markup.Text{Runes: runes, Styles: make([]style, len(runes))}
}

// formatted is s with WhatsApp's markup applied.
func formatted(s string) markup.Text { return markup.Parse(clean(s)) }

// label is s on one line. It is for names and other outside text set beside our own words,
// so it drops the controls that could reorder those.
func label(s string) markup.Text {
	s = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)
	if _, hasRTL := direction([]rune(s)); hasRTL {
		// Without a left-to-right mark, two Arabic names would trade places around what lies between them.
		s = strings.ReplaceAll(s, " · ", "\u200E · ")
	}
	return verbatim(s)
}

// clean returns valid, composed text whose only control character is \n. Unlike the cleaning of other formats
// it keeps bidirectional controls, which the typesetter obeys within one paragraph.
func clean(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\r', r == '\v', r == '\f', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case r == '\t':
			return ' '
		case unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n")))
}

// invisible reports whether r only affects the characters around it, and needs no glyph.
func invisible(r rune) bool {
	return r >= '\u00AD' && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// direction reports whether a paragraph starts right to left, and whether any of it may run so.
func direction(runes []rune) (startsRTL, hasRTL bool) {
	seenLTR := false
	for _, r := range runes {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			seenLTR = true
		case bidi.R, bidi.AL:
			return !seenLTR, true
		case bidi.RLE, bidi.RLO, bidi.RLI:
			hasRTL = true
		}
	}
	return false, hasRTL
}

// numberLength is the length of the number that runes start with, its separators and signs included.
func numberLength(runes []rune) (length int) {
	for i, r := range runes {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.EN, bidi.AN, bidi.ET, bidi.NSM:
			length = i + 1
		case bidi.CS, bidi.ES:
		default:
			return length
		}
	}
	return length
}
