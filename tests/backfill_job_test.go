package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

type backfillReport struct {
	Completed    int `json:"chats_completed"`
	StillLacking []struct {
		Reason string
		Count  int
		Latest []struct{ Name string }
	} `json:"still_lacking"`
}

// outcomeOfBackfill waits for a backfill, and gives its status, coverage, completed chats and those that still lack something.
func (c *client) outcomeOfBackfill(job result) string {
	c.w.Helper()
	job = c.awaitJob(job)
	report := as[backfillReport](c.w, job.raw)
	return fmt.Sprint(job.Status, " ", job.Coverage.verdict(), " ", report.Completed, " ", report.StillLacking)
}

func (c *client) backfilled(period string) string {
	c.w.Helper()
	return c.outcomeOfBackfill(c.call("jobs", `{"op": "backfill", "period": %s}`, period))
}

// runningBackfill starts a backfill that will not end soon, and returns its ID without waiting for the call.
func (c *client) runningBackfill(period string) (id string) {
	c.w.Helper()
	listed := func() []result { return as[struct{ Backfills []result }](c.w, c.call("jobs", `{}`).raw).Backfills }
	before := len(listed())
	go func() {
		_, _ = c.send(c.w.Context(), "jobs", request(`{"request": {"op": "backfill", "period": %s}}`, period)) // the test follows the job
	}()
	c.w.eventually("the backfill to be listed", func() bool { return len(listed()) > before })
	return listed()[0].JobID
}

func customerPhone(i int) string { return fmt.Sprint(5511900000600 + i) }

// customersOf is chats C0, C1 and so on, each of some days and less recently active than the one before.
func customersOf(count, days int) (lines []sandbox.Line) {
	for i := range count {
		lines = append(lines, sandbox.Line{Contact: &sandbox.Contact{Phone: customerPhone(i), Name: fmt.Sprint("C", i)}})
		for _, line := range daily(customerPhone(i), days) {
			line.Time = line.Time.Add(-time.Duration(i) * time.Minute)
			lines = append(lines, line)
		}
	}
	return lines
}

// shallowShop links an account of only lines, whose first sync brings ten days.
func shallowShop(t *testing.T, lines ...sandbox.Line) (*world, *client) {
	t.Helper()
	w := newWorld(t, sandbox.Options{HistoryDays: 10}, lines...)
	c := w.link()
	w.eventually("the first sync to count", func() bool {
		return c.call("find", `{"query": "dia", "period": "últimos 3 dias", "kind": "direct"}`).Coverage.causes() == "" && w.asked(listings) > 0
	})
	return w, c
}

func TestABackfillCompletesASearchAcrossChats(t *testing.T) {
	w, c := shallowShop(t, slices.Concat(cast(daily(bia, 200)...), daily(duda, 3), daily(caio, 1), []sandbox.Line{
		saidAt(choir, "segue o extrato", ago(40*24*time.Hour)), saidAt(choir, "ensaio", ago(48*time.Hour)),
		saidAt(sandbox.StatusChat, "bom dia", ago(time.Hour)),
	})...)
	const search = `{"query": "extrato", "period": "últimos 90 dias"}`
	before := c.call("find", search)
	w.equal("the search before", fmt.Sprint(before.Coverage.verdict(), texts(before.Messages)), "partial not_backfilled[]")
	w.contains("its hint", before.Hint, "op backfill and the same period")
	w.contains("a digest's hint", c.call("list_chats", `{"view": "digest", "period": "últimos 90 dias"}`).Hint, "op backfill")

	asked := w.phoneRequests()
	w.equal("the backfill", c.backfilled("últimos 90 dias"), "done complete period_covered 4 []")
	w.equal("requests: two pages of Bia, one each of Duda and the group, and three to prove that Caio wrote once", w.phoneRequests()-asked, 7)
	after := c.call("find", search)
	w.equal("the search after", fmt.Sprint(after.Coverage.verdict(), texts(after.Messages), after.Hint), "complete period_covered[segue o extrato]")

	asked = w.phoneRequests()
	w.equal("again", c.backfilled("últimos 90 dias"), "done complete period_covered 0 []")
	w.equal("its requests", w.phoneRequests()-asked, 0)
	w.equal("all time", c.backfilled(""), "done complete start_of_history 1 []")
	w.equal("a search of all time", c.call("find", `{"query": "extrato"}`).Coverage.Complete, true)
	w.equal("statuses that expired before linking", c.call("get_messages", `{"selector": "Status", "period": "últimos 90 dias"}`).Coverage.Complete, false)

	c.refuses("invalid_period", "jobs", `{"op": "backfill", "period": "31/02/2026"}`)
	w.contains("a period with no op", c.refuses("invalid_request", "jobs", `{"period": "ontem"}`).Message, "op backfill")
}

