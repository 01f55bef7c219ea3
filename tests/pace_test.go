package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

const listings, groupQueries = "iq w:g2/participating", "iq w:g2/query"

func (w *world) asked(counter string) int { return w.server.Status().Counters[counter] }

// restartWithPace replaces a server, and what it remembers of its queries.
func (c *client) restartWithPace(pace string) *client {
	c.w.Helper()
	c.close()
	c.w.ok(os.WriteFile(c.w.inProfile("pace.json"), []byte(pace), 0o600))
	return c.w.serve()
}

// oftenRefused makes the next pause an hour long, so that no test outlasts it.
func oftenRefused(queries string) string {
	return request(`{%s: {"refusals": 12}, "group_listings": {"answered": %s}}`, queries, time.Now())
}

func (c *client) members(group string) int {
	c.w.Helper()
	return len(c.try("get_chat_info", `{"selector": %s}`, group).Participants)
}

func TestGroupsAreNotListedAtEveryConnection(t *testing.T) {
	w, c := shop(t)
	w.eventually("the roster", func() bool { return c.members("Loja") == 3 })
	listed := w.asked(listings)
	for range 3 {
		logins := w.asked("logins")
		w.fault(sandbox.Disconnect, 1)
		w.eventually("a login", func() bool { return w.asked("logins") > logins })
		w.deliver(sandbox.Message{Chat: shopGroup, Sender: brunoPhone, Text: "voltei"})
		c.settle()
	}
	c.close()
	c = w.serve()
	// The groups are described in turn, so by the time that this one has a name any listing has been made.
	w.ok(w.server.Seed(sandbox.Line{Group: &sandbox.Group{ID: "120363000000000073@g.us", Name: "Feira"}}))
	w.deliver(sandbox.Message{Chat: "120363000000000073@g.us", Sender: brunoPhone, Text: "cheguei"})
	w.eventually("the new group", func() bool { return c.members("Feira") == 2 })
	w.equal("listings, and queries for one group", fmt.Sprint(w.asked(listings), w.asked(groupQueries)), fmt.Sprint(listed, 1))

	w.ok(w.server.Seed(sandbox.Line{Group: &sandbox.Group{ID: shopGroup, Members: []string{strangerPhone}}}))
	c = c.restartWithPace(request(`{"group_listings": {"answered": %s}}`, ago(25*time.Hour)))
	w.eventually("a day later, the member of whom no notice came", func() bool { return c.members("Loja") == 4 })
}

func TestAFailedListingIsTriedAgain(t *testing.T) {
	for _, code := range []int{429, 500} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, sandbox.Line{Group: &sandbox.Group{ID: shopGroup, Name: "Loja", Members: []string{brunoPhone}}})
			w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.GroupListError, Code: code}))
			c := w.link()
			w.eventually("the roster", func() bool { return c.members("Loja") == 2 })
			w.equal("listings, and queries for one group", fmt.Sprint(w.asked(listings), w.asked(groupQueries)), "2 0")
		})
	}
}

func TestNewGroupsAreDescribedOneByOne(t *testing.T) {
	w, c := shop(t)
	w.eventually("the listing", func() bool { return c.members("Loja") == 3 })
	w.fault(sandbox.GroupQueryError, 1)
	const groups = 4
	began := time.Now()
	for i := range groups {
		id := fmt.Sprintf("12036300000000010%d@g.us", i)
		w.ok(w.server.Seed(sandbox.Line{Group: &sandbox.Group{ID: id, Name: fmt.Sprint("Turma ", i)}}))
		w.deliver(sandbox.Message{Chat: id, Sender: brunoPhone, Text: "bom dia"})
	}
	for i := range groups {
		w.eventually("each group", func() bool { return c.members(fmt.Sprint("Turma ", i)) == 2 })
	}
	w.equal("queries, with the refused one", w.asked(groupQueries), groups+1)
	// A pause of 10 s, then two at once and two at intervals of 2 s. A slow machine only adds to that.
	w.equal("they took their time", time.Since(began) >= 13*time.Second, true)
}

