package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// walk is a list of which the first page has been read.
type walk struct {
	c            *client
	tool, fields string
	cursor       string
}

func (c *client) beginWalk(tool, fields string) walk {
	c.w.Helper()
	first := c.call(tool, "{"+fields+"}")
	if first.NextCursor == "" {
		c.w.Fatalf("%s %s has one page", tool, fields)
	}
	return walk{c, tool, fields, first.NextCursor}
}

// lastPage reads on to the end.
func (k walk) lastPage() (page result) {
	k.c.w.Helper()
	for page.NextCursor = k.cursor; page.NextCursor != ""; {
		page = k.c.call(k.tool, "{"+k.fields+`, "cursor": %s}`, page.NextCursor)
	}
	return page
}

// endsPartial also checks that the same walk is complete when it is made again, as its hint advises.
func (k walk) endsPartial() {
	w, what := k.c.w, k.tool+" "+k.fields
	w.Helper()
	last := k.lastPage()
	w.equal(what, last.Coverage.verdict()+" "+last.Coverage.causes(), "partial changed_while_paging behind_cursor")
	w.contains(what, last.Hint, "again without cursor")
	w.equal(what+", made again", k.c.beginWalk(k.tool, k.fields).lastPage().Coverage.Complete, true)
}

const (
	anaOldest = `"selector": "+5511900000001", "limit": 4, "order": "oldest"`
	anaNewest = `"selector": "+5511900000001", "limit": 4`
)

func TestHistoryBehindTheCursorMakesAWalkPartial(t *testing.T) {
	lines := daily(sandbox.AnaLimaPhone, 30)
	export, _ := exportOf(lines)
	for name, arrive := range map[string]func(*world, *client){
		"backfill": func(w *world, c *client) {
			w.equal("export", c.exported(`{"selector": %s}`, anaNumber), "done complete start_of_history 30")
		},
		"import": func(w *world, _ *client) { w.importFile(w.saveExport("chat.txt", export), "--into", anaNumber) },
	} {
		t.Run(name, func(t *testing.T) {
			w, c := shallow(t, 0, lines...)
			const period = `, "period": "últimos 25 dias"`
			oldest, newest := c.beginWalk("get_messages", anaOldest+period), c.beginWalk("get_messages", anaNewest+period)
			arrive(w, c)
			oldest.endsPartial()
			w.equal("a walk that has the history ahead", newest.lastPage().Coverage.verdict(), "complete period_covered")
		})
	}
}

// threeChats has the whole history of each: twelve days of Ana's, and one message from each of two others.
func threeChats(t *testing.T) (*world, *client) {
	t.Helper()
	w := newWorld(t, sandbox.Options{}, slices.Concat(daily(sandbox.AnaLimaPhone, 12), daily(numberedPhone(1), 1), daily(numberedPhone(2), 1))...)
	c := w.link()
	for _, chat := range c.call("list_chats", `{}`).Chats {
		w.contains("the backfill", c.exported(`{"chat_id": %s}`, chat.ID), "complete")
	}
	return w, c
}

func (c *client) beginAllWalks() []walk {
	c.w.Helper()
	return []walk{
		c.beginWalk("get_messages", anaNewest),
		c.beginWalk("get_messages", `"selector": "+5511900000001", "limit": 11, "order": "oldest"`),
		c.beginWalk("find", `"query": "dia", "limit": 6`),
		c.beginWalk("find", `"sender": "+5511900000001", "limit": 4`),
		c.beginWalk("list_chats", `"limit": 1`),
		c.beginWalk("list_chats", `"view": "digest", "period": "últimos 7 dias", "limit": 1`),
		c.beginWalk("list_chats", `"view": "awaiting_reply", "limit": 1`),
		c.beginWalk("get_chat_info", `"selector": "+5511900000001", "stats": true, "limit": 1`),
	}
}

// passedByCursor is a time that the first page of each of those walks has passed.
func passedByCursor() time.Time { return time.Now().Add(-60 * time.Hour) }

