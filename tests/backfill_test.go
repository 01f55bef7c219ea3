package tests

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// daily is a chat of one message a day, numbered by age, of which the first sync brings ten days.
func daily(phone string, days int) (lines []sandbox.Line) {
	for age := days; age > 0; age-- {
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: phone, Text: fmt.Sprint("dia ", age), Time: time.Now().AddDate(0, 0, -age)}})
	}
	return lines
}

// shallow links an account whose first sync leaves most of lines on the phone.
func shallow(t *testing.T, pageSize int, lines ...sandbox.Line) (*world, *client) {
	t.Helper()
	w := newWorld(t, sandbox.Options{HistoryDays: 10, PageSize: pageSize}, cast(lines...)...)
	return w, w.link()
}

// exported is an export's status, coverage and number of messages.
func (c *client) exported(format string, args ...any) string {
	c.w.Helper()
	export := c.call("get_chat", format, args...)
	for export.Status == "running" {
		export = c.call("jobs", `{"op": "wait", "job_id": %s}`, export.JobID)
	}
	return fmt.Sprint(export.Status, " ", export.Coverage.verdict(), " ", export.MessageCount)
}

func (w *world) phoneRequests() int { return w.server.Status().Counters["phone requests"] }

func TestBackfillGoesAsFarAsAskedAndNoFurther(t *testing.T) {
	w, c := shallow(t, 0, daily(bia, 230)...)
	asked := w.phoneRequests()
	pages := func() int { return w.phoneRequests() - asked }

	w.equal("a read", c.call("get_messages", `{"selector": "Bia"}`).Coverage.verdict(), "partial not_backfilled")
	w.equal("without backfill", c.exported(`{"selector": "Bia", "backfill": false}`), "done partial not_backfilled 11")
	w.equal("within the first sync", c.call("get_chat", `{"selector": "Bia", "period": "últimos 5 dias"}`).Coverage.verdict(), "complete period_covered")
	w.equal("pages so far", pages(), 0)
	w.equal("a period", c.call("get_chat", `{"selector": "Bia", "period": "últimos 40 dias"}`).Coverage.verdict(), "complete period_covered")
	w.equal("pages for the period", pages(), 1)
	w.equal("a limit", c.exported(`{"selector": "Bia", "max_messages": 100}`), "done partial limit_reached 100")
	w.equal("pages for the limit", pages(), 2)
	w.equal("everything", c.exported(`{"selector": "Bia"}`), "done complete start_of_history 230")
	w.equal("again", c.exported(`{"selector": "Bia"}`), "done complete start_of_history 230")
	w.equal("pages in all", pages(), 5)
	w.equal("a read afterwards", c.call("get_messages", `{"selector": "Bia"}`).Coverage.verdict(), "complete start_of_history")
}

func TestShortPagesAndCrowdedSecondsAreNotTheStart(t *testing.T) {
	lines, crowded := daily(bia, 30), time.Now().AddDate(0, 0, -40)
	var want []string
	for i := range 20 {
		want = append(want, fmt.Sprint("junto ", i))
		lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: choir, Sender: duda, Text: want[i], Time: crowded}})
	}
	w, c := shallow(t, 7, lines...)
	w.equal("a direct chat", c.exported(`{"selector": "Bia"}`), "done complete start_of_history 30")
	w.equal("one second of a group", c.exported(`{"selector": "Coral"}`), "done complete start_of_history 20")
	w.equal("its order", c.said("Coral"), strings.Join(want, "|"))
}

func TestWhatThePhoneDoesDecidesTheStopReason(t *testing.T) {
	cases := []struct {
		fault sandbox.FaultKind
		want  string
	}{
		{sandbox.HistoryOnlyByLID, "done complete start_of_history 30"},
		{sandbox.HistoryOnlyByNumber, "done complete start_of_history 30"},
		{sandbox.IgnoreWebAnchor, "done complete start_of_history 30"},
		{sandbox.OmitEndMarker, "done partial phone_no_response 30"},
		{sandbox.DenyHistory, "done partial phone_denied 11"},
		{sandbox.DenyAccess, "done partial phone_denied 11"},
		{sandbox.NoHistory, "done partial phone_denied 11"},
		{sandbox.PhoneSilent, "done partial phone_no_response 11"},
	}
	number := func(i int) string { return fmt.Sprint(5511900000030 + i) }
	var lines []sandbox.Line
	for i := range cases {
		chat := daily(number(i), 30)
		for j := range chat[:22] { // the oldest in the archive were sent by a linked device
			chat[j].ID, chat[j].FromMe = fmt.Sprint("3EB0", i, "A", j), true
		}
		lines = append(lines, chat...)
	}
	// These cases wait for a timeout. One of them must also be answered within it, on a busy machine.
	timeouts := map[sandbox.FaultKind]string{sandbox.PhoneSilent: "500ms", sandbox.HistoryOnlyByNumber: "4s"}
	w, c := shallow(t, 0, lines...)
	for i, test := range cases {
		w.run("config", "set", "backfill_timeout", cmp.Or(timeouts[test.fault], "30s"))
		w.fault(sandbox.Clear, 0)
		w.fault(test.fault, sandbox.Always)
		asked := w.phoneRequests()
		w.equal(string(test.fault), c.exported(`{"selector": %s}`, "+"+number(i)), test.want)
		if test.fault == sandbox.PhoneSilent {
			w.eventually("two anchors at two addresses", func() bool { return w.phoneRequests()-asked == 4 })
		}
	}
}

