package tests

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// lineID finds the ID of a line that is no context: the first that stands alone, outside notes and quotes.
var lineID = regexp.MustCompile(`(?m)^\d*:\d\d(?:«[^»\n]*»|\[(?:«[^»\n]*»|[^\]\n])*\]|[^«\[\n])*? (m_\w{12})\b`)

// transcriptOf is the text of a result in lines, which must have no rows.
func (w *world) transcriptOf(r result) string {
	w.Helper()
	page := as[struct{ Text *string }](w, r.raw)
	if page.Text == nil || r.Messages != nil {
		w.Fatalf("want text and no messages in %.500s", r.raw)
	}
	return *page.Text
}

func (w *world) idsOfLines(pages ...result) (ids []string) {
	w.Helper()
	for _, page := range pages {
		for _, match := range lineID.FindAllStringSubmatch(w.transcriptOf(page), -1) {
			ids = append(ids, match[1])
		}
	}
	return ids
}

var lineHead = regexp.MustCompile(`(?m)^(\d*)(:\d\d)(.*?) (?:\[|m_)`)

// lastHead reads the time and sender of the last line of one chat's transcript, as its heading says to.
func lastHead(transcript string) string {
	var hour, minute, sender string
	for _, head := range lineHead.FindAllStringSubmatch(transcript, -1) {
		hour, minute, sender = cmp.Or(head[1], hour), head[2], head[3]
	}
	return hour + minute + sender
}

func TestLinesCanBeCitedAndRepliedTo(t *testing.T) {
	w, c := linked(t)
	w.speechService(func(*http.Request, int64) {})
	const week = `{"selector": "condomínio", "period": "últimos 60 dias", "order": "oldest", "format": %s, "cursor": %s}`
	page := c.page("get_messages", week, "lines", "")
	transcript := w.transcriptOf(page)
	for _, row := range c.readAll("get_messages", week, "rows") {
		before, after, _ := strings.Cut(transcript, " "+row.ID+" "+strings.ReplaceAll(row.Text, "\n", "↵"))
		if row.Text == "" {
			w.contains("a message with no text", transcript, "] "+row.ID)
			continue
		}
		sender := row.Sender
		if row.FromMe {
			sender = "me"
		}
		days := regexp.MustCompile(`\n(\d{4}-\d\d-\d\d) `).FindAllStringSubmatch(before, -1)
		w.equal("the day of "+row.Text, days[len(days)-1][1], row.Time.Format(time.DateOnly))
		w.equal("its time and sender", lastHead(before+" "+row.ID), row.Time.Format("15:04 ")+sender)
		w.equal("its end", after == "" || after[0] == '\n', true)
	}

	heard := c.call("get_messages", `{"selector": "mãe", "types": ["audio"], "period": "ontem", "transcribe": true, "format": "lines"}`)
	w.contains("a voice note", w.transcriptOf(heard), "Mãe [audio voice 5s; transcript «recado5")
	w.forgetReads()
	w.equal("a reply", c.confirm(c.call("send_message", `{"reply_to": %s, "text": "Eu levo."}`, w.idsOfLines(heard)[0])).Status, "sent")
	w.equal("where it went", w.lastSent().Chat, sandbox.MotherPhone)

	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "veja https://example.com/cardapio"})
	c.settle()
	const search = `{"query": "bolo", "context": 1, "format": %s, "limit": 8}`
	rows, found := c.call("find", search, "rows"), c.call("find", search, "lines")
	w.equal("hits", fmt.Sprint(w.idsOfLines(found)), fmt.Sprint(messageIDs(rows)))
	for _, id := range regexp.MustCompile(`"(?:message|chat)_id":"(\w+)"`).FindAllStringSubmatch(request("%s", as[struct{ Messages any }](w, rows.raw)), -1) {
		w.contains("the hits with their chats and context", w.transcriptOf(found), id[1])
	}
	for _, fields := range []string{`"scope": "files", "limit": 40`, `"scope": "links", "limit": 40`, `"query": "bolo xilofone de chocolate amanhã"`, `"query": "de"`} {
		rows, found := c.call("find", `{`+fields+`}`), c.call("find", `{`+fields+`, "format": "lines"}`)
		w.equal("there are hits for "+fields, len(rows.Messages) > 0, true)
		w.equal("the lines for "+fields, fmt.Sprint(w.idsOfLines(found)), fmt.Sprint(messageIDs(rows)))
	}
	w.equal("no hits", w.transcriptOf(c.call("find", `{"query": "\"xilofone\"", "format": "lines"}`)), "")
}

