package search

import (
	"slices"
	"strings"
)

const (
	// Shorter words than shortestMistyped have too many others one edit away.
	shortestMistyped = 6
	// shortestMisspelt is for a spelling that sounds the same, which says more.
	shortestMisspelt = 4
)

// MayBeMistyped reports whether the term is a plain word that is long enough to be corrected. No number ever is.
func (t *Term) MayBeMistyped() bool {
	return t.bases != nil && len(t.typedTokens) >= shortestMisspelt && !functionWords[t.typedTokens]
}

// TypoStarts lists how the words start that are worth a [Term.Likeness].
func (t *Term) TypoStarts() []string {
	word := t.typedTokens
	starts := []string{word[1:], word[:1] + word[2:], word[1:2] + word[:1] + word[2:], word[:1] + word[2:3] + word[1:2] + word[3:]}
	for letter := 'a'; letter <= 'z'; letter++ {
		for i := range 2 {
			starts = append(starts, word[:i]+string(letter)+word[i:], word[:i]+string(letter)+word[i+1:])
		}
	}
	starts = append(starts, strings.Replace(word, "x", "ch", 1), strings.Replace(word, "ch", "x", 1))
	for i, start := range starts {
		starts[i] = start[:min(len(start), 4)]
	}
	return append(starts, word[:2])
}

// Likeness says how surely one word is another, mistyped.
type Likeness int

const (
	Unlike Likeness = iota
	OneEditAway
	SoundsAlike
)

// Likeness compares a token with the term's word, in the singular and the plural.
func (t *Term) Likeness(token string) Likeness {
	if len(token) < shortestMisspelt || len(token) > len(t.typedTokens)+4 || len(token) < len(t.typedTokens)-4 || t.Forms[token] || !isPlain(token) {
		return Unlike
	}
	if isKnown(t.typedTokens) && isKnown(token) {
		return Unlike
	}
	if t.sounds == nil {
		for _, word := range t.bases {
			t.sounds = append(t.sounds, soundOf(word))
		}
	}
	if slices.Contains(t.sounds, soundOf(token)) {
		return SoundsAlike
	}
	// The ending of a plural does not make a short word long.
	long := len(t.typedTokens) >= shortestMistyped || len(token) == len(t.typedTokens)+1 && len(token) >= shortestMistyped
	if long && slices.ContainsFunc(t.bases, func(word string) bool { return len(word) >= shortestMistyped-1 && isOneEditAway(word, token) }) {
		return OneEditAway
	}
	return Unlike
}

// isKnown reports whether a word is surely one. Neither of two such words is a slip for the other: Renata is not Renato.
func isKnown(word string) bool {
	return slices.ContainsFunc(singulars(word), func(base string) bool { return onlyNouns[base] || lookalikes[base] })
}

// Correction says that a word was found nowhere, and which others were looked for in its place.
type Correction struct {
	Typed  string   `json:"typed"`
	ReadAs []string `json:"read_as"`
}

// Correct makes the term find some words too, in all their forms.
func (t *Term) Correct(words []string) Correction {
	for _, word := range words {
		t.addSpellings(wordForms(word)...)
	}
	return Correction{t.Typed, words}
}

// sameSounds joins the letters that Brazilians confuse. The index has lost the cedilla, so c goes with s.
var sameSounds = strings.NewReplacer("ch", "x", "lh", "L", "nh", "N", "h", "", "xc", "s", "sc", "s", "c", "s", "z", "s", "ge", "je", "gi", "ji", "mp", "np", "mb", "nb", "y", "i", "qu", "k")

func soundOf(word string) string {
	if len(word) > 1 && word[0] == 'c' && !strings.ContainsAny(word[1:2], "ehi") { // no word starts with ç
		word = "k" + word[1:]
	}
	return string(slices.Compact([]byte(sameSounds.Replace(word))))
}

// isOneEditAway reports whether a letter added, dropped, changed or swapped with the next makes one word the other.
func isOneEditAway(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) == 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
