package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// useLiveTools has c do everything that needs the connection, with a person that no other call has used.
func (c *client) useLiveTools(n int) {
	w, phone := c.w, fmt.Sprint(5511900000040+n)
	w.Helper()
	w.ok(w.server.Seed(append(daily(phone, 5), sandbox.Line{Contact: &sandbox.Contact{Phone: phone, About: "Ocupada"}})...))
	w.contains("a look-up", c.call("get_contact", `{"selector": %s}`, "+"+phone).raw, `"about":"Ocupada","on_whatsapp":true`)

	w.forgetReads()
	w.deliver(sandbox.Message{Chat: phone, FromMe: true, Text: "anexo" + phone, Media: &sandbox.Media{Kind: sandbox.Document, Data: []byte(phone)}})
	c.settle()
	arrived := c.call("find", `{"query": %s}`, "anexo"+phone).Messages[0]
	w.equal("a download", w.content(c.call("get_media", `{"message_id": %s}`, arrived.ID).file), phone)
	w.equal("a backfill", c.exported(`{"chat_id": %s}`, arrived.ChatID), "done complete start_of_history 6")

	action := c.confirm(c.call("send_message", `{"chat_id": %s, "text": "Oi"}`, arrived.ChatID))
	w.equal("a send", action.Status, "sent")
	w.equal("its record", c.call("jobs", `{"action_id": %s}`, action.ActionID).Status, "sent")
	w.equal("its message", c.call("get_message", `{"message_id": %s}`, action.MessageID).Message.Text, "Oi")
	w.equal("the chat", len(c.call("get_messages", `{"chat_id": %s}`, arrived.ChatID).Messages), 7)
	w.equal("its people", len(c.call("get_chat_info", `{"chat_id": %s}`, arrived.ChatID).Participants), 2)
	w.equal("the channels' hint", c.call("list_chats", `{"kind": "channel"}`).Hint, "")
	w.equal("a setting", c.call("settings", `{}`).Settings["send_interval"], "0s")
}

func TestThreeClientsShareOneLoginAndOutliveItsOwner(t *testing.T) {
	w, first := withCast(t)
	w.run("config", "set", "send_interval", "0s")
	before := w.server.Status().Counters["logins"]
	logins := func() int { return w.server.Status().Counters["logins"] - before }
	second, third := w.serve(), w.serve()
	for n, c := range []*client{first, second, third} {
		c.useLiveTools(n)
	}
	w.contains("a command", w.run("call", "whatsapp_get_contact", `{"selector": "Bia"}`), "on_whatsapp")
	w.contains("the owner", w.diagnosis("connection").Detail, fmt.Sprint("process ", first.cmd.Process.Pid, ":"))
	w.equal("further logins", logins(), 0)

	first.kill()
	w.deliver(sandbox.Message{Chat: bia, Text: "entre donos"})
	second.useLiveTools(3)
	third.useLiveTools(4)
	w.equal("logins after a kill", logins(), 1)
	w.equal("what came in between", third.said("Bia"), "entre donos")

	if w.diagnosis("connection").Detail != fmt.Sprint("held by process ", second.cmd.Process.Pid, ": connected") {
		second, third = third, second
	}
	second.close()
	third.useLiveTools(5)
	w.equal("logins after an orderly end", logins(), 2)
	w.equal("frames", w.frames(), 6)
}

// BenchmarkTakeover kills the holder of the connection again and again, while three clients are running,
// and times how long it takes until the others are connected and have what came meanwhile.
func BenchmarkTakeover(b *testing.B) {
	w := newWorld(b, sandbox.Options{}, cast()...)
	clients := []*client{w.link(), w.serve()}
	measure(b, "20_kills", func(f figures) {
		var took []time.Duration
		for range 20 {
			clients = append(clients, w.serve())
			detail := w.diagnosis("connection").Detail
			holder := slices.IndexFunc(clients, func(c *client) bool { return strings.Contains(detail, fmt.Sprint("process ", c.cmd.Process.Pid, ":")) })
			start := time.Now()
			clients[holder].kill()
			clients = slices.Delete(clients, holder, holder+1)
			w.deliver(sandbox.Message{Chat: bia, Text: "entre donos"})
			for _, c := range clients {
				w.eventually("the message", func() bool { return w.awaitState(c, "connected").Archive.Messages == len(took)+1 })
			}
			took = append(took, time.Since(start))
		}
		f.addTimes("", took)
	})
}

func TestBackfillGoesOnWhenTheOwnerDies(t *testing.T) {
	w, owner := shallow(t, 0, daily(bia, 30)...)
	w.run("config", "set", "backfill_timeout", "5m")
	c := w.serve()
	asked := w.phoneRequests()
	w.fault(sandbox.PhoneSilent, 1)
	answer := make(chan result, 1)
	go func() {
		export, err := c.send(t.Context(), "get_chat", `{"request": {"selector": "Bia"}}`)
		if err != nil {
			t.Error(err)
		}
		answer <- export
	}()
	w.eventually("the request", func() bool { return w.phoneRequests() > asked })
	owner.kill()
	export := c.call("jobs", `{"op": "wait", "job_id": %s}`, (<-answer).JobID)
	w.equal("the export", fmt.Sprint(export.Coverage.verdict(), " ", export.MessageCount), "complete start_of_history 30")
}

func TestOfflineReadsSayHowFreshTheyAre(t *testing.T) {
	w, c := withCast(t, daily(bia, 9)...)
	c.close()
	logins := w.server.Status().Counters["logins"]
	c = w.serve("--offline")
	w.awaitState(c, "offline kept_offline")
	today := c.call("get_messages", `{"selector": "Bia", "period": "últimas 3 horas"}`).Coverage
	w.equal("up to now", today.verdict()+" "+today.causes(), "partial offline not_synced")
	w.equal("the gap starts at synced_at", !today.SyncedAt.IsZero() && today.Gaps[0].From.Equal(today.SyncedAt), true)
	w.equal("a period before that", c.call("get_messages", `{"selector": "Bia", "period": "anteontem"}`).Coverage.verdict(), "complete period_covered")
	w.equal("logins", w.server.Status().Counters["logins"], logins)
}