func TestBoundsOfTheRequestStopABackfill(t *testing.T) {
	w, c := shallow(t, 0, daily(bia, 30)...)
	w.run("config", "set", "backfill_timeout", "5m")
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.equal("out of time", c.exported(`{"selector": "Bia", "max_seconds": 1}`), "done partial time_budget 11")

	answer := make(chan error, 1)
	go func() {
		_, err := c.send(t.Context(), "get_chat", `{"request": {"selector": "Bia"}}`)
		answer <- err
	}()
	var running result
	w.eventually("the export to report its progress", func() bool {
		running = as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs[0]
		return running.Status == "running" && strings.Contains(c.call("jobs", `{"job_id": %s}`, running.JobID).raw, `"stage":"asking_phone","messages":11`)
	})
	cancelled := c.call("jobs", `{"op": "cancel", "job_id": %s}`, running.JobID)
	w.equal("cancelled", fmt.Sprint(cancelled.Status, " ", cancelled.Coverage.verdict(), " ", cancelled.MessageCount), "cancelled partial cancelled 11")
	w.ok(<-answer)
}

func TestBackfillNeedsAnAnchorAndAConnection(t *testing.T) {
	w, c := shallow(t, 0, daily(bia, 30)...)
	w.equal("a chat with no message", c.exported(`{"selector": "Duda"}`), "done partial no_anchor 0")
	c.close()
	w.equal("offline", w.serve("--offline").exported(`{"selector": "Bia"}`), "done partial offline 11")
}

func TestMissingPiecesOfHistoryAreNeverComplete(t *testing.T) {
	t.Parallel()
	for cause, code := range map[string]int{"syncing": 400, "history_lost": 404} {
		t.Run(cause, func(t *testing.T) {
			// The first piece, with each chat's last message, needs no download.
			w := newWorld(t, sandbox.Options{InlineBootstrap: true}, cast(daily(bia, 30)...)...)
			w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.DownloadError, Code: code, Count: sandbox.Always}))
			w.pair()
			c := w.serve()
			const week = `{"selector": "Bia", "period": "últimos 7 dias"}`
			w.eventually("a gap of "+cause, func() bool {
				page := c.try("get_messages", week)
				return len(page.Messages) > 0 && page.Coverage.causes() == cause
			})
			for _, question := range [][2]string{
				{"get_messages", week}, {"get_chat_info", week}, {"find", `{"query": "dia", "period": "últimos 7 dias"}`},
				{"list_chats", `{}`}, {"list_chats", `{"view": "awaiting_reply"}`}, {"list_chats", `{"view": "digest", "period": "hoje"}`},
			} {
				// A lost piece is asked for again, and is syncing until its new upload has failed too.
				w.eventually(fmt.Sprint(question, " to name ", cause), func() bool {
					got := c.call(question[0], question[1]).Coverage
					w.equal(fmt.Sprint(question), got.verdict(), "partial not_backfilled")
					return got.causes() == cause
				})
			}
			w.equal("the doctor", w.diagnosis("history").Status, "warn")
			w.equal("an export that cannot wait for the rest", w.serve("--offline").exported(`{"selector": "Bia", "max_seconds": 10}`), "done partial offline 1")

			w.fault(sandbox.Clear, 0)
			w.equal("an export", c.exported(`{"selector": "Bia"}`), "done complete start_of_history 30")
		})
	}
}

func TestAnswersAcrossChatsNameThoseThatLackHistory(t *testing.T) {
	w, c := shallow(t, 0, slices.Concat(daily(bia, 30), daily(duda, 2), []sandbox.Line{saidAt(choir, "ensaio", time.Now().AddDate(0, 0, -9))})...)
	w.eventually("the group", func() bool { return len(c.try("get_chat_info", `{"selector": "Coral"}`).Participants) >= 4 })
	search := func() string {
		answer := c.call("find", `{"query": "dia", "period": "últimos 7 dias"}`)
		lacking := as[struct {
			Coverage struct {
				Lacking struct {
					Count, Of int
					Latest    []struct{ Name string }
				} `json:"chats_lacking"`
			}
		}](w, answer.raw).Coverage.Lacking
		return fmt.Sprint(answer.Coverage.verdict(), " ", lacking)
	}
	w.equal("with a chat that starts within the period", search(), "partial not_backfilled {1 3 [{Duda}]}")
	w.equal("its export", c.exported(`{"selector": "Duda"}`), "done complete start_of_history 2")
	w.equal("afterwards", search(), "complete period_covered {0 0 []}")
}
