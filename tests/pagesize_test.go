package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// awkward are texts whose size in JSON is several times their length.
var awkward = []string{"ação é ", "👩‍👩‍👧🎂", `"\`, "<&>", "\x01\n\u2028"}

// page calls a tool whose answer must fit a host, also one that encodes it again or prints it twice.
func (c *client) page(tool, format string, args ...any) result {
	c.w.Helper()
	page := c.call(tool, format, args...)
	again := request("%s", as[any](c.w, page.raw))
	if twice := len(again) + len(request("%s", page.raw)); max(len(page.raw), len(again)) > 18_000 || twice > 39_000 {
		c.w.Errorf("%s %s gave %d bytes: %d when encoded again, %d when printed twice", tool, format, len(page.raw), len(again), twice)
	}
	return page
}

// pages follows next_cursor, which takes the last %s of format.
func (c *client) pages(tool, format string, args ...any) (all []result) {
	c.w.Helper()
	for cursor := ""; ; {
		page := c.page(tool, format, append(args, cursor)...)
		if all, cursor = append(all, page), page.NextCursor; cursor == "" {
			return all
		}
	}
}

// holdOnce checks that several pages have a number of rows, each once. idsOf names those of a page.
func (w *world) holdOnce(what string, pages []result, want int, idsOf func(result) []string) {
	w.Helper()
	var ids []string
	for _, page := range pages {
		ids = append(ids, idsOf(page)...)
	}
	slices.Sort(ids)
	if rows, distinct := len(ids), len(slices.Compact(ids)); len(pages) < 2 || rows != want || distinct != want {
		w.Errorf("%s: %d pages have %d rows, %d of them distinct; want %d in several", what, len(pages), rows, distinct, want)
	}
}

func fieldOfEach[T any](rows []T, field func(T) string) (values []string) {
	for _, row := range rows {
		values = append(values, field(row))
	}
	return values
}

func messageIDs(r result) []string {
	return fieldOfEach(r.Messages, func(m message) string { return m.ID })
}
func chatIDs(r result) []string { return fieldOfEach(r.Chats, func(c chat) string { return c.ID }) }

func numberedPhone(i int) string { return fmt.Sprintf("551197%07d", i) }

func TestPagesOfMessagesFitAHost(t *testing.T) {
	const ana = sandbox.AnaLimaPhone
	var lines []sandbox.Line
	at := time.Now().Add(-time.Hour)
	add := func(m sandbox.Message) {
		at = at.Add(time.Second)
		m.Chat, m.Time = ana, at
		lines = append(lines, sandbox.Line{Message: m})
	}
	for _, text := range awkward {
		for i := range 22 {
			add(sandbox.Message{Text: "https://example.com fim " + strings.Repeat(text, 10*i)})
		}
		add(sandbox.Message{Text: "https://example.com fim enorme " + strings.Repeat(text, 5000)})
	}
	w := newWorld(t, sandbox.Options{}, lines...)
	c := w.link()
	for _, order := range []string{"newest", "oldest"} {
		pages := c.pages("get_messages", `{"selector": %s, "order": %s, "limit": 500, "cursor": %s}`, ana, order)
		w.holdOnce(order, pages, len(lines), messageIDs)
	}
	for _, scope := range []string{"all", "messages", "files", "links"} {
		w.holdOnce(scope, c.pages("find", `{"query": "fim", "scope": %s, "limit": 500, "cursor": %s}`, scope), len(lines), messageIDs)
	}
	huge := c.pages("find", `{"query": "enorme", "context": 10, "cursor": %s}`)
	w.holdOnce("huge messages with their context", huge, len(awkward), messageIDs)
	for i, page := range huge {
		row := page.Messages[0]
		whole := c.call("get_message", `{"message_id": %s}`, row.ID).Message.Text
		w.equal("a cut row is marked, and starts the whole", row.Truncated && strings.HasPrefix(whole, strings.TrimSuffix(row.Text, "…")), true)
		w.equal("on its own it is whole", whole == lines[len(lines)-1-23*i].Text, true)
		w.equal("its context", len(as[struct{ Messages []struct{ Before []message } }](w, page.raw).Messages[0].Before), 10)
	}

	w.run("config", "set", "inbox_from", "+"+ana)
	w.run("config", "set", "inbox_max_length", "6000")
	w.run("config", "set", "inbox_cooldown", "0s")
	for _, text := range awkward {
		w.deliver(sandbox.Message{Chat: ana, Text: "/ia " + strings.Repeat(text, 3000)})
	}
	c.settle()
	w.equal("items of the inbox", len(as[inboxPage](w, c.page("list_chats", `{"view": "inbox"}`).raw).Chats[0].Inbox), len(awkward))
}

func TestACrowdFitsAPage(t *testing.T) {
	const crowd, group = 1000, "120363000000000777@g.us"
	at := time.Now().Add(-time.Hour)
	roster := &sandbox.Group{ID: group, Name: "Multidão", Description: strings.Repeat("regras 🎂 ", 200), Members: []string{sandbox.OwnerPhone}}
	lines := []sandbox.Line{
		{Group: roster},
		{Message: sandbox.Message{ID: "POLL", Chat: group, FromMe: true, Raw: []byte(pizzaPoll), Time: at}},
		{Message: sandbox.Message{ID: "NEWS", Chat: group, FromMe: true, Text: "Nasceu!", Time: at.Add(time.Second)}},
	}
	for i := range crowd {
		phone := numberedPhone(i)
		roster.Members = append(roster.Members, phone)
		lines = append(lines,
			sandbox.Line{Message: sandbox.Message{Chat: group, Sender: phone, Vote: "POLL", Text: "Sim", Time: at.Add(time.Minute)}},
			sandbox.Line{Message: sandbox.Message{Chat: group, Sender: phone, React: "NEWS", Text: "🎉", Time: at.Add(time.Minute)}})
	}
	w := newWorld(t, sandbox.Options{}, lines...)
	c := w.link()
	type row struct {
		message
		MoreReactions int `json:"more_reactions"`
		Poll          struct {
			Options []struct {
				Votes  int
				Voters []person
			}
		}
	}
	page := c.page("get_messages", `{"chat_id": %s, "order": "oldest"}`, c.call("list_chats", `{}`).Chats[0].ID)
	rows := as[struct{ Messages []row }](w, page.raw).Messages
	poll, news := rows[0], rows[1]
	w.equal("the poll in a list", fmt.Sprintln(poll.Text, poll.Truncated, len(poll.Poll.Options), poll.Poll.Options[0].Votes), "Pizza? true 2 1000\n")
	w.equal("reactions, shown or counted", len(news.Reactions)+news.MoreReactions, crowd)
	w.contains("the hint", page.Hint, "cut to fit")
	whole := func(r row) row {
		return as[struct{ Message row }](w, c.call("get_message", byMessage, r.ID).raw).Message
	}
	w.equal("the poll's own voters", len(whole(poll).Poll.Options[0].Voters), crowd)
	w.equal("the message's own reactions", len(whole(news).Reactions), crowd)

	const members = `{"chat_id": %s, "stats": true, "limit": 500, "cursor": %s}`
	pages := c.pages("get_chat_info", members, page.Chat.ID)
	w.holdOnce("members", pages, crowd+1, func(r result) []string { return fieldOfEach(r.Participants, func(p person) string { return p.ID }) })

	// Somebody who leaves moves all the others up.
	gone := strings.TrimPrefix(pages[0].Participants[1].Phone, "+")
	w.ok(w.server.ChangeGroup(sandbox.GroupChange{Group: group, By: gone, Kind: sandbox.LeaveGroup}))
	w.eventually("the cursor to be refused", func() bool { return c.try("get_chat_info", members, page.Chat.ID, pages[0].NextCursor).Error != nil })
}

func TestPagesOfChatsAndPeopleFitAHost(t *testing.T) {
	const count = 60
	var lines []sandbox.Line
	at := time.Now().Add(-time.Hour)
	for i := range count {
		name, phone, group := fmt.Sprint("Zé ", i, strings.Repeat("🎂", 90)), numberedPhone(i), fmt.Sprintf("1203630000001%05d@g.us", i)
		lines = append(lines,
			sandbox.Line{Contact: &sandbox.Contact{Phone: phone, Name: name}},
			sandbox.Line{Group: &sandbox.Group{ID: group, Name: name, Members: []string{sandbox.OwnerPhone, numberedPhone(0)}}},
			sandbox.Line{Message: sandbox.Message{Chat: phone, Text: strings.Repeat(awkward[i%len(awkward)], 100), Time: at, Unread: true}})
	}
	w := newWorld(t, sandbox.Options{}, lines...)
	w.run("config", "set", "send_interval", "0s")
	c := w.link()
	w.eventually("the groups", func() bool { return c.call("status", `{}`).Archive.Chats == 2*count })
	for view, want := range map[string]int{"recent": 2 * count, "unread": count, "awaiting_reply": count, "digest": count} {
		w.holdOnce(view, c.pages("list_chats", `{"view": %s, "limit": 500, "cursor": %s}`, view), want, chatIDs)
	}
	const names = `{"query": "ze", "scope": %s, "limit": 500, "cursor": %s}`
	c.page("find", names, "all", "")
	w.holdOnce("chats", c.pages("find", names, "chats"), 2*count, chatIDs)
	w.holdOnce("contacts", c.pages("find", names, "contacts"), count, func(r result) []string { return fieldOfEach(r.Contacts, func(p person) string { return p.ID }) })
	w.holdOnce("shared groups", c.pages("get_contact", `{"selector": %s, "cursor": %s}`, "+"+numberedPhone(0)), count, func(r result) []string {
		return fieldOfEach(as[struct {
			Groups []chat `json:"shared_groups"`
		}](w, r.raw).Groups, func(c chat) string { return c.ID })
	})

	for i := range 25 {
		text := strings.Repeat("🎂", 200+i*i*10)
		w.contains("a preview", c.call("send_message", `{"selector": %s, "text": %s}`, "+"+numberedPhone(i), text).Preview, text)
	}
	w.holdOnce("actions", c.pages("jobs", `{"limit": 500, "cursor": %s}`), 25, func(r result) []string {
		return fieldOfEach(as[struct{ Actions []result }](w, r.raw).Actions, func(a result) string { return a.ActionID })
	})
}

func TestReadingsFitAHost(t *testing.T) {
	w, owner := awaitingFiles(t)
	var files []sandbox.Media
	for _, text := range []string{"ação é ", "🎂", `"\`, "<&>"} {
		files = append(files, documentFile("a.txt", "text/plain", "começo "+strings.Repeat(text, 6000)+"fim"))
	}
	readable := len(files)
	for i := readable; i < 50; i++ {
		files = append(files, voiceNote(i)) // each fails with a long hint
	}
	ids := owner.receiveFiles(files...)
	w.withoutPrograms()
	c := w.serve()
	var results []reading
	for tool, format, subject, cursor := "understand", `{"message_ids": %s, "cursor": %s}`, any(ids), ""; ; {
		page := c.page(tool, format, subject, cursor)
		if page.Status == "running" {
			tool, format, subject, cursor = "jobs", `{"op": "wait", "job_id": %s, "cursor": %s}`, page.JobID, ""
		} else if results, cursor = append(results, w.readings(page)...), page.NextCursor; cursor == "" {
			w.equal("the batch needs more than a page", len(w.readings(page)) < len(ids), true)
			break
		}
	}
	w.equal("results", fmt.Sprint(fieldOfEach(results, func(r reading) string { return r.MessageID })), fmt.Sprint(ids))
	for i, part := range results[:readable] {
		var text strings.Builder
		for text.WriteString(part.Text); part.NextOffset > 0; text.WriteString(part.Text) {
			part = w.readings(c.page("understand", `{"message_id": %s, "offset": %s}`, ids[i], part.NextOffset))[0]
		}
		w.equal(fmt.Sprint("the parts make text ", i), text.String() == string(files[i].Data), true)
	}
}
