package importer_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

const benchMessages = 200_000

// benchExport is a group's chat with words of skewed frequency, at the times that when gives.
func benchExport(when func(i int) time.Duration) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := rand.NewZipf(random, 1.1, 2, 30_000)
	syllables := strings.Fields("a de ra ção ti po men ca lu são ver bi go nha es fá")
	var text strings.Builder
	for i := range benchMessages {
		fmt.Fprintf(&text, "%s - Pessoa %d:", at("00:00:00").AddDate(-3, 0, 0).Add(when(i)).Format("02/01/2006 15:04"), random.IntN(40))
		if random.IntN(10) == 0 {
			text.WriteString(" <Mídia oculta>\n")
			continue
		}
		for range 1 + random.IntN(16) {
			text.WriteByte(' ')
			for word := words.Uint64() + 1; word > 0; word /= 16 {
				text.WriteString(syllables[word%16])
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func BenchmarkImport(b *testing.B) {
	ordered := func(i int) time.Duration { return time.Duration(i) * 100 * time.Second }
	for _, c := range []struct {
		name  string
		when  func(i int) time.Duration
		again bool
	}{
		{"new", ordered, false},
		{"again", ordered, true},
		{"one-minute", func(int) time.Duration { return 0 }, false},
		{"shuffled", func(i int) time.Duration { return ordered(i * 7919 % benchMessages) }, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			path := newRig(b).file("export.txt", benchExport(c.when))
			for b.Loop() {
				b.StopTimer()
				r := newRig(b)
				if c.again {
					r.run(request{Path: path})
				}
				b.StartTimer()
				result := r.run(request{Path: path})
				r.equal("entries handled", max(result.Imported, result.Duplicates), benchMessages)
			}
			b.ReportMetric(float64(benchMessages*b.N)/b.Elapsed().Seconds(), "msg/s")
		})
	}
}
