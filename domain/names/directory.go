package names

import (
	"slices"
	"strings"
)

// Directory holds the words of many names, so that a selector is compared with each word once, and
// no word is analysed again for the next selector. It is safe for concurrent use.
type Directory struct {
	words []word
	// holders has, for each word, the indexes of the names with it.
	holders [][]int
}

func NewDirectory(folded []string) *Directory {
	d := &Directory{}
	index := map[string]int{}
	for name, f := range folded {
		for _, written := range appendWords(nil, plain(f)) {
			i, isKnown := index[written]
			if !isKnown {
				i = len(d.words)
				index[written] = i
				d.words, d.holders = append(d.words, newWord(written)), append(d.holders, nil)
			}
			d.holders[i] = append(d.holders[i], name)
		}
	}
	return d
}

// MayFit lists, by index, some of the names: among them all whose [Spoken.Fit] is above [Unrelated].
func (d *Directory) MayFit(s *Spoken) (found []int) {
	for i, w := range d.words {
		for _, t := range s.terms {
			// The "Anna" of Sant Anna ends "Santanna".
			if compare(t.word, w) != unlike || len(w.text) > 1 && strings.HasSuffix(t.text, w.text) {
				found = append(found, d.holders[i]...)
				break
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