func TestARefusedGroupQueryLeavesASendPending(t *testing.T) {
	w, c := shop(t)
	w.eventually("the listing", func() bool { return c.members("Loja") == 3 })
	c = c.restartWithPace(oftenRefused("group_queries"))
	w.fault(sandbox.GroupQueryError, 1)
	action := c.prepare("Loja", "Fechamos às 18h")
	c.refusesToConfirm("rate_limited", action)
	c.close()
	c = w.serve()
	c.refusesToConfirm("rate_limited", action)
	w.equal("queries and frames", fmt.Sprint(w.asked(groupQueries), w.frames()), "1 0")

	c = c.restartWithPace(oftenRefused("group_queries"))
	w.equal("after the pause", fmt.Sprint(c.confirm(action).Status, " ", w.asked(groupQueries)), "sent 2")

	// Members that are known are asked for again, but a refusal of that holds nothing back.
	action = c.prepare("Loja", "Até amanhã")
	asked := w.asked(groupQueries)
	w.fault(sandbox.GroupQueryError, 1)
	w.equal("with the members known", c.confirm(action).Status+c.confirm(c.prepare("Loja", "Até logo")).Status, "sentsent")
	w.equal("queries, of which the first was refused", w.asked(groupQueries), asked+1)
}

func TestLookupsBackOffInEveryProcess(t *testing.T) {
	const unknown = `{"selector": "+5511900000099", "text": "oi"}`
	w, c := sender(t)
	c = c.restartWithPace(oftenRefused("lookups"))
	before := w.asked("lookups")
	w.fault(sandbox.LookupError, 1)
	w.contains("the hint", c.refuses("rate_limited", "send_message", unknown).Hint, "3600 s")
	other := w.serve()
	other.refuses("rate_limited", "send_message", unknown)
	c.close()
	other.refuses("rate_limited", "send_message", unknown)
	w.contains("a known contact, from the archive", other.call("get_contact", `{"selector": "Ana Lima"}`).Hint, "limits how often")
	w.equal("look-ups", w.asked("lookups")-before, 1)
	w.equal("a known chat needs none", other.confirm(other.prepare("Ana Lima", "oi")).Status, "sent")

	other.restartWithPace("damaged").refuses("not_found", "send_message", unknown)
}

func TestATimelockShowsUntilItEnds(t *testing.T) {
	w, c := shop(t)
	shown := func(c *client) string {
		status := c.call("status", `{}`)
		lock := as[struct {
			Lock *struct{ Until string } `json:"reachout_timelock"`
		}](w, status.raw).Lock
		warned := strings.Contains(fmt.Sprint(c.prepare("Carla", "oi").Warnings), "has limited this account")
		return fmt.Sprint(lock, strings.Contains(status.Hint, "has limited this account"), warned)
	}
	announce := func(active bool, until time.Time, want string) {
		w.server.AnnounceTimelock(active, until)
		w.eventually("the status to change", func() bool {
			return strings.Contains(c.call("status", `{}`).raw, "reachout_timelock") == (want != "<nil> false false")
		})
		w.equal("shown", shown(c), want)
	}
	const none = "<nil> false false"
	w.equal("at first", shown(c), none)
	until := time.Now().Add(6 * time.Hour).In(zone)
	locked := "&{" + until.Format(time.RFC3339) + "} true true"
	announce(true, until, locked)
	w.contains("the warning", fmt.Sprint(c.prepare("Carla", "oi").Warnings), until.Format("until 2006-01-02 15:04"))
	w.equal("in a group", strings.Contains(fmt.Sprint(c.prepare("Loja", "oi").Warnings), "limited"), false)
	w.equal("in another process", shown(w.serve("--offline")), locked)
	c.close()
	c = w.serve()
	w.equal("after a restart", shown(c), locked)
	announce(false, time.Time{}, none)
	announce(true, time.Time{}, "&{} true true")
	announce(true, ago(time.Second), none)
}

func TestATimelockFromBeforeTheLinkIsFetched(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Text: "Oi"}})
	until := time.Now().Add(6 * time.Hour).In(zone)
	w.server.SetTimelock(true, until)
	c := w.link()
	status := func() string { return c.call("status", `{}`).raw }
	w.eventually("the timelock", func() bool { return strings.Contains(status(), until.Format(time.RFC3339)) })
	w.server.AnnounceTimelock(false, time.Time{})
	w.eventually("its end", func() bool { return !strings.Contains(status(), "reachout_timelock") })
}

func TestNoListOfChatsIsCompleteBeforeTheGroupsAreListed(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast(daily(bia, 3)...)...)
	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.GroupListError, Code: 429, Count: sandbox.Always}))
	c := w.link()
	w.equal("the list of groups", c.call("list_chats", `{"kind": "group"}`).Coverage.Complete, false)
	w.contains("the hint", c.call("status", `{}`).Hint, "list of groups")
}