func TestABackfillIsPacedAndAsksOnlyForWhatMayBeRead(t *testing.T) {
	w, c := shallowShop(t, customersOf(10, 20)...)
	id := func(name string) string { return c.call("get_messages", `{"selector": %s}`, name).Chat.ID }
	var readable []string
	for i := range 9 {
		readable = append(readable, id(fmt.Sprint("C", i)))
	}
	hidden := id("C9")
	w.run("config", "set", "read_allow", strings.Join(readable, ","))
	c.refuses("forbidden", "jobs", `{"op": "backfill", "chat_id": %s}`, hidden)

	asked, began := w.phoneRequests(), time.Now()
	w.equal("one chat", c.outcomeOfBackfill(c.call("jobs", `{"op": "backfill", "chat_id": %s}`, readable[3])), "done complete start_of_history 1 []")
	job := c.call("jobs", `{"op": "backfill"}`)
	w.equal("the others", c.outcomeOfBackfill(job), "done complete start_of_history 8 []")
	w.equal("requests", w.phoneRequests()-asked, 9)
	if took := time.Since(began); took < 2*time.Second {
		t.Errorf("four requests beyond the burst took only %v", took)
	}
	w.run("config", "set", "read_allow", readable[0])
	w.equal("the report under a tighter rule", c.outcomeOfBackfill(c.call("jobs", `{"job_id": %s}`, job.JobID)), "done complete start_of_history 1 []")
}

func TestABackfillStopsEarlyAndGoesOnWithOtherChats(t *testing.T) {
	w, c := shallowShop(t, customersOf(7, 20)...)
	w.run("config", "set", "backfill_timeout", "100ms")
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	asked := w.phoneRequests()
	w.equal("a silent phone", c.backfilled(""), "done partial phone_no_response 0 [{phone_no_response 2 [{C0} {C1}]} {not_backfilled 5 [{C2} {C3} {C4} {C5} {C6}]}]")
	w.eventually("two anchors at two addresses of two chats", func() bool { return w.phoneRequests()-asked == 8 })

	w.run("config", "set", "backfill_timeout", "1m")
	w.fault(sandbox.Clear, 0)
	w.fault(sandbox.DenyHistory, sandbox.Always)
	w.equal("one that refuses", c.backfilled(""), "done partial phone_denied 0 [{not_backfilled 4 [{C0} {C1} {C5} {C6}]} {phone_denied 3 [{C2} {C3} {C4}]}]")

	w.fault(sandbox.Clear, 0)
	w.fault(sandbox.DenyHistory, 1)
	w.equal("one that refuses a chat", c.backfilled(""), "done partial phone_denied 6 [{phone_denied 1 [{C5}]}]")

	c = c.restartWithPace(oftenRefused("history"))
	w.fault(sandbox.PhoneRequestError, 1)
	asked = w.phoneRequests()
	for _, when := range []string{"a 429", "the pause after it"} {
		w.equal(when, c.backfilled(""), "done partial rate_limited 0 [{not_backfilled 1 [{C5}]}]")
	}
	w.equal("an export in the pause", c.exported(`{"selector": "C5"}`), "done partial not_backfilled 10")
	w.equal("requests in the pause", w.phoneRequests()-asked, 0)

	c = c.restartWithPace(request(`{"history": {"paused_until": %s}}`, time.Now().Add(2*time.Second)))
	w.equal("a short pause", c.backfilled(""), "done complete start_of_history 1 []")
}

func TestShortChatsDoNotKeepABackfillFromTheNext(t *testing.T) {
	lines := slices.Concat(customersOf(10, 3), cast(saidAt(bia, "segue o extrato", ago(40*24*time.Hour)), saidAt(bia, "oi", ago(5*24*time.Hour))))
	w, c := shallowShop(t, lines...)
	w.fault(sandbox.OmitEndMarker, sandbox.Always)
	w.equal("the backfill", c.awaitJob(c.call("jobs", `{"op": "backfill"}`)).Coverage.verdict(), "partial phone_no_response")
	w.equal("the chat after ten that gave nothing", c.said("Bia"), "segue o extrato|oi")
}

func TestBackfillsTakeMissedChatsInTurn(t *testing.T) {
	w, c := shallowShop(t, customersOf(4, 20)...)
	w.run("config", "set", "backfill_timeout", "100ms")
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	for _, missed := range []string{"[{C0} {C1}]", "[{C2} {C3}]", "[{C0} {C1}]", "[{C2} {C3}]"} {
		w.contains("the chats asked for", c.backfilled(""), "phone_no_response 2 "+missed)
	}
}

func TestABackfillCountsAnewUnderATighterRule(t *testing.T) {
	w, c := shallowShop(t, customersOf(3, 20)...)
	last := c.call("get_messages", `{"selector": "C2"}`).Chat.ID
	w.run("config", "set", "backfill_timeout", "5m")
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	asked := w.phoneRequests()
	job := c.runningBackfill("")
	w.eventually("its first request", func() bool { return w.phoneRequests() > asked })
	w.run("config", "set", "read_allow", last)
	// A request is made once more after a lost connection, so it takes two to end the wait for the phone.
	w.fault(sandbox.Disconnect, 1)
	w.eventually("the request again", func() bool { return w.phoneRequests() > asked+1 })
	w.fault(sandbox.Disconnect, 1)
	w.eventually("its progress", func() bool { return strings.Contains(c.call("jobs", `{}`).raw, `"messages":0,"chats_total":1}`) })
	w.equal("cancelled", c.outcomeOfBackfill(c.call("jobs", `{"op": "cancel", "job_id": %s}`, job)), "cancelled partial cancelled 0 [{not_backfilled 1 [{C2}]}]")
}

