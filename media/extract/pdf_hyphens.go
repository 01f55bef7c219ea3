package extract

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const softHyphen = "\u00AD"

var (
	// brokenWord matches from a hyphen at a line's end to the next line's start. OCR may put an empty line between them.
	brokenWord = regexp.MustCompile(`[-\x{AD}][ \t]*\n\n?[ \t]*`)
	// debit is how bank statements write an amount that is taken out.
	debit = regexp.MustCompile(`\d,\d\d$`)
	// inCode marks an address, a key or a number, whose every hyphen counts.
	inCode = regexp.MustCompile(`\d|@|://|[\pL]\.\p{Ll}{2}`)
)

// joinHyphenated joins the words of pages that a hyphen breaks at a line's end. The hyphen stays if it is the word's own.
func joinHyphenated(pages []string) []string {
	for i := 1; i < len(pages); i++ {
		pages[i-1], pages[i] = joinAcrossPages(pages[i-1], pages[i])
	}
	known := wordsOf(pages)
	for i, page := range pages {
		var joined strings.Builder
		next := 0
		for _, at := range brokenWord.FindAllStringIndex(page, -1) {
			joined.WriteString(page[next:at[0]])
			joined.WriteString(jointOf(lastToken(joined.String()), page[at[0]:at[1]], firstToken(page[at[1]:]), known))
			next = at[1]
		}
		pages[i] = strings.ReplaceAll(joined.String()+page[next:], softHyphen, "")
	}
	return pages
}

// jointOf returns what stands between two tokens in place of a gap, which has a hyphen and a line break.
func jointOf(before, gap, after string, known map[string]bool) string {
	last, first := lastRune(before), firstRune(after)
	switch {
	case !isInWord(last), debit.MatchString(before), strings.Count(gap, "\n") > 1 && !unicode.IsLower(first):
		return strings.Replace(gap, softHyphen, "-", 1)
	case first == '-' && isInWord(firstRune(after[1:])): // Portuguese repeats a word's own hyphen on the next line
		return ""
	case !isInWord(first), unicode.IsLetter(first) && len(before) <= 3 && strings.Trim(before, "0123456789") == "": // the number of an item
		return strings.Replace(gap, softHyphen, "-", 1)
	case unicode.IsDigit(first), inCode.MatchString(before), inCode.MatchString(strings.TrimRight(after, "0123456789.,;:)")):
		return "-"
	case strings.HasPrefix(gap, softHyphen), !isOwnHyphen(lastWord(before), firstWord(after), known):
		return ""
	}
	return "-"
}

// wordsOf lists the words of pages in lower case, those with hyphens whole.
func wordsOf(pages []string) map[string]bool {
	known := map[string]bool{}
	for _, page := range pages {
		for word := range strings.FieldsFuncSeq(page, isOutsideWord) {
			known[strings.ToLower(word)] = true
		}
	}
	return known
}

func isInWord(c rune) bool      { return unicode.IsLetter(c) || unicode.IsDigit(c) }
func isOutsideWord(c rune) bool { return !unicode.IsLetter(c) && c != '-' }

func firstRune(text string) rune {
	c, _ := utf8.DecodeRuneInString(text)
	return c
}

func lastRune(text string) rune {
	c, _ := utf8.DecodeLastRuneInString(text)
	return c
}

// maxToken bounds, in bytes, how much on each side of a hyphen is looked at.
const maxToken = 200

func firstToken(text string) string { return upTo(text[:min(len(text), maxToken)], unicode.IsSpace) }
func lastToken(text string) string  { return backTo(text[max(len(text)-maxToken, 0):], unicode.IsSpace) }
func firstWord(token string) string { return upTo(token, isOutsideWord) }
func lastWord(token string) string  { return backTo(token, isOutsideWord) }

func upTo(text string, ends func(rune) bool) string {
	return strings.TrimSuffix(text, strings.TrimLeftFunc(text, func(c rune) bool { return !ends(c) }))
}

func backTo(text string, ends func(rune) bool) string {
	return strings.TrimPrefix(text, strings.TrimRightFunc(text, func(c rune) bool { return !ends(c) }))
}