func TestALateMessageMakesAWalkPartial(t *testing.T) {
	late := sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "dia atrasado", Time: passedByCursor()}
	for name, arrive := range map[string]func(*world){
		"live": func(w *world) { w.deliver(late) },
		"in a piece of history": func(w *world) {
			w.ok(w.server.Seed(sandbox.Line{Message: late}))
			w.ok(w.server.PushHistory())
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, c := threeChats(t)
			walks := c.beginAllWalks()
			arrive(w)
			w.eventually("the message", func() bool { return len(c.call("find", `{"query": "atrasado"}`).Messages) == 1 })
			c.settle()
			for _, k := range walks {
				k.endsPartial()
			}
		})
	}
}

func TestTheOfflineQueueMakesAWalkPartial(t *testing.T) {
	w, c := threeChats(t)
	c.close()
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "dia na fila", Time: time.Now().Add(-2 * time.Second)})
	walks := w.serve("--offline").beginAllWalks()
	c = w.serve()
	c.settle()
	for _, k := range walks {
		if k.c = c; strings.Contains(k.fields, "oldest") {
			w.equal("a walk that has the message ahead", k.lastPage().Coverage.Complete, true)
		} else {
			k.endsPartial()
		}
	}
}

func TestAReplacedPlaceholderMakesAWalkPartial(t *testing.T) {
	w, c := threeChats(t)
	undecrypted := func() bool { return strings.Contains(c.call("status", `{}`).raw, `"undecrypted":1`) }
	w.fault(sandbox.IgnoreRetry, sandbox.Always)
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	id := w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "dia ilegível", Time: passedByCursor(), Corrupt: true})
	w.eventually("the placeholder", undecrypted)
	walks := c.beginAllWalks()
	w.ok(w.server.Redeliver(id))
	w.eventually("the message", func() bool { return !undecrypted() })
	c.settle()
	for _, k := range walks {
		k.endsPartial()
	}
}

func TestAWalkSpeaksForTheTimeBeforeNewMessages(t *testing.T) {
	w, c := threeChats(t)
	walks := c.beginAllWalks()
	sent := time.Now().Add(time.Second).Truncate(time.Second)
	w.eventually("the next second", func() bool { return time.Now().After(sent) })
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "dia novo", Time: sent})
	c.settle()
	for _, k := range walks {
		last, ahead := k.lastPage(), strings.Contains(k.fields, "oldest")
		got := fmt.Sprint(last.Coverage.Complete, last.Coverage.To.After(sent), strings.Contains(last.Hint, "newer"))
		w.equal(k.tool+" "+k.fields+": complete, covers the new message, warns of it", got, fmt.Sprint(true, ahead, !ahead))
	}
}

func TestALongUndisturbedWalkIsComplete(t *testing.T) {
	lines := daily(sandbox.AnaLimaPhone, 3)
	start := time.Now().Add(-3 * time.Hour)
	for i := range 5200 { // more than the last page counts at a time
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "oi?!", Time: start.Add(time.Duration(i) * time.Second)}})
	}
	w := newWorld(t, sandbox.Options{}, lines...)
	c := w.link()
	for _, fields := range []string{`"order": "oldest"`, `"query": "oi"`, `"query": "?!"`} {
		last := c.beginWalk("get_messages", fields+`, "selector": "+5511900000001", "period": "últimas 24 horas", "limit": 500`).lastPage()
		w.equal(fields, last.Coverage.verdict()+last.Hint, "complete period_covered")
	}
}

func TestAWalkThatBeganOfflineCannotTellWhichMessagesAreNew(t *testing.T) {
	w, c := threeChats(t)
	c.close()
	walks := w.serve("--offline").beginAllWalks()
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "dia na fila"})
	c = w.serve()
	c.settle()
	for _, k := range walks {
		if k.c = c; !strings.Contains(k.fields, "oldest") {
			k.endsPartial()
		}
	}
}