func TestABackfillIsOneJobThatOutlivesItsProcess(t *testing.T) {
	w, c := shallowShop(t, customersOf(3, 20)...)
	w.run("config", "set", "backfill_timeout", "5m")
	w.run("config", "set", "approval", "phrase")
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	asked := w.phoneRequests()
	first := c.runningBackfill("últimos 30 dias")
	w.eventually("its progress", func() bool {
		return w.phoneRequests() > asked && strings.Contains(c.call("jobs", `{"job_id": %s}`, first).raw, `"stage":"asking_phone","messages":0,"chats_total":3`)
	})
	longer := c.runningBackfill("últimos 60 dias")
	w.eventually("a longer period to wait its turn", func() bool {
		return strings.Contains(c.call("jobs", `{"job_id": %s}`, longer).raw, `"stage":"queued"`)
	})
	w.equal("an export meanwhile", c.exported(`{"selector": "C1", "period": "últimos 3 dias"}`)[:13], "done complete")
	w.equal("a send meanwhile", c.confirm(c.call("send_message", `{"selector": "C1", "text": "oi"}`)).Status, "sent")
	w.equal("cancelled", c.outcomeOfBackfill(c.call("jobs", `{"op": "cancel", "job_id": %s}`, longer))[:17], "cancelled partial")

	c.kill()
	w.fault(sandbox.Clear, 0)
	w.fault(sandbox.PhoneSilent, 1)
	asked = w.phoneRequests()
	c = w.serve()
	w.eventually("the job to be resumed", func() bool { return w.phoneRequests() > asked })
	w.fault(sandbox.Disconnect, 1)
	w.equal("after a kill and a lost connection", c.outcomeOfBackfill(c.call("jobs", `{"job_id": %s}`, first)), "done complete period_covered 3 []")
}

func TestABackfillSaysWhatItCannotFetch(t *testing.T) {
	const news, empty = "120363000000000061@newsletter", "120363000000000062@g.us"
	w := newWorld(t, sandbox.Options{HistoryDays: 10}, slices.Concat(cast(daily(bia, 100)...), []sandbox.Line{
		saidAt(choir, "segue o extrato", ago(20*24*time.Hour)), saidAt(choir, "ensaio", ago(48*time.Hour)),
		{Group: &sandbox.Group{ID: empty, Name: "Vazio"}}, {Channel: &sandbox.Channel{ID: news, Name: "Jornal"}},
	})...)
	unlinked := w.serve()
	unlinked.refuses("not_linked", "jobs", `{"op": "backfill"}`)
	unlinked.close()

	w.fault(sandbox.OmitGroup, sandbox.Always)
	c := w.link()
	w.deliver(sandbox.Message{Chat: news, Text: "manchete"})
	w.eventually("the groups and the channel", func() bool {
		return c.members("Coral") >= 4 && len(c.call("list_chats", `{"kind": "channel"}`).Chats) == 1 && len(c.call("find", `{"query": "manchete"}`).Messages) == 1
	})
	job := c.call("jobs", `{"op": "backfill", "period": "últimos 30 dias"}`)
	const left = "[{no_anchor 2 [{Coral} {Vazio}]} {not_fetchable 1 [{Jornal}]}]"
	w.equal("the backfill", c.outcomeOfBackfill(job), "done partial no_anchor 1 "+left)
	w.contains("its hint", c.awaitJob(job).Hint, "kind direct or group")
	w.equal("the group that the first sync left out", c.said("Coral"), "segue o extrato|ensaio")
	asked := w.phoneRequests()
	w.equal("again", c.backfilled("últimos 30 dias"), "done partial no_anchor 0 "+left)
	w.equal("its requests", w.phoneRequests()-asked, 0)

	c.close()
	c = w.serve("--offline")
	c.refuses("offline", "jobs", `{"op": "backfill"}`)

	imported := w.importFile(w.saveExport("Conversa do WhatsApp com Lúcia Prado.txt", []byte(exportedChat))).ChatID
	job = c.call("jobs", `{"op": "backfill", "chat_id": %s}`, imported)
	w.equal("a chat of files, which needs no phone", c.outcomeOfBackfill(job), "done partial import_only 0 [{import_only 1 [{Lúcia Prado}]}]")
	w.contains("its hint", c.awaitJob(job).Hint, "op import")
}

func TestABackfillStopsAtTheEdgeOfRetention(t *testing.T) {
	w, c := shallowShop(t, customersOf(1, 200)...)
	w.run("config", "set", "retention_days", "30", "--yes")
	asked := w.phoneRequests()
	job := c.call("jobs", `{"op": "backfill"}`)
	w.equal("the backfill", c.outcomeOfBackfill(job), "done partial retention 1 []")
	w.contains("its hint", c.awaitJob(job).Hint, "retention_days")
	w.equal("its requests", w.phoneRequests()-asked, 1)
}
