package papers

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"wamcp/domain/text"
)

const (
	// shortestRun is the digits that end a key with letters.
	shortestRun = 26
	// maxGap is how many blanks and marks may lie between two groups of one code, and cueReach how far a word that names it.
	maxGap   = 12
	cueReach = 80
)

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isCapital(c byte) bool      { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool       { return isCapital(c &^ 0x20) }
func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }

// byteAt is 0 outside the text.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// skipGap is the end of the blanks and marks at a place, with which people and programs part the groups of a code.
func skipGap(s string, at int) int {
	for i := 0; i < maxGap && !isAlphanumeric(byteAt(s, at)); i++ {
		r, size := utf8.DecodeRuneInString(s[at:])
		isMark := strings.ContainsRune(" \t\r\n.,-/_*|·", r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Zs, unicode.Pd, unicode.Cf)
		if size == 0 || !isMark {
			break
		}
		at += size
	}
	return at
}

// asDigit undoes OCR's usual mistakes where a digit is expected.
func asDigit(c byte) byte {
	switch c {
	case 'O', 'o':
		return '0'
	case 'I', 'l':
		return '1'
	}
	return c
}

// groupEnd is the end of the digits at a place. A letter that looks like a digit counts if a digit follows it.
func groupEnd(s string, at int) int {
	for isDigit(byteAt(s, at)) || isDigit(asDigit(byteAt(s, at))) && isDigit(byteAt(s, at+1)) {
		at++
	}
	return at
}

// group is some digits in a row, as their place in a text.
type group struct{ start, end int }

func (g group) size() int { return g.end - g.start }

// run is groups with only gaps between them.
type run []group

func (r run) size() (digits int) {
	for _, g := range r {
		digits += g.size()
	}
	return digits
}

func (r run) digits(s string) string {
	digits := make([]byte, 0, billLine)
	for _, g := range r {
		for i := g.start; i < g.end; i++ {
			digits = append(digits, asDigit(s[i]))
		}
	}
	return string(digits)
}

// digitRuns lists the runs that are long enough to be part of a code. Nearly every message has none.
func digitRuns(s string) (runs []run) {
	var groups run
	for at := 0; at < len(s); at++ {
		if !isDigit(s[at]) {
			continue
		}
		groups = groups[:0]
		for next := at; isDigit(byteAt(s, next)); next = skipGap(s, at) {
			at = groupEnd(s, next)
			groups = append(groups, group{next, at})
		}
		if groups.size() >= shortestRun {
			runs, groups = append(runs, groups), nil
		}
	}
	return runs
}

// isNamed reports whether the text around a code has one of some words, which are in lower case with no accents.
func isNamed(s string, start, end int, words ...string) bool {
	around := text.Fold(s[max(0, start-cueReach):start] + " " + s[end:min(len(s), end+cueReach)])
	return containsAny(around, words...)
}

func containsAny(s string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}
