package names

import (
	"slices"
	"strings"
	"unicode"
)

// word is one word of a name or a selector, with what is known about it.
type word struct {
	text, sound string
	// tail is what follows an apostrophe: the "avila" of "davila".
	tail string
	// cut marks a word that ends in a full stop, and so may be an abbreviation.
	cut       bool
	hasDigits bool
	role      role
}

// appendWords splits a plain name at all but letters, digits and apostrophes. A word keeps its full stop.
func appendWords(words []string, name string) []string {
	start := -1
	for i, r := range name {
		switch inWord := r >= 'a' && r <= 'z' || unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\'' && start >= 0; {
		case inWord && start < 0:
			start = i
		case !inWord && start >= 0:
			if r == '.' {
				i++
			}
			words, start = append(words, name[start:i]), -1
		}
	}
	if start >= 0 {
		words = append(words, name[start:])
	}
	return words
}

func newWord(written string) (w word) {
	written, w.cut = strings.CutSuffix(written, ".")
	_, w.tail, _ = strings.Cut(written, "'")
	w.text = strings.ReplaceAll(written, "'", "")
	w.sound = soundOf(w.text)
	w.hasDigits = strings.ContainsFunc(w.text, unicode.IsDigit)
	w.role = vocabulary().roles[w.text]
	return w
}

// sameSounds is tried in order at each letter. A space stands for the edge of the word.
var sameSounds = strings.NewReplacer(
	" est", " st", "ph", "f", "chr", "kr", "ch", "x", "sh", "x", "lh", "L", "nh", "N", "h", "",
	"sce", "se", "sci", "si", "ce", "se", "ci", "si", "cy", "si", "ct", "t", "pt", "t", "que", "ke", "qui", "ki", "c", "k", "q", "k",
	"ge", "je", "gi", "ji", "gy", "ji", "ie ", "i ", "y", "i", "w", "v", "z", "s", "m ", "n ",
)

// soundOf is equal for spellings that a Brazilian says alike. It keeps the vowels, which tell Maria from Mário.
func soundOf(text string) string {
	return string(slices.Compact([]byte(strings.TrimSpace(sameSounds.Replace(" " + text + " ")))))
}

// likeness is how near a word of a name is to one that was said.
type likeness int8

const (
	unlike    likeness = iota
	resembles          // as different names also do
	mistyped           // by one letter inside a long word
	variant            // another spelling, or a nickname
	same
)

func compare(said, w word) likeness {
	switch {
	case said.text == w.text:
		return same
	case said.hasDigits || w.hasDigits:
		return unlike
	case said.role.name != "" && said.role.name == w.role.name:
		return same
	case said.text == w.tail, abbreviates(said, w), abbreviates(w, said):
		return same
	case said.role.name != "": // "tia" is no part of Tiago
		return unlike
	case len(said.text) > 1 && said.sound == w.sound, isDiminutive(said, w), isDiminutive(w, said):
		return variant
	}
	return max(compareNicknames(said, w), compareLetters(said, w))
}

func abbreviates(short, long word) bool {
	return short.cut && len(short.text) >= 3 && short.role.name == "" && strings.HasPrefix(long.text, short.text) ||
		slices.Contains(vocabulary().abbreviations[short.text], long.text)
}

// isDiminutive holds for Aninha and Ana, Carlinhos and Carlos, and Joãozinho and João.
func isDiminutive(small, w word) bool {
	stem, ending, found := strings.Cut(small.sound, "iN")
	if !found || len(stem) < 2 || ending != "a" && ending != "o" && ending != "os" {
		return false
	}
	return w.sound == stem+ending || len(w.sound) >= 3 && stem == w.sound+"s"
}

func compareNicknames(said, w word) likeness {
	known := vocabulary()
	if spelling := known.spellings[said.sound]; spelling != "" && spelling == known.spellings[w.sound] {
		return variant
	}
	saidFor, savedFor := known.nicknames[said.sound], known.nicknames[w.sound]
	standsFor := func(long string) bool { return slices.Contains(saidFor, soundOf(long)) }
	switch {
	case (w.cut || len(w.text) > 2) && slices.ContainsFunc(known.abbreviations[w.text], standsFor):
		return variant
	case slices.Contains(saidFor, w.sound), len(savedFor) == 1 && savedFor[0] == said.sound:
		return variant
	case slices.Contains(savedFor, said.sound), // a Rafa may be Rafael or Rafaela
		slices.ContainsFunc(saidFor, func(name string) bool { return slices.Contains(savedFor, name) }):
		return resembles
	}
	return unlike
}

// shortestMistyped is the length from which one wrong letter is more often a slip than another word.
const shortestMistyped = 6

func compareLetters(said, w word) likeness {
	a, b := said.text, w.text
	shorter := min(len(a), len(b))
	// Names that differ at the end are different names: Adriano and Adriana, Daniel and Daniele.
	if shorter >= shortestMistyped && a[len(a)-1] == b[len(b)-1] && oneEditApart(a, b) {
		return mistyped
	}
	if len(a) >= 3 && strings.HasPrefix(b, a) || len(a) >= 4 && len(b) >= 3 && (oneEditApart(a, b) || oneEditApart(said.sound, w.sound)) {
		return resembles
	}
	return unlike
}

// oneEditApart reports whether at most a letter is added, dropped or changed, or two neighbours are swapped.
func oneEditApart(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	for b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case len(a) != len(b):
		return a[1:] == b
	case len(a) < 2:
		return true
	}
	return a[1:] == b[1:] || a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}

// nameEndings turn a name that ends in some letter into another: Luiz into Luiza, Maria into Mariana.
var nameEndings = map[byte][]string{
	'l': {"a", "e", "la", "le"}, 'n': {"a", "e"}, 's': {"a", "e"}, 'z': {"a", "e"}, 'r': {"ia"}, 'a': {"na", "ne", "no"},
}

// onlyStarts reports whether w starts with the letters of said and is yet another word, not the rest of it.
// "Fernand" is only the start of Fernanda, but "Luiz", "pai" and "irmã" are whole.
func onlyStarts(said, w word) bool {
	rest, starts := strings.CutPrefix(w.text, said.text)
	switch {
	case !starts || rest == "":
		return false
	case said.role.kin:
		return len(said.text) <= len("pai") || w.role.kin
	}
	return len(said.text) >= 4 && slices.Contains(nameEndings[said.text[len(said.text)-1]], rest)
}