func TestLinesCountAsRead(t *testing.T) {
	w, c := sender(t)
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "pedido um", Time: ago(time.Minute)})
	w.deliver(sandbox.Message{Chat: brunoPhone, Text: "pedido dois"})
	c.settle()
	const search = `{"query": "pedido", "format": "lines", "limit": 1, "cursor": %s}`
	page := c.call("find", search, "")
	w.equal("after a page with only that chat", c.asksToWrite("Bruno"), false)
	c.call("find", search, page.NextCursor)
	w.equal("after the next page", c.asksToWrite("Bruno"), true)

	w.forgetReads()
	c.call("get_messages", `{"selector": "Ana Lima", "format": "lines"}`)
	w.equal("after a chat", fmt.Sprint(c.asksToWrite("Bruno"), c.asksToWrite("Ana Lima")), "true false")

	mark := as[struct{ Mark string }](w, c.call("find", `{"since": "now"}`).raw).Mark
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "pedido três"})
	c.settle()
	w.forgetReads()
	c.call("find", `{"since": %s, "format": "lines"}`, mark)
	w.equal("after what is new", c.asksToWrite("Bruno"), true)
}

func TestPagesOfLinesFitAHostAndKeepNamesakesApart(t *testing.T) {
	const group = "120363000000000779@g.us"
	first, second := numberedPhone(1), numberedPhone(2)
	lines := []sandbox.Line{
		{Contact: &sandbox.Contact{Phone: first, PushName: "Ana"}}, {Contact: &sandbox.Contact{Phone: second, PushName: "Ana"}},
		{Group: &sandbox.Group{ID: group, Name: "Feira", Members: []string{sandbox.OwnerPhone, first, second}}},
	}
	at, count := ago(time.Hour), 0
	add := func(sender, text string) {
		at, count = at.Add(time.Second), count+1
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: group, Sender: sender, Text: "fim " + text, Time: at}})
	}
	add(first, "primeira")
	for _, text := range awkward {
		for i := range 22 {
			add(second, strings.Repeat(text, 10*i))
		}
		add(second, "enorme "+strings.Repeat(text, 5000))
	}
	w := newWorld(t, sandbox.Options{}, lines...)
	c := w.link()
	idsOf := func(r result) []string { return w.idsOfLines(r) }
	w.holdOnce("a chat", c.pages("get_messages", `{"selector": "Feira", "format": "lines", "cursor": %s}`), count, idsOf)
	w.holdOnce("a search", c.pages("find", `{"query": "fim", "order": "oldest", "format": "lines", "cursor": %s}`), count, idsOf)
	huge := c.pages("find", `{"query": "enorme", "context": 10, "format": "lines", "cursor": %s}`)
	w.holdOnce("huge messages with their context", huge, len(awkward), idsOf)
	w.contains("a cut text", w.transcriptOf(huge[0]), "[truncated] "+idsOf(huge[0])[0])

	var senders []string
	for _, order := range []string{"oldest", "newest"} {
		alone := c.call("get_messages", `{"selector": "Feira", "order": %s, "format": "lines", "limit": 1}`, order)
		senders = append(senders, regexp.MustCompile(`~Ana\S*`).FindString(w.transcriptOf(alone)))
	}
	w.equal(fmt.Sprint("namesakes on different pages, ", senders), senders[0] != senders[1] && !slices.Contains(senders, ""), true)

	// A message that arrives behind the cursor is noticed, as in rows.
	const walk = `{"selector": "Feira", "format": "lines", "cursor": %s}`
	page := c.call("get_messages", walk, "")
	w.deliver(sandbox.Message{Chat: group, Sender: first, Text: "atrasada", Time: at.Add(time.Second)})
	c.settle()
	for page.NextCursor != "" {
		page = c.call("get_messages", walk, page.NextCursor)
	}
	w.equal("the walk", page.Coverage.Complete, false)
	w.contains("its hint", page.Hint, "changed while these pages were read")
}
