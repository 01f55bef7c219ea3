package chatfile

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// cursor is the unread part of a line. It passes over invisible marks wherever they are.
type cursor string

// peek returns the next visible character and its size, which is 0 at the end.
func (c *cursor) peek() (rune, int) {
	if *c != "" && (*c)[0] < utf8.RuneSelf {
		return rune((*c)[0]), 1
	}
	for {
		r, size := utf8.DecodeRuneInString(string(*c))
		if !isMark(r) {
			return r, size
		}
		*c = (*c)[size:]
	}
}

// take consumes and returns the next character if it is one of these, and otherwise returns 0.
func (c *cursor) take(these string) rune {
	r, size := c.peek()
	for _, wanted := range these {
		if r == wanted {
			*c = (*c)[size:]
			return r
		}
	}
	return 0
}

// spaces consumes spaces of any width, and reports whether there were any.
func (c *cursor) spaces() bool {
	for found := false; ; found = true {
		r, size := c.peek()
		if !unicode.IsSpace(r) {
			return found
		}
		*c = (*c)[size:]
	}
}

// gap consumes the spaces that must come next, unless the line ends.
func (c *cursor) gap() bool { return c.spaces() || *c == "" }

// number consumes up to four digits.
func (c *cursor) number() (value, digits int) {
	for ; digits < 4; digits++ {
		r, size := c.peek()
		digit, ok := digitValue(r)
		if !ok {
			break
		}
		value = value*10 + digit
		*c = (*c)[size:]
	}
	return value, digits
}

// digitValue knows Western, Arabic, Persian, Devanagari and Bengali digits.
func digitValue(r rune) (int, bool) {
	if r < utf8.RuneSelf {
		return int(r - '0'), '0' <= r && r <= '9'
	}
	for _, zero := range [...]rune{'\u0660', '\u06f0', '\u0966', '\u09e6'} {
		if zero <= r && r <= zero+9 {
			return int(r - zero), true
		}
	}
	return 0, false
}

// word consumes the first of words that comes next, if any.
func (c *cursor) word(words ...string) bool {
	for _, w := range words {
		if rest, ok := strings.CutPrefix(string(*c), w); ok {
			*c = cursor(rest)
			return true
		}
	}
	return false
}
