package tests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
)

// converse delivers messages a minute apart from start, and waits until they are stored.
func (c *client) converse(start time.Time, messages ...sandbox.Message) {
	c.w.Helper()
	for i, m := range messages {
		if m.Time.IsZero() {
			m.Time = start.Add(time.Duration(i) * time.Minute)
		}
		c.w.deliver(m)
	}
	c.settle()
}

// listed names the chats of a list, read one to a page.
func (c *client) listed(fields string) string {
	c.w.Helper()
	var names []string
	for cursor := ""; ; {
		page := c.call("list_chats", `{`+fields+`, "limit": 1, "cursor": %s}`, cursor)
		for _, chat := range page.Chats {
			names = append(names, chat.Name)
		}
		if cursor = page.NextCursor; cursor == "" {
			return strings.Join(names, ", ")
		}
	}
}

func TestWhoIsWaiting(t *testing.T) {
	const band, club, team = "120363000000000202@g.us", "120363000000000203@g.us", "120363000000000204@g.us"
	w, c := withCast(t, sandbox.Line{Group: &sandbox.Group{ID: band, Name: "Banda"}},
		sandbox.Line{Group: &sandbox.Group{ID: club, Name: "Clube"}}, sandbox.Line{Group: &sandbox.Group{ID: team, Name: "Time"}})
	me, start := []string{sandbox.OwnerPhone}, time.Now().Add(-time.Hour).Truncate(time.Second)
	c.converse(start,
		sandbox.Message{Chat: bia, Text: "E o bolo?", Time: start.AddDate(0, 0, -5)},
		sandbox.Message{Chat: choir, Sender: duda, Text: "@" + me[0] + " vem?", Mentions: me},
		sandbox.Message{Chat: choir, Sender: bia, Text: "Eu vou"},
		sandbox.Message{ID: "MINE", Chat: band, FromMe: true, Text: "Ensaio?"},
		sandbox.Message{Chat: band, Sender: caio, Text: "Que horas?", ReplyTo: "MINE"},
		sandbox.Message{Chat: bia, Text: "Oi??"},
		// None of these waits.
		sandbox.Message{Chat: club, Sender: caio, Text: "@" + bia + " vem?", Mentions: []string{bia}},
		sandbox.Message{Chat: team, Sender: caio, Text: "@" + me[0] + " joga?", Mentions: me},
		sandbox.Message{Chat: team, FromMe: true, Text: "Jogo"},
		sandbox.Message{Chat: caio, Text: "Pagou?"},
		sandbox.Message{ID: "PAID", Chat: caio, FromMe: true, Text: "Paguei"},
		sandbox.Message{Chat: caio, React: "PAID", Text: "👍"},
		sandbox.Message{Chat: caio, Raw: []byte(`{"protocolMessage": {"type": "EPHEMERAL_SETTING", "ephemeralExpiration": 86400}}`)},
		sandbox.Message{ID: "OOPS", Chat: duda, Text: "Engano"},
		sandbox.Message{Chat: duda, Revoke: "OOPS"},
		sandbox.Message{Chat: sandbox.StatusChat, Sender: duda, Text: "Bom dia"},
	)
	w.equal("waiting", c.listed(`"view": "awaiting_reply"`), "Bia, Banda, Coral")
	w.equal("in groups", c.listed(`"view": "awaiting_reply", "kind": "group"`), "Banda, Coral")
	type waiting struct {
		LastMessage message `json:"last_message"`
		Waiting     struct {
			Since    time.Time
			Messages int
		}
	}
	answer := c.call("list_chats", `{"view": "awaiting_reply", "order": "oldest"}`)
	chats := as[struct{ Chats []waiting }](w, answer.raw).Chats
	w.equal("coverage of a wait that began before any evidence", answer.Coverage.verdict(), "partial not_backfilled")
	w.equal("the longest wait", fmt.Sprint(start.Sub(chats[0].Waiting.Since), chats[0].Waiting.Messages, " ", chats[0].LastMessage.Text), "120h0m0s 2 Oi??")
	w.equal("what a group waits for", chats[1].LastMessage.Text, "@"+sandbox.OwnerName+" vem?")

	c.converse(time.Now(), sandbox.Message{Chat: bia, FromMe: true, Text: "Sai amanhã"})
	w.equal("after an answer from the phone", c.listed(`"view": "awaiting_reply"`), "Banda, Coral")
}

