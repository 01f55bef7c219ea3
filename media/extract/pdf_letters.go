package extract

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st", "\u2010", "-", "\u2011", "-")

// TeX's older fonts draw an accent as a character of its own, mostly before its letter.
var (
	looseAccents = regexp.MustCompile("¸ ?[cC]|[cC] ?¸|[´`ˆ˜¨] ?[aeiouıAEIOU]")
	// sureAccents tell such a text from one that has ´ for an apostrophe, as in "d´água".
	sureAccents = regexp.MustCompile(`¸ ?[cC]|[cC]¸|[˜ˆ][aeoAEO]`)
	combining   = strings.NewReplacer("´", "\u0301", "`", "\u0300", "ˆ", "\u0302", "˜", "\u0303", "¨", "\u0308", "¸", "\u0327", "ı", "i", " ", "")
)

// plainLetters writes ligatures as their letters, and a letter and its accent as one character.
func plainLetters(text string) string {
	if strings.ContainsAny(text, "¸˜ˆ") && sureAccents.MatchString(text) {
		text = looseAccents.ReplaceAllStringFunc(text, func(loose string) string {
			pair := []rune(combining.Replace(loose))
			return string([]rune{min(pair[0], pair[1]), max(pair[0], pair[1])}) // the letter, and then its accent
		})
	}
	return norm.NFC.String(ligatures.Replace(text))
}
