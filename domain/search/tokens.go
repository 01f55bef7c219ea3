package search

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tokenise prepares text for SQLite's unicode61 tokenizer, which folds case and accents but takes
// old emoji for blanks, new ones for letters, and a line of Chinese for one word. Each emoji
// becomes a word of its own, whatever its skin tone, and so does each ideograph.
//
// Stored indexes hold its output, so any change to that needs a new edition of the index.
func Tokenise(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 || r == 'º' || r == 'ª' }) {
		return text
	}
	var out strings.Builder
	for _, r := range norm.NFKC.String(text) {
		switch {
		case r <= unicode.MaxLatin1:
			out.WriteRune(r)
		case unicode.In(r, unicode.Variation_Selector, unicode.Cf, unicode.Me), r >= 0x1F3FB && r <= 0x1F3FF:
		case unicode.Is(unicode.So, r), r >= 0x1F000 && r <= 0x1FAFF:
			out.WriteString(" 0e" + strconv.FormatInt(int64(r), 16) + " ")
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			out.WriteString(" " + string(r) + " ")
		case r == utf8.RuneError, unicode.In(r, unicode.P, unicode.S, unicode.Co):
			out.WriteByte(' ')
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// splitWords cuts a text where the index does, and leaves each word as it is written.
func splitWords(text string) []string {
	return strings.FieldsFunc(Tokenise(text), func(r rune) bool {
		isAccent := r >= 0x300 && r <= 0x331
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !isAccent
	})
}

// tokens are the words of a text as the index holds them.
func tokens(text string) []string { return foldAll(splitWords(text)) }

func foldAll(words []string) []string {
	folded := make([]string, 0, len(words))
	for _, word := range words {
		folded = append(folded, strings.Map(fold, word))
	}
	return folded
}

// fold lowers a letter and, like the index, takes the accents off Latin ones alone.
func fold(r rune) rune {
	if r >= utf8.RuneSelf {
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); len(parts) > 0 && parts[0] < utf8.RuneSelf {
			r = rune(parts[0])
		}
	}
	if r == 'ς' {
		return 'σ'
	}
	return unicode.ToLower(r)
}

// isPlain reports whether a token is of the letters a to z, to which the rules of Portuguese apply.
func isPlain(token string) bool {
	return token != "" && !strings.ContainsFunc(token, func(r rune) bool { return r < 'a' || r > 'z' })
}