func TestUnreadFollowsThePhone(t *testing.T) {
	earlier := time.Now().Add(-time.Hour)
	w, c := withCast(t,
		sandbox.Line{Message: sandbox.Message{Chat: caio, Text: "lida", Time: earlier}},
		sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "um", Time: earlier, Unread: true}},
		sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "dois", Time: earlier, Unread: true}})
	unread := func() (counts string) {
		for _, chat := range c.call("list_chats", `{"view": "unread"}`).Chats {
			counts += fmt.Sprint(chat.Name, " ", chat.Unread, ";")
		}
		return counts
	}
	w.equal("from history", unread(), "Bia 2;")
	c.converse(time.Now(), sandbox.Message{Chat: bia, Text: "três"}, sandbox.Message{Chat: choir, Sender: duda, Text: "oi"})
	c.said("Bia")
	w.equal("after more came, and were read here", unread(), "Coral 1;Bia 3;")
	w.ok(w.server.ReadOnPhone(bia))
	c.converse(time.Now().Add(2*time.Minute), sandbox.Message{Chat: choir, FromMe: true, Text: "olá"})
	w.equal("after reading one on the phone and answering the other", unread(), "")
	w.equal("read receipts", len(w.server.Status().ReadReceipts), 0)
}

func TestDigestStatisticsThreadsAndGroupsInCommon(t *testing.T) {
	const band = "120363000000000202@g.us"
	monday := time.Date(2025, 3, 10, 22, 0, 0, 0, zone) // a Tuesday in UTC
	line := func(after time.Duration, m sandbox.Message) sandbox.Line {
		m.Time = monday.Add(after)
		return sandbox.Line{Message: m}
	}
	w, c := withCast(t,
		sandbox.Line{Group: &sandbox.Group{ID: band, Name: "Banda", Members: []string{bia}}},
		line(-72*time.Hour, sandbox.Message{Chat: choir, Sender: caio, Text: "antiga"}),
		line(-72*time.Hour, sandbox.Message{Chat: bia, Text: "antiga"}),
		line(-96*time.Hour, sandbox.Message{Chat: band, FromMe: true, Text: "antiga"}),
		line(0, sandbox.Message{ID: "A", Chat: choir, Sender: bia, Text: "pergunta"}),
		line(time.Minute, sandbox.Message{Chat: choir, Sender: bia, Media: attached(sandbox.Image, "")}),
		line(10*time.Minute, sandbox.Message{ID: "B", Chat: choir, FromMe: true, Text: "resposta", ReplyTo: "A"}),
		line(11*time.Hour, sandbox.Message{ID: "C", Chat: choir, Sender: duda, Text: "réplica", ReplyTo: "B"}),
		line(11*time.Hour+time.Minute, sandbox.Message{Chat: choir, Sender: bia, Text: "tréplica", ReplyTo: "C"}),
		line(12*time.Hour, sandbox.Message{Chat: bia, Text: "à parte"}),
		line(12*time.Hour, sandbox.Message{Chat: sandbox.StatusChat, Sender: bia, Text: "status"}),
		line(96*time.Hour, sandbox.Message{Chat: choir, Sender: caio, Text: "futura"}))
	const days = `"period": "2025-03-10..2025-03-11"`

	w.equal("the digest's chats", c.listed(`"view": "digest", `+days), "Bia, Coral")
	digest := c.call("list_chats", `{"view": "digest", `+days+`}`)
	w.equal("its coverage, which statuses do not spoil", digest.Coverage.verdict(), "complete period_covered")
	w.equal("its last message", digest.Chats[1].LastMessage.Text, "tréplica")
	w.contains("the digest", personIDs.ReplaceAllString(digest.raw, ""), `"activity":{"messages":5,"from_me":1,"to_me":1,"top_senders":[{"name":"Bia","messages":3}`)

	stats := personIDs.ReplaceAllString(c.call("get_chat_info", `{"selector": "Coral", "stats": true, `+days+`}`).raw, "")
	for _, part := range []string{
		`"stats":{"messages":5,"from_me":1,"senders":3,"ranking":[{"name":"Bia","messages":3}`,
		`"types":[{"type":"text","messages":4},{"type":"image","messages":1}]`,
		`"by_hour":[0,0,0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,3,0],"by_weekday_from_monday":[3,2,0,0,0,0,0]`,
		`"my_response":{"responses":1,"median_seconds":600,`, `"their_response":{"responses":1,"median_seconds":39000,`,
	} {
		w.contains("the statistics", stats, part)
	}

	around := c.call("get_message", `{"message_id": %s, "context": 2}`, c.call("find", `{"query": "replica"}`).Messages[0].ID)
	thread := as[struct {
		Message struct {
			Chain   []message `json:"reply_chain"`
			Replies []message
		}
	}](w, around.raw).Message
	w.equal("the thread", fmt.Sprint(texts(thread.Chain), texts(thread.Replies)), "[resposta pergunta] [tréplica]")
	w.equal("its context", fmt.Sprintf("%q %q", texts(around.Before), texts(around.After)), `["" "resposta"] ["tréplica" "futura"]`)

	shared := func(name string) (names string) {
		c.settle()
		for _, group := range as[struct {
			Groups []chat `json:"shared_groups"`
		}](w, c.call("get_contact", `{"selector": %s}`, name).raw).Groups {
			names += group.Name + ";"
		}
		return names
	}
	w.equal("groups in common", shared("Bia")+" "+shared("Duda"), "Coral;Banda; Coral;")
	w.ok(w.server.ChangeGroup(sandbox.GroupChange{Group: band, Kind: sandbox.LeaveGroup}))
	w.equal("after the owner has left one", shared("Bia"), "Coral;")
}

