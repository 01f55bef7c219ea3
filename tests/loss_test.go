package tests

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// holdsEachOnce checks that the archive has the first n messages of a [sandbox.Corpus] and no others, in its table and its index.
func (c *client) holdsEachOnce(n int) {
	c.w.Helper()
	c.w.equal("messages in the archive", c.call("status", `{}`).Archive.Messages, n)
	c.findsEachOnce(n)
}

func (c *client) findsEachOnce(n int) {
	c.w.Helper()
	copies := map[string]int{}
	for _, m := range c.readAll("find", `{"query": "msg*", "scope": "messages", "limit": 500, "cursor": %s}`) {
		word, _, _ := strings.Cut(m.Text, " ")
		copies[word]++
	}
	var wrong []string
	for i := range n {
		if word := fmt.Sprint("msg", i); copies[word] != 1 {
			wrong = append(wrong, fmt.Sprint(word, "×", copies[word]))
		}
	}
	if len(wrong) > 0 {
		c.w.Errorf("%d of %d messages are not there once: %.300s", len(wrong), n, fmt.Sprint(wrong))
	}
}

// traffic splits a corpus into its people and its messages.
func traffic(n int) (people []sandbox.Line, messages []sandbox.Message) {
	lines := sandbox.Corpus{Messages: n, Days: 1}.Lines()
	for _, line := range lines[len(lines)-n:] {
		messages = append(messages, line.Message)
	}
	return lines[:len(lines)-n], messages
}

// killWhen polls much faster than eventually, so that the process is still at work when it is killed.
func (p *process) killWhen(due func(sandbox.Status) bool) {
	p.w.Helper()
	for deadline := time.Now().Add(patience); !due(p.w.server.Status()); time.Sleep(300 * time.Microsecond) {
		if time.Now().After(deadline) {
			p.w.Fatalf("the moment to kill never came; the sandbox says %+v", p.w.server.Status())
		}
	}
	p.kill()
}

func TestThreeThousandMessagesThroughTenKills(t *testing.T) {
	total, kills := 3000, 10
	if testing.Short() {
		total, kills = 600, 2
	}
	people, messages := traffic(total)
	w := newWorld(t, sandbox.Options{}, people...)
	w.link().close()
	w.fault(sandbox.LoseClientAck, 25)

	random := rand.New(rand.NewPCG(3, 3000))
	for round := range kills {
		holder := w.start("sync")
		for _, m := range messages[round*total/kills:][:total/kills] {
			w.deliver(m)
		}
		left := 60 + random.IntN(200)
		holder.killWhen(func(s sandbox.Status) bool { return s.Unacked <= left })
	}
	c := w.serve()
	c.settle()
	c.holdsEachOnce(total)
}

func TestKillsInTheMiddleOfAHistorySync(t *testing.T) {
	const total, piece = 2000, 50
	// Each round may fetch six of the forty pieces, so that the sync cannot outrun a late kill.
	gate := make(chan struct{}, 6)
	w := newWorld(t, sandbox.Options{ChunkSize: piece, DownloadGate: gate}, sandbox.Corpus{Messages: total, Days: 200}.Lines()...)
	auth := w.start("auth", "--qr-text", "--no-open")
	w.ok(w.server.PairQR(auth.line()))
	auth.killWhen(func(s sandbox.Status) bool { return s.Counters["logins"] > 0 })

	for round := range 6 {
		// After a download a piece is being stored; after a deletion, the next is being fetched.
		counter := []string{"downloads", "deletes"}[round%2]
		for len(gate) < cap(gate) {
			gate <- struct{}{}
		}
		due := w.server.Status().Counters[counter] + 3
		w.start("sync").killWhen(func(s sandbox.Status) bool { return s.Counters[counter] >= due })
	}
	close(gate)
	halfway := w.serve("--offline")
	if stored := halfway.call("status", `{}`).Archive.Messages; stored == 0 || stored == total {
		t.Errorf("%d messages are stored, so the kills missed the sync", stored)
	}
	c := w.serve()
	c.settle()
	c.holdsEachOnce(total)
	w.equal("coverage", c.call("get_messages", `{"selector": "Group 1", "period": "últimos 150 dias"}`).Coverage.verdict(), "complete period_covered")
}
