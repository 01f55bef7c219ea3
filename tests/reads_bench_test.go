package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/whatsapp/sandbox"
)

var benchMessages = flag.Int("messages", 1_000_000, "size of BenchmarkReads' archive")

// generator invents three years of history in 1,500 chats of very unequal size, a fifth of them groups.
type generator struct {
	*rand.Rand
	chats, words *rand.Zipf
	start        time.Time
}

func benchAddress(n uint64) domain.Address {
	if n%5 == 0 {
		return domain.Address(fmt.Sprintf("1203630000%08d@g.us", n))
	}
	return domain.PhoneAddress(fmt.Sprint(5511900100000 + n))
}

func (g generator) message(n int) domain.Incoming {
	syllables := strings.Fields("ção que ma re ni ão pa gá tu lo ve cê di bo sa fé")
	var words []string
	for range 2 + g.IntN(14) {
		word := ""
		for rank := g.words.Uint64() + 16; rank > 0; rank /= 16 {
			word += syllables[rank%16]
		}
		words = append(words, word)
	}
	chat := benchAddress(g.chats.Uint64())
	m := domain.Incoming{
		Key: domain.Key{Chat: chat, Sender: chat, ID: fmt.Sprintf("3A%018X", n)}, FromMe: g.IntN(3) == 0, Type: domain.TextMessage,
		Time: g.start.Add(3 * 365 * 24 * time.Hour / time.Duration(*benchMessages) * time.Duration(n)), Text: strings.Join(words, " "),
	}
	if chat.Kind() == domain.GroupChat {
		m.Sender, m.ToMe = benchAddress(1+5*g.Uint64N(40)), g.IntN(100) == 0
	}
	if g.IntN(100) < 15 {
		m.Type, m.Details.Media = domain.ImageMessage, &domain.Media{Mime: "image/jpeg", Bytes: 120_000}
		m.File = &domain.File{SHA256: fmt.Appendf(nil, "%032d", g.Uint64()), Ticket: make([]byte, 250)}
	}
	return m
}

// fill writes history straight into the profile's archive.
func (w *world) fill() {
	w.run("call", "status")
	a, err := archive.Open(w.Context(), w.inProfile("archive.db"))
	w.ok(err)
	defer a.Close()
	now, random := time.Now(), rand.New(rand.NewPCG(1, 2))
	g := generator{random, rand.NewZipf(random, 1.05, 1.5, 1499), rand.NewZipf(random, 1.1, 2, 40_000), now.AddDate(0, 0, -3*365)}
	w.ok(a.Link(w.Context(), domain.Account{Phone: domain.PhoneAddress(sandbox.OwnerPhone)}, "benchmark", now))
	for end := *benchMessages; end > 0; end -= 5000 {
		batch, extents := domain.Batch{History: &domain.History{}}, map[domain.Address]bool{}
		for n := max(0, end-5000); n < end; n++ {
			m := g.message(n)
			if batch.Messages = append(batch.Messages, m); !extents[m.Chat] {
				extents[m.Chat], batch.History.Chats = true, append(batch.History.Chats, domain.HistoryChat{Chat: m.Chat, Oldest: m.Time})
			}
		}
		blob := domain.HistoryBlob{ID: fmt.Sprint(end), Kind: domain.HistoryFull}
		w.ok(a.Apply(w.Context(), domain.Batch{Blobs: []domain.HistoryBlob{blob}}, archive.Retention{}))
		w.ok(a.ApplyBlob(w.Context(), blob, batch, nil, archive.Retention{}))
	}
	w.ok(a.CaughtUp(w.Context(), time.Now()))
}

// BenchmarkReads times whole calls to the built binary over stdio, as bytes in and bytes out.
func BenchmarkReads(b *testing.B) {
	w := newWorld(b, sandbox.Options{})
	w.fill()
	info, err := os.Stat(w.inProfile("archive.db"))
	w.ok(err)
	b.Logf("%d messages, %d bytes each", *benchMessages, info.Size()/int64(*benchMessages))
	big := w.serve("--offline").call("list_chats", `{"kind": "group", "limit": 1, "period": "ontem"}`).Chats[0].ID

	measure := func(name string, once func()) {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				once()
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		})
	}
	start := func() *process {
		p := w.start("serve", "--offline")
		fmt.Fprintln(p.stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"b","version":"1"}}}`)
		p.line()
		fmt.Fprintln(p.stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"+`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
		w.contains("tools/list", p.line(), "whatsapp_status")
		return p
	}
	measure("start_and_list_tools", func() { start().kill() })
	server, id := start(), 2
	for _, c := range []struct{ name, tool, request string }{
		{"chat_list", "list_chats", `{}`},
		{"page", "get_messages", request(`{"chat_id": %s}`, big)},
		{"old_page_by_number", "get_messages", `{"selector": "(11) 90010-0001", "period": "há 2 anos"}`},
		{"common_word", "find", `{"query": "caoque"}`},
		{"rare_word", "find", `{"query": "fefefeque"}`},
		{"word_in_chat_and_period", "find", request(`{"query": "caoque", "chat_id": %s, "period": "ano passado"}`, big)},
		{"awaiting_reply", "list_chats", `{"view": "awaiting_reply"}`},
		{"digest", "list_chats", `{"view": "digest", "period": "últimos 7 dias"}`},
		{"statistics", "get_chat_info", `{"selector": "(11) 90010-0001", "stats": true}`},
	} {
		measure(c.name, func() {
			id++
			params := mcp.CallToolParamsRaw{Name: "whatsapp_" + c.tool, Arguments: []byte(c.request)}
			fmt.Fprintln(server.stdin, request(`{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":%s}`, id, params))
			if answer := server.line(); strings.Contains(answer, `"isError":true`) || !strings.Contains(answer, `"chat_id"`) {
				b.Fatalf("%s gave %.500s", c.name, answer)
			}
		})
	}
}
