package search

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// numberPrefix starts the token of a number, and diacriticPrefix that of a vowel or tone mark, which FTS5 would treat as a blank.
	numberPrefix    = "0n"
	diacriticPrefix = "0m"
	// A number shorter than shortestNumber is found well enough among the words. longestNumber is a utility bill's.
	shortestNumber = 4
	longestNumber  = 48
)

// unspacedScripts join their words, or join particles to them. Chinese and Japanese are split by [Tokenise].
var unspacedScripts = []*unicode.RangeTable{unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Hangul}

var (
	// code matches numbers like 1.250,00 and 12.ABC.345/01DE-35, and plain words too.
	code = regexp.MustCompile(`[0-9A-Za-z]+(?:[.,/\p{Pd}][0-9A-Za-z]+)*`)
	// spacedNumber matches numbers like 55 (11) 98765-4321.
	spacedNumber = regexp.MustCompile(`[0-9]+(?:[ ().,/\p{Pd}]{1,3}[0-9]+)+`)
)

// Parts gives the tokens by which a search can find what lies inside or across the words of a text.
// They have a column of their own, so they take no part in a phrase or an exact query.
//
//   - A number, without its punctuation and backwards, as far as the end of each of its groups: 1.250,00 gives 0n0521
//     and 0n000521. So a whole number is a token, and its end, or any run of its groups, is the prefix of one.
//   - The pieces of a word of letters and digits: apto302 gives apto and 302. In a file's name a capital starts a piece too.
//   - Each character of a script that has no spaces, in order, so that a word in it is a phrase.
//
// Stored indexes hold its output, so any change to that needs a new edition of the index.
func Parts(text, fileName string) string {
	var parts []string
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, isDigit) {
			line = norm.NFKC.String(line)
			parts = appendNumbers(parts, line)
			parts = appendPieces(parts, line, false)
		}
	}
	parts = appendPieces(parts, norm.NFKC.String(fileName), true)
	return strings.Join(appendCharacters(parts, text), " ")
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !isDigit(r) }

func appendNumbers(parts []string, line string) []string {
	found := code.FindAllString(line, -1)
	for _, number := range spacedNumber.FindAllString(line, -1) {
		if strings.ContainsAny(number, " ()") {
			found = append(found, number)
		}
	}
	for _, number := range found {
		groups := strings.FieldsFunc(number, isSeparator)
		if len(strings.Join(groups, "")) > longestNumber {
			continue
		}
		for i := range groups {
			joined := strings.Join(groups[:i+1], "")
			if len(joined) >= shortestNumber && strings.ContainsFunc(joined, isDigit) {
				parts = append(parts, numberToken(joined))
			}
		}
	}
	return parts
}

// numberToken reverses a number, which must be ASCII letters and digits.
func numberToken(number string) string {
	backwards := []byte(number)
	slices.Reverse(backwards)
	return numberPrefix + string(backwards)
}

func appendPieces(parts []string, text string, atCapitals bool) []string {
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(word) > longestNumber {
			continue
		}
		pieces := splitWord([]rune(word), atCapitals)
		if len(pieces) == 1 {
			continue
		}
		parts = append(parts, pieces...)
		// The end of the last piece is the end of the word, which has a token already.
		for _, piece := range pieces[:len(pieces)-1] {
			if len(piece) >= shortestNumber && isDigit(rune(piece[0])) {
				parts = append(parts, numberToken(piece))
			}
		}
	}
	return parts
}

// splitWord cuts between letters and digits. With atCapitals it also cuts ExtratoBB and NFServico in two.
func splitWord(word []rune, atCapitals bool) (pieces []string) {
	start := 0
	for i := 1; i < len(word); i++ {
		lowerFollows := i+1 < len(word) && unicode.IsLower(word[i+1])
		capital := atCapitals && unicode.IsUpper(word[i]) && (unicode.IsLower(word[i-1]) || lowerFollows)
		if capital || isDigit(word[i]) != isDigit(word[i-1]) {
			pieces = append(pieces, string(word[start:i]))
			start = i
		}
	}
	return append(pieces, string(word[start:]))
}

func isUnspaced(r rune) bool { return r > unicode.MaxLatin1 && unicode.In(r, unspacedScripts...) }

func appendCharacters(parts []string, text string) []string {
	if !strings.ContainsFunc(text, isUnspaced) {
		return parts
	}
	for _, r := range norm.NFKC.String(text) {
		switch {
		case !isUnspaced(r):
		case unicode.IsMark(r):
			parts = append(parts, diacriticPrefix+strconv.FormatInt(int64(r), 16))
		default:
			parts = append(parts, string(r))
		}
	}
	return parts
}
