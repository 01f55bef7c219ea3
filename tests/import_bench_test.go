package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// exportFile is Android's export of one group of 40 people, with the generator's messages.
func (g *generator) exportFile() (file []byte) {
	for n := range g.size {
		m := g.message(n)
		if m.Media != nil {
			m.Text = "<Mídia oculta>"
		}
		file = fmt.Appendf(file, "%s - Pessoa %d: %s\n", m.Time.Format("02/01/2006 15:04"), g.IntN(40), m.Text)
	}
	return file
}

// BenchmarkImport measures a whole `wamcp import` into an empty archive.
func BenchmarkImport(b *testing.B) {
	for _, size := range []int{40_000, 200_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			w, path := newWorld(b, sandbox.Options{}), filepath.Join(b.TempDir(), "export.txt")
			w.ok(os.WriteFile(path, newGenerator(size).exportFile(), 0o600))
			var peak float64
			for b.Loop() {
				p := w.start("import", path)
				for now := p.mebibytes("VmHWM"); now > 0; now = p.mebibytes("VmHWM") {
					peak = max(peak, now)
					time.Sleep(20 * time.Millisecond)
				}
				w.contains("the report", p.finish().stdout, fmt.Sprintf("Imported %d messages", size))
				w.ok(os.RemoveAll(w.dataDir))
			}
			b.ReportMetric(float64(size*b.N)/b.Elapsed().Seconds(), "msg/s")
			b.ReportMetric(peak, "peak-MiB")
		})
	}
}
