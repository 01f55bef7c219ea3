package tests

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkConfirm times a confirmation as an MCP client sees it. The sandbox's own answer is
// included, so this is an upper bound on what wamcp adds to WhatsApp's.
func BenchmarkConfirm(b *testing.B) {
	for _, path := range []string{"owner", "relayed"} {
		b.Run(path, func(b *testing.B) {
			w, c := sender(b)
			if path == "relayed" {
				c = w.serve()
			}
			c.confirm(c.prepare("Ana Lima", "the first send fetches keys"))
			var times []time.Duration
			for b.Loop() {
				b.StopTimer()
				action := c.prepare("Ana Lima", fmt.Sprint("mensagem ", len(times)))
				b.StartTimer()
				start := time.Now()
				w.equal("status", c.confirm(action).Status, "sent")
				times = append(times, time.Since(start))
			}
			f := figures{}
			f.addTimes("", times)
			f.report(b)
		})
	}
}
