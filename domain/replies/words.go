package replies

import (
	"regexp"
	"strings"
	"unicode"

	"wamcp/domain"
)

// word is a run of letters and digits in the form in which words are compared: folded, and with no letter twice in a row,
// so that "valeeeu" is "valeu".
type word = string

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func plainForm(written string) string {
	var last rune
	return strings.Map(func(r rune) rune {
		r = unicode.ToLower(r)
		if i := int(r - 'à'); i >= 0 && i < len(unaccented) && unaccented[i] != '.' {
			r = rune(unaccented[i])
		}
		if r == last && unicode.IsLetter(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Mn, r) {
			return -1
		}
		last = r
		return r
	}, written)
}

// unaccented has the letters from à to ü. The three languages need no others, and a general fold would take most of a judgement's time.
const unaccented = "aaaaaa.ceeeeiiii.nooooo..uuuu"

// cutWord returns the first word of s as it is written, with what comes before and after it.
func cutWord(s string) (before, written, after string) {
	start := strings.IndexFunc(s, isWordRune)
	if start < 0 {
		return s, "", ""
	}
	before, s = s[:start], s[start:]
	end := strings.IndexFunc(s, func(r rune) bool { return !isWordRune(r) && !unicode.Is(unicode.Mn, r) })
	if end < 0 {
		end = len(s)
	}
	return before, s[:end], s[end:]
}

func wordsOf(s string) (all []word) {
	for _, written, rest := cutWord(s); written != ""; _, written, rest = cutWord(rest) {
		all = append(all, plainForm(written))
	}
	return all
}

func withoutMentions(stored string) string {
	return domain.ReplaceMentions(stored, func(domain.Address) string { return " " })
}

// laughs matches plain forms, in which "kkkk" is "k".
var laughs = regexp.MustCompile(`^(k[jl]?k?|(ka){2,}k?|(ks)+k?|s?(rs)+r?|[aeiu]?(h[aeiu]+s?){2,}h?|(j[ae]){2,}j?|(s?hua?s?){2,})$`)

func isLaughter(w word) bool {
	return strings.Trim(w, "aehijklrsu") == "" && laughs.MatchString(w)
}
