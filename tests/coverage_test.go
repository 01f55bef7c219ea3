package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

func saidAt(chat, text string, at time.Time) sandbox.Line {
	return sandbox.Line{Message: sandbox.Message{Chat: chat, Sender: duda, Text: text, Time: at}}
}

// lacking is an answer's verdict, with the chats that it names as lacking history.
func (w *world) lacking(answer result) string {
	lacking := as[struct {
		Coverage struct {
			Lacking struct{ Latest []struct{ Name string } } `json:"chats_lacking"`
		}
	}](w, answer.raw).Coverage.Lacking
	return fmt.Sprint(answer.Coverage.verdict(), " ", lacking.Latest)
}

// chatsIn lists a view of the chats by name, each with its count of unread messages.
func (c *client) chatsIn(view string) string {
	var names []string
	for _, chat := range c.call("list_chats", `{"view": %s}`, view).Chats {
		names = append(names, fmt.Sprint(chat.Name, " ", chat.Unread))
	}
	return strings.Join(names, "|")
}

func TestHistoryDatedInTheFutureVouchesForNothing(t *testing.T) {
	now := time.Now()
	w := newWorld(t, sandbox.Options{AllHistory: true}, cast(append(daily(bia, 3),
		saidAt(bia, "data errada", now.AddDate(0, 0, 30)), saidAt(bia, "outra data errada", now.AddDate(35, 0, 0)))...)...)
	c := w.link()
	w.equal("the order", c.said("Bia"), "dia 3|dia 2|dia 1|data errada|outra data errada")
	c.close()

	w.deliver(sandbox.Message{Chat: bia, Text: "tem bolo?"})
	today := w.serve("--offline").call("get_messages", `{"selector": "Bia", "period": "últimos 2 dias"}`)
	w.equal("with a message waiting at WhatsApp", today.Coverage.verdict(), "partial offline")

	c = w.serve()
	c.settle()
	w.equal("the newest", c.call("get_messages", `{"selector": "Bia", "limit": 1}`).Messages[0].Text, "tem bolo?")
	w.equal("unread", c.chatsIn("unread"), "Bia 1")
	w.deliver(sandbox.Message{Chat: bia, FromMe: true, Text: "tem"})
	c.settle()
	w.equal("awaiting a reply after the answer", c.chatsIn("awaiting_reply"), "")
}

func TestAnEmptyAnswerIsNotTheStartOfAChat(t *testing.T) {
	old := time.Now().AddDate(-1, 0, 0)
	w, c := shallow(t, 0, append(daily(bia, 30),
		saidAt(duda, "antiga", old), saidAt(duda, "última", old.Add(time.Hour)), saidAt(caio, "única", old))...)

	w.fault(sandbox.EmptyEnd, sandbox.Always)
	asked := w.phoneRequests()
	w.equal("while every answer is empty", c.exported(`{"selector": "Bia"}`), "done partial phone_no_response 11")
	w.equal("two anchors at two addresses", w.phoneRequests()-asked, 4)
	w.equal("a read", c.call("get_messages", `{"selector": "Bia"}`).Coverage.verdict(), "partial not_backfilled")
	w.equal("a chat with one known message", c.exported(`{"selector": "Duda"}`), "done partial phone_no_response 1")

	w.fault(sandbox.Clear, 0)
	w.fault(sandbox.EmptyEnd, 1)
	w.equal("a later export, with one empty answer", c.exported(`{"selector": "Bia"}`), "done complete start_of_history 30")
	w.equal("the chat with one known message", c.exported(`{"selector": "Duda"}`), "done complete start_of_history 2")
	w.equal("a chat that has only one", c.exported(`{"selector": "Caio"}`), "done complete start_of_history 1")
}

func TestTheStartOfAChatIsDoubtedOnceAnOlderMessageComes(t *testing.T) {
	w, c := shallow(t, 0, daily(bia, 30)...)
	w.equal("the export", c.exported(`{"selector": "Bia"}`), "done complete start_of_history 30")
	old := time.Now().AddDate(-1, 0, 0)
	w.ok(w.server.Seed(saidAt(bia, "mais antiga", old)))
	w.ok(w.server.PushHistory())
	c.settle()
	w.equal("a read", c.call("get_messages", `{"selector": "Bia"}`).Coverage.verdict(), "partial not_backfilled")
	w.equal("the next export", c.exported(`{"selector": "Bia"}`), "done complete start_of_history 31")
}

