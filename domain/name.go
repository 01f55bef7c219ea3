package domain

import (
	"strings"
	"unicode"
)

// ChosenMark starts a name that the owner did not choose, as it does on WhatsApp.
const ChosenMark = "~"

// IsChosen reports whether people pick the names from s for themselves.
func (s NameSource) IsChosen() bool { return s == ChosenName || s == BusinessName }

// Characters that [TidyName] turns into spaces.
const (
	// separators divide the names in a list, or look as if they did. What followed one would seem to be somebody else.
	separators = ",;·،؛٫‚⸲⸴⹁、︐︑︔﹐﹑﹔，；､¸ꓹ\u037e\u0387•‧∙⋅⸱・･ᐧꞏ"
	// blanks are drawn as nothing, though Unicode does not class them as spaces.
	blanks = "\u115f\u1160\u2800\u3164\uffa0"
)

// TidyName takes from a chosen name all that could hide its mark, or set part of the name apart from it.
// It returns "" for a name with nothing to see.
func TidyName(name string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r), strings.ContainsRune(separators+blanks, r):
			return ' '
		case isJoiner(r):
			return r
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, name)
	// An accent at the start would be drawn over the mark.
	visible = strings.TrimLeftFunc(visible, func(r rune) bool {
		return string(r) == ChosenMark || unicode.IsSpace(r) || unicode.IsMark(r) || isJoiner(r)
	})
	return strings.Join(strings.Fields(visible), " ")
}

// isJoiner holds for the two invisible characters that emoji and some scripts are spelt with.
func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' }
