package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/parser"
)

// separators stand between the parts of a date, a time, an amount or a document's number.
const separators = "./-:,"

// longestRun is the most marks in a row that can be formatting. More are a blank, or hide digits.
const longestRun = 3

// literals finds the runs of marks that Markdown would take for formatting, and that a person means as they stand:
// __/__/____, ***.456.789-**, 2**3 or part of an address. Left in, they would also pair with marks that are meant.
type literals struct {
	source    string
	inAddress []bool
	// lastStop is where the last run ended that could neither open nor close.
	lastStop int
}

// restrict takes from a run what it may not do. It must be given the runs in order.
func (l *literals) restrict(run *parser.Delimiter) {
	start, stop := run.Segment.Start, run.Segment.Stop
	n := neighbours{mark: rune(run.Char)}
	n.previous, n.beforePrevious = lastTwo(l.source[:start])
	n.next, n.afterNext = firstTwo(l.source[stop:])

	continuesBlank := l.lastStop == start-1 && n.beforePrevious == n.mark && isSeparator(n.previous)
	tooLong := run.OriginalLength > longestRun || run.Char == struck && run.OriginalLength > 2
	isLiteral := l.inAddress[start] || continuesBlank || tooLong || n.areOfBlank()
	endsAddress := start > 0 && l.inAddress[start-1]
	// Markdown would leave the marks of **Pix:**https://example.com, the second of them touching the address.
	endsLabel := n.previous == ':' && stop < len(l.source) && l.inAddress[stop] && run.OriginalLength <= 2

	run.CanOpen = run.CanOpen && !isLiteral && !endsAddress && n.mayOpen()
	run.CanClose = !isLiteral && (endsLabel || run.CanClose && n.mayClose())
	if !run.CanOpen && !run.CanClose {
		l.lastStop = stop
	}
}

// neighbours are the two characters on each side of a run of some mark.
type neighbours struct{ mark, beforePrevious, previous, next, afterNext rune }

// areOfBlank recognises the middle of 123.***.789 and a quoted "__".
func (n neighbours) areOfBlank() bool {
	inNumber := unicode.IsDigit(n.beforePrevious) && isSeparator(n.previous) && isSeparator(n.next) && n.isDigitOrMark(n.afterNext)
	return inNumber || n.previous == n.next && strings.ContainsRune(`"'/`, n.next)
}

// mayOpen follows WhatsApp, which formats nothing inside a word.
func (n neighbours) mayOpen() bool {
	isNegative := n.next == '-' && unicode.IsDigit(n.afterNext)
	startsBlank := isSeparator(n.next) && n.isDigitOrMark(n.afterNext) && !isNegative || strings.ContainsRune(")]}%ºª°", n.next)
	isOperator := strings.ContainsRune(")]", n.previous) && (unicode.IsDigit(n.next) || strings.ContainsRune("(-", n.next))
	inName := n.mark == '_' && (strings.ContainsRune(`/\`, n.previous) || n.previous == '.' && isInWord(n.beforePrevious))
	return !isInWord(n.previous) && !startsBlank && !isOperator && !inName
}

func (n neighbours) mayClose() bool {
	endsBlank := strings.ContainsRune("-/", n.previous) && unicode.IsDigit(n.beforePrevious) || strings.ContainsRune("([{", n.previous)
	inName := n.mark == '_' && (strings.ContainsRune(`(/\`, n.next) || n.next == '.' && unicode.IsLetter(n.afterNext))
	return !isInWord(n.next) && !endsBlank && !inName
}

func (n neighbours) isDigitOrMark(r rune) bool { return unicode.IsDigit(r) || r == n.mark }

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func firstTwo(s string) (first, second rune) {
	first, size := utf8.DecodeRuneInString(s)
	second, _ = utf8.DecodeRuneInString(s[size:])
	return first, second
}

func lastTwo(s string) (last, beforeLast rune) {
	last, size := utf8.DecodeLastRuneInString(s)
	beforeLast, _ = utf8.DecodeLastRuneInString(s[:len(s)-size])
	return last, beforeLast
}

// neverBold are the words that mean something else between double underscores: the blank of a time, __h__, and names in programs.
var neverBold = strings.Fields("h init main name file dirname filename class dict doc all str repr call len eq new version future proto pycache tests slots")

// isFormatting is false for a pair of marks that only parses as such, as its two ends together show.
func (s *span) isFormatting(source string) bool {
	content := source[s.open+s.width : s.close]
	// Marks that are left over show that the runs are not a pair, as in ***123456**.
	if s.opener.Length > 0 || s.closer.Length > 0 {
		return false
	}
	if source[s.open] != '_' || s.width == 1 {
		return true
	}
	isOfBlanks := strings.Contains(content, "___") || strings.Contains(content, "__/") || strings.Trim(content, "*") == ""
	return !isOfBlanks && !slices.ContainsFunc(neverBold, func(word string) bool { return strings.EqualFold(word, content) })
}