func TestAGroupThatTheFirstSyncLeftOutIsLacking(t *testing.T) {
	t.Parallel()
	for _, fault := range []sandbox.FaultKind{sandbox.OmitGroup, sandbox.EmptyGroup} {
		t.Run(string(fault), func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, cast(append(daily(bia, 30), saidAt(choir, "boleto da obra", time.Now().AddDate(0, 0, -3)))...)...)
			w.fault(fault, 1)
			c := w.link()
			w.eventually("the group", func() bool { return len(c.try("get_chat_info", `{"selector": "Coral"}`).Participants) >= 4 })
			const search = `{"query": "boleto", "period": "últimos 7 dias"}`
			w.equal("a search", w.lacking(c.call("find", search)), "partial not_backfilled [{Coral}]")
			w.equal("the group's own answer", c.call("get_messages", `{"selector": "Coral"}`).Coverage.Complete, false)

			w.deliver(sandbox.Message{Chat: choir, Sender: bia, Text: "bom dia"})
			w.equal("its export, once there is an anchor", c.exported(`{"selector": "Coral"}`), "done complete start_of_history 2")
			found := c.call("find", search)
			w.equal("the search afterwards", fmt.Sprint(w.lacking(found), texts(found.Messages)), "complete period_covered [][boleto da obra]")
		})
	}
}

func TestAStatusInAStanzaOfItsOwnIsStoredAndAcknowledged(t *testing.T) {
	w := newWorld(t, sandbox.Options{StatusStanzas: true}, cast(daily(bia, 1)...)...)
	c := w.link()
	w.deliver(sandbox.Message{Chat: sandbox.StatusChat, Sender: bia, Text: "ao vivo"})
	c.settle()
	c.close()
	w.deliver(sandbox.Message{Chat: sandbox.StatusChat, Sender: duda, Text: "na fila"})
	c = w.serve()
	c.settle()
	w.equal("the statuses", c.said("Status"), "ao vivo|na fila")
}

func TestAPieceOfHistoryThatIsGoneIsAskedForAgain(t *testing.T) {
	w := newWorld(t, sandbox.Options{ChunkSize: 10}, cast(daily(bia, 30)...)...)
	// The pieces are announced to a client that cannot fetch them, and expire before it can.
	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.DownloadError, Code: 400, Count: sandbox.Always}))
	w.pair()
	c := w.serve()
	w.eventually("the announcements", func() bool { return c.call("status", `{}`).Sync.Pending == 4 })
	c.close()
	w.fault(sandbox.ExpireMedia, 1)
	w.fault(sandbox.Clear, 0)

	c = w.serve()
	w.eventually("the history", func() bool { return c.call("status", `{}`).Archive.Messages == 30 })
	c.settle()
	w.equal("a read", c.call("get_messages", `{"selector": "Bia", "period": "últimos 20 dias"}`).Coverage.verdict(), "complete period_covered")
	w.equal("the doctor", w.diagnosis("history").Status, "ok")
}

func TestAPieceOfHistoryThatWasGivenUpStillComesLater(t *testing.T) {
	w := newWorld(t, sandbox.Options{InlineBootstrap: true}, cast(daily(bia, 30)...)...)
	w.fault(sandbox.DownloadError, sandbox.Always)
	w.pair()
	c := w.serve()
	const week = `{"selector": "Bia", "period": "últimos 7 dias"}`
	w.eventually("the piece to be given up", func() bool { return c.try("get_messages", week).Coverage.causes() == "history_lost" })
	w.equal("it was asked for again first", w.server.Status().Counters["history asked again"] > 0, true)
	c.close()

	w.fault(sandbox.Clear, 0)
	c = w.serve()
	w.eventually("a complete answer", func() bool { return c.call("get_messages", week).Coverage.Complete })
	w.equal("messages", c.call("status", `{}`).Archive.Messages, 30)
}

func TestOneMalformedMessageDoesNotSpoilItsPieceOfHistory(t *testing.T) {
	w := newWorld(t, sandbox.Options{InlineBootstrap: true}, cast(daily(bia, 3)...)...)
	w.fault(sandbox.OmitKey, sandbox.Always)
	w.equal("messages", w.link().said("Bia"), "dia 3|dia 2|dia 1")
}

func TestASearchIsPartialWhileThePieceWithTheStatusesMayBeMissing(t *testing.T) {
	old := time.Now().AddDate(0, 0, -9)
	w := newWorld(t, sandbox.Options{InlineBootstrap: true}, cast(saidAt(bia, "oi", old), saidAt(choir, "oi", old))...)
	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.DownloadError, Code: 400, Count: sandbox.Always}))
	c := w.link()
	const search = `{"query": "oi", "period": "últimos 3 dias"}`
	w.eventually("the chats", func() bool {
		return c.call("list_chats", `{"view": "digest", "period": "últimos 3 dias"}`).Coverage.Complete
	})
	w.equal("a search, which also reads statuses", c.call("find", search).Coverage.Complete, false)
	w.fault(sandbox.Clear, 0)
	w.eventually("a complete search", func() bool { return c.call("find", search).Coverage.Complete })
}
