package tests

import (
	"fmt"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// BenchmarkAccountExports is [BenchmarkExports] for an account of 235 chats, beside one with as many messages in a single chat.
func BenchmarkAccountExports(b *testing.B) {
	const messages = 100_000
	for _, chats := range []int{1, 235} {
		w := newWorld(b, sandbox.Options{})
		w.fillChats(messages, chats)
		for _, format := range exportFormats {
			b.Run(fmt.Sprint(format, "_", chats), func(b *testing.B) {
				w.measureExport(b, messages, `{"all_chats": true, "format": %s, "backfill": false, "include_media": false}`, format)
			})
		}
	}
}

// measureExport reports the processor time and memory of a server that makes one export of so many messages.
func (w *world) measureExport(b *testing.B, messages int, format string, args ...any) {
	var cpu time.Duration
	var peak float64
	for b.Loop() {
		server := w.serve("--offline")
		w.equal("messages", server.export(format, args...).MessageCount, messages)
		peak = max(peak, server.mebibytes("VmHWM"))
		server.close()
		cpu += server.processorTime()
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s")
	b.ReportMetric(peak, "peak-MiB")
}
