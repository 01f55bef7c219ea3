package redact

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// unit is a character as it is compared: in lower case and with no accent, with digits, dashes and blanks as in ASCII.
// A run of blanks is one unit, and what cannot be seen is none.
type unit struct {
	r rune
	// start and end are its bytes in the text.
	start, end int
	isUpper    bool
	// startsField is set where a field of a Pix code starts or ends. Nothing else divides them.
	startsField bool
}

// scan is one text while it is searched. Its slices are used again for the next.
type scan struct {
	source string
	units  []unit
	spans  []span

	groups []group
	digits []byte
	// keys are the invoice keys that hold a CPF.
	keys     []span
	pixCodes []pixCode
	names    []nameMatch
}

func (s *scan) load(source string) {
	s.source, s.units, s.spans, s.keys = source, s.units[:0], s.spans[:0], s.keys[:0]
	var buffer [maxFolded]rune
	isAddress := false // the present word has the signs of a URL
	for at := 0; at < len(source); {
		r, size := utf8.DecodeRuneInString(source[at:])
		switch r {
		case '/', '=':
			isAddress = true
		case ' ', '\n':
			isAddress = false
		case '%':
			if decoded, length := percentEncoded(source[at:]); length > 0 && (isAddress || !isAlphanumeric(decoded|0x20)) {
				r, size = decoded, length
			}
		}
		folded := appendFolded(buffer[:0], r)
		for _, f := range folded {
			s.push(unit{r: f, start: at, end: at + size, isUpper: f != r && unicode.IsUpper(r)})
		}
		if len(folded) == 0 && len(s.units) > 0 && unicode.IsMark(r) { // an accent goes with its letter
			s.units[len(s.units)-1].end = at + size
		}
		at += size
	}
}

func (s *scan) push(u unit) {
	last := len(s.units) - 1
	if !isBlank(u.r) || !isBlank(s.at(last)) {
		s.units = append(s.units, u)
		return
	}
	s.units[last].end = u.end
	if u.r == '\n' {
		s.units[last].r = u.r
	}
}

// at is 0 outside the text.
func (s *scan) at(i int) rune {
	if i < 0 || i >= len(s.units) {
		return 0
	}
	return s.units[i].r
}

// has reports whether some ASCII stands at a place.
func (s *scan) has(at int, ascii string) bool {
	for i := range len(ascii) {
		if s.at(at+i) != rune(ascii[i]) {
			return false
		}
	}
	return true
}

// isAmong reports whether the units from start up to end are one of some words, each of which has a space on both sides.
func (s *scan) isAmong(start, end int, words string) bool {
	var word [24]byte
	length := end - start + 2
	if length > len(word) || start >= end {
		return false
	}
	word[0], word[length-1] = ' ', ' '
	for i := start; i < end; i++ {
		word[1+i-start] = byte(min(s.at(i), utf8.RuneSelf))
	}
	return strings.Contains(words, string(word[:length]))
}

// farthest bounds each look around a place, so that no text takes more than linear time. No domain name is longer.
const farthest = 255

// skip is the first place from at on whose unit fails a test.
func (s *scan) skip(at int, passes func(rune) bool) int {
	for end := min(len(s.units), at+farthest); at < end && passes(s.at(at)); {
		at++
	}
	return at
}

// skipBack is the start of the units before end that pass a test.
func (s *scan) skipBack(end int, passes func(rune) bool) int {
	for start := max(0, end-farthest); end > start && passes(s.at(end-1)); {
		end--
	}
	return end
}

// isShortGap reports whether some units are few enough to lie inside one value. A document does not show the signs of styles.
func (s *scan) isShortGap(start, end int) bool {
	const mostShown, mostStyles = 6, 12
	shown := 0
	for i := start; i < end && shown <= mostShown; i++ {
		if !isStyle(s.at(i)) {
			shown++
		}
	}
	return shown <= mostShown && end-start-shown <= mostStyles
}

// remove adds a span for the units from start up to end.
func (s *scan) remove(start, end int, mark string, c counter) {
	s.spans = append(s.spans, span{s.units[start].start, s.units[end-1].end, mark, c})
}

// percentEncoded reads the character that a URL spells at the start of s. length is 0 if there is none.
func percentEncoded(s string) (r rune, length int) {
	var spelt [utf8.UTFMax]byte
	for n := 0; n < len(spelt) && len(s) >= 3*n+3 && s[3*n] == '%' && isHex(rune(s[3*n+1]|0x20)) && isHex(rune(s[3*n+2]|0x20)); n++ {
		value, _ := strconv.ParseUint(s[3*n+1:3*n+3], 16, 8) // anything else reads as 0, which is refused
		spelt[n] = byte(value)
		if r, _ := utf8.DecodeRune(spelt[:n+1]); r != utf8.RuneError && (r >= ' ' || r == '\n') {
			return r, 3*n + 3
		}
	}
	return 0, 0
}

// maxFolded is the most characters that one decomposes into.
const maxFolded = 18

// appendFolded appends the units that a character is compared as.
func appendFolded(to []rune, r rune) []rune {
	switch {
	case 'A' <= r && r <= 'Z':
		return append(to, r|0x20)
	case ' ' <= r && r <= '~', isEmoji(r):
		return append(to, r)
	}
	var encoded [utf8.UTFMax]byte
	parts := norm.NFKD.Properties(utf8.AppendRune(encoded[:0], r)).Decomposition()
	if parts == nil {
		return appendPlain(to, r)
	}
	for len(parts) > 0 {
		part, size := utf8.DecodeRune(parts)
		to, parts = appendPlain(to, part), parts[size:]
	}
	return to
}

// appendPlain takes a character that does not decompose.
func appendPlain(to []rune, r rune) []rune {
	switch {
	case r == '\n', r == '\r', r == '\u2028', r == '\u2029':
		return append(to, '\n')
	case unicode.IsSpace(r), r == '\u2800', r == '\u1160': // the last two are drawn as blanks
		return append(to, ' ')
	case unicode.IsLetter(r):
		return append(to, unicode.ToLower(r))
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Cc):
		return to
	case unicode.IsDigit(r):
		zero := r
		for unicode.IsDigit(zero - 1) { // every script has its ten in a row
			zero--
		}
		return append(to, '0'+(r-zero)%10)
	case unicode.Is(unicode.Pd, r), r == '\u2212':
		return append(to, '-')
	}
	return append(to, r)
}

func isEmoji(r rune) bool { return 0x1F1E6 <= r && r < 0x1FB00 || r == '❤' }
func isDigit(r rune) bool { return '0' <= r && r <= '9' }
func isHex(r rune) bool   { return isDigit(r) || 'a' <= r && r <= 'f' }
func isBlank(r rune) bool { return r == ' ' || r == '\n' }

// isStyle holds for the signs of WhatsApp's bold, italics, strike and monospace.
func isStyle(r rune) bool { return r == '*' || r == '_' || r == '~' || r == '`' }

// isLetter holds for the letters of scripts that put spaces between words.
func isLetter(r rune) bool {
	const firstUnspaced = 0x2E80
	return 'a' <= r && r <= 'z' || r >= utf8.RuneSelf && r < firstUnspaced && unicode.IsLetter(r)
}

func isAlphanumeric(r rune) bool { return isDigit(r) || isLetter(r) }

// isContent holds for what is neither a blank nor punctuation.
func isContent(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlphanumeric(r)
	}
	return isEmoji(r) || unicode.In(r, unicode.L, unicode.So, unicode.Mc)
}

func isPunctuation(r rune) bool { return !isContent(r) }
