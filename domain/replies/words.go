package replies

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wamcp/domain"
)

// word is a run of letters and digits.
type word struct {
	// plain is the form in which words are compared: folded, and with no letter twice in a row, so that "valeeeu" is "valeu".
	plain string
	// capitalised is set if only its first letter is a capital.
	capitalised, startsSentence bool
}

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
	for before, written, rest := cutWord(s); written != ""; before, written, rest = cutWord(rest) {
		initial, size := utf8.DecodeRuneInString(written)
		capitalised := unicode.IsUpper(initial) && !strings.ContainsFunc(written[size:], unicode.IsUpper)
		all = append(all, word{plainForm(written), capitalised, len(all) == 0 || strings.ContainsAny(before, ".!\n")})
	}
	return all
}

func withoutMentions(stored string) string {
	return domain.ReplaceMentions(stored, func(domain.Address) string { return " " })
}

// laughs matches plain forms, in which "kkkk" is "k".
var laughs = regexp.MustCompile(`^(k[jl]?k?|(ka){2,}k?|(ks)+k?|s?(rs)+r?|[aeiu]?(h[aeiu]+s?){2,}h?|(j[ae]){2,}j?|(s?hua?s?){2,})$`)

func (w word) isLaughter() bool {
	return strings.Trim(w.plain, "aehijklrsu") == "" && laughs.MatchString(w.plain)
}

// notNames are words that people capitalise and that say something, and verbEndings are the ends of more such words.
var (
	notNames = strings.Fields(plainForm("urgente socorro ajuda pix hoje amanhã segunda terça quarta quinta sexta sábado domingo " +
		"não mas cancela quero preciso aguardo aguardando manda pode quanto quando qual cadê tem falta veio"))
	verbEndings = []string{"ou", "ei", "ar", "ado", "ada", "ido"}
)

func (w word) mayBeName() bool {
	return w.capitalised && !slices.Contains(notNames, w.plain) && !slices.ContainsFunc(verbEndings, func(end string) bool { return strings.HasSuffix(w.plain, end) })
}

// Names are the first names by which the people of a chat may be called.
type Names []string

// NamesOf takes the first name from each of some full names.
func NamesOf(full ...string) (names Names) {
	for _, name := range full {
		words := wordsOf(name)
		if i := slices.IndexFunc(words, func(w word) bool { return !courtesies().starts(w) }); i >= 0 && unicode.IsLetter([]rune(words[i].plain + " ")[0]) {
			names = append(names, words[i].plain)
		}
	}
	return names
}

// has also knows short and fond forms, such as "Rê" and "Renatinha".
func (n Names) has(w word) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(w.plain, "inha"), "inho")
	return len(stem) >= 2 && slices.ContainsFunc(n, func(name string) bool { return strings.HasPrefix(name, stem) })
}
