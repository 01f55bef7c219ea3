package search

import (
	"slices"
	"strings"
)

// A file's name often runs words together with nothing to mark where they meet, as in meuextratobb.pdf.
// The index holds such a run whole, so it can be looked up only once the names are known.

// Runs lists the runs of letters in a file's name, as the index holds them.
func Runs(fileName string) (runs []string) {
	for _, word := range splitWords(fileName) {
		runs = append(runs, splitWord([]rune(word), true)...)
	}
	return slices.DeleteFunc(foldAll(runs), func(run string) bool { return !isPlain(run) })
}

// LooksInNames reports whether [Term.IsInRun] can hold.
func (t *Term) LooksInNames() bool { return slices.ContainsFunc(t.bases, isTelling) }

// isTelling reports whether a word seldom lies inside another by chance. Few end as pix and cpf do.
func isTelling(word string) bool {
	return len(word) >= 4 || len(word) == 3 && !strings.ContainsAny(word[2:], "aeioulmnrsz")
}

// IsInRun reports whether one of the [Runs] of a name is the term's word joined to others.
func (t *Term) IsInRun(run string) bool {
	return slices.ContainsFunc(t.bases, func(word string) bool {
		before, after, found := strings.Cut(run, word)
		switch {
		case !found || !isTelling(word) || len(after) == 1:
			return false
		case len(word) >= 6:
			return len(before) >= 2 || before == "" && after != ""
		case before == "": // not the conta of contador
			return len(after) >= 4
		}
		return len(before) >= 4 && len(word) != 4 // nor the forma of reforma, nor the rato of contrato
	})
}
