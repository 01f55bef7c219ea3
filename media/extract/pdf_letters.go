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

// spacedLigature matches where a space may be one that [closeLigatures] drops.
var spacedLigature = regexp.MustCompile(`(?:f[il]|[ﬁﬂﬃﬄ]) [\p{Ll}\x{FFFE}-]`)

// closeLigatures drops each space after a ligature that takes no room. InDesign writes one there, as in "fi ador".
func closeLigatures(glyphs []glyph) []glyph {
	for i := 2; i+1 < len(glyphs); i++ {
		before, after := glyphs[i-1], glyphs[i+1]
		isLigature := glyphs[i-2].char == 'f' && strings.ContainsRune("fil", before.char) || strings.ContainsRune("ﬀﬁﬂﬃﬄ", before.char)
		isTouching := before.isLevelWith(after.box) && abs(after.left-before.right) < before.height()/12
		if glyphs[i].char == ' ' && isLigature && (isTouching || after.char == '\x02') {
			glyphs[i].char = 0
		}
	}
	return glyphs
}