func TestChannelsAndStatuses(t *testing.T) {
	const news, quiet = "120363000000000301@newsletter", "120363000000000302@newsletter"
	earlier := time.Now().Add(-time.Hour)
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: sandbox.StatusChat, Sender: bia, Text: "Na praia", Time: earlier}},
		sandbox.Line{Channel: &sandbox.Channel{ID: news, Name: "Jornal"}}, sandbox.Line{Channel: &sandbox.Channel{ID: quiet, Name: "Defesa Civil"}})
	c.converse(earlier.Add(time.Minute),
		sandbox.Message{Chat: sandbox.StatusChat, Sender: duda, Text: "Bolo", Media: attached(sandbox.Image, "")},
		sandbox.Message{ID: "POST", Chat: news, Text: "Chuva hoje"},
		sandbox.Message{Chat: news, Edit: "POST", Text: "Chuva amanhã"})

	w.eventually("the name of the channel that posted", func() bool { return c.try("get_messages", `{"selector": "Jornal"}`).Error == nil })
	w.equal("its posts", fmt.Sprint(c.briefs("Jornal")), `["text" "~Jornal" "Chuva amanhã" edited=true]`)
	w.equal("channels", c.listed(`"kind": "channel"`), "Jornal, Defesa Civil")
	w.equal("statuses", c.listed(`"kind": "status"`), "Status")
	w.equal("updates", fmt.Sprint(c.briefs("Status")), `["text" "Bia" "Na praia" "image" "Duda" "Bolo" media={"mime":"x/y","bytes":5}]`)
	w.equal("unread chats", c.listed(`"view": "unread"`), "")
	w.equal("direct chats", c.listed(`"kind": "direct"`), "")
}

