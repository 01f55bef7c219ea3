package extract

import (
	"slices"
	"strings"
	"unicode"
)

// maxMarginLines is the most lines that a header, or a footer with a court's stamp, is taken to have.
const maxMarginLines = 8

// joinAcrossPages moves the end of a broken word from the start of a page's body to the page before.
// Around the body stand the page's number, and headers and footers, which are the lines that both pages have.
func joinAcrossPages(page, next string) (string, string) {
	above, below := strings.Split(page, "\n"), strings.Split(next, "\n")
	last, first := len(above)-1, 0
	for last > max(len(above)-1-maxMarginLines, 0) && isMargin(above[last], below) {
		last--
	}
	for first < min(maxMarginLines, len(below)-1) && isMargin(below[first], above) {
		first++
	}
	stem, rest := strings.TrimRight(above[last], "-"+softHyphen), firstToken(below[first])
	if stem == above[last] || !unicode.IsLetter(lastRune(stem)) || !unicode.IsLower(firstRune(rest)) {
		return page, next
	}
	above[last] += "\n" + rest
	if below[first] = strings.TrimSpace(below[first][len(rest):]); below[first] == "" {
		below = slices.Delete(below, first, first+1)
	}
	return strings.Join(above, "\n"), strings.TrimSpace(strings.Join(below, "\n"))
}

// isMargin reports whether a line has only a number or, but for its numbers, is also near the top or bottom of another page.
func isMargin(line string, other []string) bool {
	words := withoutDigits(line)
	near := slices.Concat(other[:min(len(other), maxMarginLines)], other[max(len(other)-maxMarginLines, 0):])
	return words == "" || slices.ContainsFunc(near, func(l string) bool { return withoutDigits(l) == words })
}

func withoutDigits(line string) string {
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(line, unicode.IsDigit), ""))
}
