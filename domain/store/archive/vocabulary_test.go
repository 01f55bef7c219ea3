package archive_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// A search drops the forms that it does not see in the index's pages. So a page that it misread would lose hits,
// and that may depend on how segments were written, merged and erased from.
func TestNoFormIsLostHoweverTheIndexWasWritten(t *testing.T) {
	f, random := open(t), rand.New(rand.NewPCG(15, 1))
	syllables := strings.Fields("ba ca da fa ga ja la ma na pa ra ta va")
	plurals := map[string]bool{} // by whether the archive still has it
	second := 0
	for round, size := range []int{2500, 3, 700, 1, 40, 40, 1200, 5, 300} {
		var messages []domain.Incoming
		for len(messages) < size {
			var word strings.Builder
			for range 4 {
				word.WriteString(syllables[random.IntN(len(syllables))])
			}
			if _, used := plurals[word.String()+"cos"]; !used {
				second++
				plurals[word.String()+"cos"] = true
				messages = append(messages, says(ana, ana, second, word.String()+"cos casa"))
			}
		}
		f.apply(live(messages...))
		var gone archive.Pruning
		start := random.IntN(second)
		period := domain.Period{From: at(start), To: at(start + 1 + random.IntN(60))}
		for _, text := range f.texts(archive.Filter{Period: period}) {
			plurals[strings.Fields(text)[0]] = false
		}
		f.read(func(r *archive.Reader) (err error) {
			gone, err = r.Pruning(archive.Filter{Period: period})
			return err
		})
		f.ok(f.Prune(t.Context(), domain.ActionID(fmt.Sprint(round)), gone.Refs))
	}
	f.read(func(r *archive.Reader) error {
		for plural, isKept := range plurals {
			page, err := r.Messages(archive.Filter{Query: strings.TrimSuffix(plural, "s"), Limit: 5})
			f.ok(err)
			isFound := len(page.Messages) > 0 && len(page.Match.Corrections) == 0
			if isFound != isKept {
				t.Errorf("%s: found is %v, and kept is %v", plural, isFound, isKept)
			}
		}
		return nil
	})
}