func TestSearch(t *testing.T) {
	w, c := withCast(t)
	const (
		rent   = "O aluguel de março venceu"
		late   = "Venceu o ALUGUEL, de novo 😡"
		price  = `R$ 1.250,00 (50% off) NOT "barato" c++ a@b.co`
		link   = "Veja https://example.com/ata?id=7"
		thumbs = "👍🏽"
	)
	c.converse(time.Now().Add(-time.Hour),
		sandbox.Message{Chat: bia, Text: rent, Time: time.Date(2025, 3, 31, 23, 30, 0, 0, zone)},
		sandbox.Message{Chat: choir, Sender: caio, Text: late},
		sandbox.Message{Chat: bia, FromMe: true, Text: price},
		sandbox.Message{Chat: choir, Sender: bia, Text: link},
		sandbox.Message{Chat: duda, Text: "recibo", Media: attached(sandbox.Document, "Aluguel_2025.pdf")},
		sandbox.Message{Chat: duda, Text: thumbs},
		sandbox.Message{Chat: duda, Text: "???"})
	search := func(request string) string {
		return strings.Join(texts(c.readAll("find", `{`+strings.ReplaceAll(request, "%", "%%")+`, "limit": 1, "cursor": %s}`)), "|")
	}
	for question, want := range map[string][]string{
		`"query": "aluguel"`:                          {"recibo", late, rent},
		`"query": "venceu aluguel"`:                   {late, rent},
		`"query": "\"venceu o aluguel\""`:             {late},
		`"query": "“aluguel de marco”"`:               {rent},
		`"query": "alug"`:                             {},
		`"query": "alug* venc*"`:                      {late, rent},
		`"query": "😡"`:                                {late},
		`"query": "👍"`:                                {thumbs},
		`"query": "aluguel", "sender": "Caio"`:        {late},
		`"query": "aluguel", "types": ["document"]`:   {"recibo"},
		`"query": "aluguel", "period": "2025-03-31"`:  {rent},
		`"query": "aluguel", "period": "2025-04-01"`:  {},
		`"query": "aluguel", "selector": "Coral"`:     {late},
		`"sender": "me"`:                              {price},
		`"sender": "(11) 90000-0011"`:                 {link, rent},
		`"scope": "files"`:                            {"recibo", link},
		`"scope": "links"`:                            {link},
		`"scope": "files", "selector": "Duda"`:        {"recibo"},
		`"query": "aluguel OR barato"`:                {"recibo", price, late, rent},
		`"query": "example.com/ata?id=7"`:             {link},
		`"query": "???"`:                              {"???"},
		`"query": "%"`:                                {price},
		`"query": "'; DROP TABLE messages; -- ^ {x}"`: {},
	} {
		w.equal(question, search(question), strings.Join(want, "|"))
	}
	w.contains("the hint of an empty search", c.call("find", `{"query": "alug"}`).Hint, "star")
	for _, query := range []string{"1.250,00", "R$", "(50%", "NOT", `"barato`, "c++", "a@b.co", `"-off"`, "off:", price} {
		w.equal(query, search(request(`"query": %s`, query)), price)
	}
	for _, mark := range "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\x00" {
		c.call("find", `{"query": %s}`, string(mark))
		w.equal(fmt.Sprintf("a word within %q", mark), search(request(`"query": %s`, fmt.Sprintf("%cbarato%c", mark, mark))), price)
	}
}

func TestPromptsNameToolsThatExist(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	c := w.serve()
	list, err := c.session.ListPrompts(t.Context(), nil)
	w.ok(err)
	var names []string
	for _, prompt := range list.Prompts {
		names = append(names, prompt.Name)
		got, err := c.session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: prompt.Name, Arguments: map[string]string{"group": `Coral "A"`, "period": "ontem"}})
		w.ok(err)
		text := got.Messages[0].Content.(*mcp.TextContent).Text
		w.contains(prompt.Name, text, `period "ontem"`)
		w.contains(prompt.Name, text, "whatsapp_get_messages")
		for _, tool := range regexp.MustCompile(`whatsapp_\w+`).FindAllString(text, -1) {
			w.equal(prompt.Name+" names a tool, "+tool, c.tools[tool] != nil, true)
		}
	}
	w.equal("prompts", fmt.Sprint(names), "[daily-review group-summary pending-to-tasks]")
	if _, err := c.session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "group-summary"}); err == nil {
		t.Error("group-summary needs no group")
	}
}
