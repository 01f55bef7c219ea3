package tests

import (
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// BenchmarkExcerpt measures the call that exports 50 messages from all over a chat of a million.
func BenchmarkExcerpt(b *testing.B) {
	const messages, chosen = 1_000_000, 50
	w := newWorld(b, sandbox.Options{})
	w.fillGroup(messages)
	server := w.serve("--offline")
	group := server.call("list_chats", `{"kind": "group"}`).Chats[0].ID
	var ids, phrases []string
	for n := range chosen {
		until := ago(time.Duration(n) * messages / chosen * 10 * time.Minute).In(zone).Format(time.DateOnly)
		for _, m := range server.call("get_messages", `{"chat_id": %s, "period": %s}`, group, "até "+until).Messages {
			if words := strings.Fields(m.Text); len(words) > 6 {
				ids, phrases = append(ids, m.ID), append(phrases, `"`+strings.Join(words[:4], " ")+`"`)
				break
			}
		}
	}
	for _, c := range []struct {
		name, fields string
		value        any
	}{
		{"ids_json", `"message_ids": %s`, ids},
		{"ids_pdf", `"message_ids": %s, "format": "pdf"`, ids},
		{"ids_pdf_context", `"message_ids": %s, "format": "pdf", "context": 2`, ids[:chosen/5]},
		{"sender_pdf", `"sender": %s, "format": "pdf", "max_messages": 50`, "+" + benchChat(benchMember(0, 0))},
		{"query_pdf", `"query": %s, "format": "pdf"`, strings.Join(phrases[:10], " OR ")},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(server.export(`{"chat_id": %s, `+c.fields+`}`, group, c.value).MessageCount), "messages")
			}
		})
	}
}
