package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func TestPagesAreStableAndWithinBudget(t *testing.T) {
	const ana = sandbox.AnaLimaPhone
	lines := sandbox.Corpus{Messages: 60, Contacts: 12, Groups: -1}.Lines()
	var want []string
	hourAgo := time.Now().Add(-time.Hour)
	for i := range 300 {
		text := fmt.Sprint("linha ", i, strings.Repeat(" é", i%150))
		want = append(want, text)
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: ana, Text: text, Time: hourAgo.Add(time.Duration(i/100) * time.Second)}})
	}
	w := newWorld(t, sandbox.Options{ChunkSize: 70}, lines...)
	c := w.link()

	for _, list := range []struct {
		tool, request string
		budget        int
	}{
		{"get_messages", `{"selector": "+5511900000001", "query": "linha", "cursor": %s}`, 12_000},
		{"get_messages", `{"selector": "+5511900000001", "period": "últimas 2 horas", "limit": 500, "cursor": %s}`, 18_000},
		{"find", `{"query": "LINHA", "cursor": %s}`, 12_000},
	} {
		var got []string
		for cursor := ""; ; {
			page := c.call(list.tool, list.request, cursor)
			if size := len(page.raw); size > list.budget {
				t.Errorf("a page of %s has %d bytes", list.request, size)
			}
			if got = append(got, texts(page.Messages)...); page.NextCursor == "" {
				break
			} else if cursor == "" && list.tool == "get_messages" && list.budget == 18_000 {
				w.deliver(sandbox.Message{Chat: ana, Text: "nova"})
				c.settle()
			}
			cursor = page.NextCursor
		}
		if slices.Reverse(got); !slices.Equal(got, want) {
			t.Errorf("%s gave %d of %d messages, or another order", list.request, len(got), len(want))
		}
	}

	// A chat that gets a message jumps to the top, and must not be skipped by pages under way.
	all := c.call("list_chats", `{"limit": 100}`).Chats
	page := c.call("list_chats", `{"limit": 5}`)
	w.deliver(sandbox.Message{Chat: all[len(all)-1].Phone, Text: "acordei", Time: time.Now().Add(time.Second)})
	c.settle()
	paged := slices.Concat(page.Chats, c.call("list_chats", `{"limit": 100, "cursor": %s}`, page.NextCursor).Chats)
	if len(all) < 10 || !slices.EqualFunc(all, paged, func(a, b chat) bool { return a.ID == b.ID }) {
		t.Errorf("%d chats became %d, or another order", len(all), len(paged))
	}

	long := strings.Repeat("longa ", 10_000)
	w.deliver(sandbox.Message{Chat: ana, Text: long})
	c.settle()
	row := c.call("find", `{"query": "longa"}`).Messages[0]
	w.equal("a long text in a list is marked as cut", row.Truncated, true)
	w.equal("on its own it is whole", c.call("get_message", `{"message_id": %s}`, row.ID).Message.Text == long, true)
}

// Loading an action writes down that it has expired, which shows whether it was loaded.
func TestAPageOfJobsLoadsOnlyItsOwnRecords(t *testing.T) {
	w, c := sender(t)
	oldest, _, newest := c.prepare("Ana Lima", "um"), c.prepare("Ana Lima", "dois"), c.prepare("Ana Lima", "três")
	w.run("config", "set", "action_ttl", "1ms")
	w.contains("the first page", c.call("jobs", `{"limit": 1}`).raw, newest.ActionID)
	w.equal("the newest and the oldest", w.recorded(newest)+" "+w.recorded(oldest), "expired pending_confirmation")
}
