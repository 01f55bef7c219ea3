package chatfile_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"wamcp/domain/service/importer/source"
)

func BenchmarkRead(b *testing.B) {
	const count = 100_000
	zone, err := time.LoadLocation("America/Sao_Paulo")
	must(b, err)
	opts := source.Options{Zone: zone}
	for name, header := range map[string]string{"android": "02/01/2006 15:04 - ", "ios": "[1/2/06, 3:04:05\u202fPM] "} {
		r := rand.New(rand.NewPCG(1, 3))
		var text strings.Builder
		for i := range int64(count) {
			_, rest := randomEntry(r)
			text.WriteString(time.Unix(1_700_000_000+i*300, 0).In(zone).Format(header) + rest + "\n")
		}
		path := saveText(b, text.String())
		measure := func(pass string, run func(*testing.B)) {
			b.Run(name+"/"+pass, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					run(b)
				}
				b.ReportMetric(float64(count*b.N)/b.Elapsed().Seconds(), "entries/s")
			})
		}
		measure("survey", func(b *testing.B) { equal(b, open(b, path, opts).Count, count) })
		f := open(b, path, opts)
		measure("entries", func(b *testing.B) {
			for _, err := range f.Entries() {
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
