package chatfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
)

// systemMark is the left-to-right mark, which WhatsApp puts before words of its own.
// It sometimes comes before a person's words too, so it is a hint and never proof.
const systemMark = "\u200e"

// startsMarked also knows the mark of the languages that are written from right to left.
func startsMarked(s string) bool {
	return strings.HasPrefix(s, systemMark) || strings.HasPrefix(s, "\u200f")
}

// isMark reports the invisible characters that set the direction of text, and the byte order mark.
func isMark(r rune) bool {
	return r >= '\u061c' && (r == '\u061c' || r == '\u200e' || r == '\u200f' || r == '\ufeff' ||
		'\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069')
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || isMark(r) }

func isVisibleASCII(b byte) bool { return ' ' < b && b <= '~' }

// trim and trimEnd run many times for each message, nearly always with nothing to do.
func trim(s string) string {
	if s != "" && !isVisibleASCII(s[0]) {
		s = strings.TrimLeftFunc(s, isBlank)
	}
	return trimEnd(s)
}

func trimEnd(s string) string {
	if s == "" || isVisibleASCII(s[len(s)-1]) {
		return s
	}
	return strings.TrimRightFunc(s, isBlank)
}

// cleanText drops the marks that exporting adds, and keeps those that a person may have typed.
func cleanText(s string) string {
	for _, mark := range [...]string{systemMark, "\ufeff", "\u2068", "\u2069"} {
		if strings.IndexByte(s, mark[0]) >= 0 {
			s = strings.ReplaceAll(s, mark, "")
		}
	}
	return domain.Plain(strings.TrimSpace(s))
}

// cleanName gives one spelling to a name, or to words of WhatsApp's own, however it was decorated.
func cleanName(s string) string {
	return domain.Plain(norm.NFC.String(strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~', r == '\n':
			return r
		case unicode.IsSpace(r):
			return ' '
		case isMark(r), unicode.IsControl(r):
			return -1
		case r == '\u2011': // the hyphen of phone numbers
			return '-'
		}
		return r
	}, s))))
}

// cutParenthesis splits "before (inside)".
func cutParenthesis(s string) (before, inside string, ok bool) { return cutEnclosed(s, "(", ")") }

// cutTag splits "before <inside>".
func cutTag(s string) (before, inside string, ok bool) { return cutEnclosed(s, "<", ">") }

func cutEnclosed(s, opening, closing string) (before, inside string, ok bool) {
	body, ok := strings.CutSuffix(trimEnd(s), closing)
	if !ok {
		return s, "", false
	}
	start := strings.LastIndex(body, opening)
	if start < 0 {
		return s, "", false
	}
	return trimEnd(body[:start]), trim(body[start+len(opening):]), true
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(text, w) })
}

func startsWithAny(text string, openings []string) bool {
	return slices.ContainsFunc(openings, func(w string) bool { return strings.HasPrefix(text, w) })
}

// lowered gives WhatsApp's own words as the tables spell them.
func lowered(text string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(cleanName(text), ".")), "’", "'")
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}
