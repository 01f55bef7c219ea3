package tests

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// confirmAside confirms in the background. The answer is empty if the server never gave one.
func (c *client) confirmAside(ctx context.Context, action result) (answer func() result) {
	done := make(chan result, 1)
	go func() {
		r, _ := c.send(ctx, "send_message", `{"request": `+request(confirmation, action.ActionID, action.ConfirmationPhrase)+`}`)
		done <- r
	}()
	return sync.OnceValue(func() result { return <-done })
}

func TestSixteenProcessesRaceToConfirm(t *testing.T) {
	w, c := sender(t)
	clients := []*client{c}
	for len(clients) < 16 {
		clients = append(clients, w.serve())
	}
	for round := range 5 {
		action := c.prepare("Ana Lima", fmt.Sprint("corrida ", round))
		var answers []func() result
		for _, racer := range clients {
			answers = append(answers, racer.confirmAside(t.Context(), action))
		}
		winners := 0
		for _, answer := range answers {
			switch r := answer(); {
			case r.Status == "sent" && !r.Replayed:
				winners++
			case r.Status != "sent" && r.Status != "dispatching":
				t.Errorf("a racer was answered %q", r.raw)
			}
		}
		w.equal("callers told that they sent it", winners, 1)
		w.equal("frames", w.frames(), round+1)
	}
}

func TestASendOutlivesItsCaller(t *testing.T) {
	w, owner := sender(t)
	relay := w.serve()
	for i, tc := range []struct {
		name   string
		client *client
		closes bool
	}{
		{"the owner's client cancels", owner, false},
		{"a relaying client cancels", relay, false},
		{"a relaying client closes stdin", relay, true},
		{"the owner's client closes stdin", owner, true},
	} {
		action := owner.prepare("Ana Lima", tc.name)
		owner.settle()
		ctx, cancel := context.WithCancel(t.Context())
		open := w.lockDatabase("keys.db")
		answer := tc.client.confirmAside(ctx, action)
		w.eventually("the message to be held", func() bool { return w.outboxRows() == i+1 })
		if tc.closes {
			tc.client.stdin.Close()
		} else {
			cancel()
			answer()
			w.equal(tc.name+": meanwhile", tc.client.confirm(action).Status, "dispatching")
		}
		open()
		if tc.closes {
			w.equal(tc.name+": exit status", tc.client.wait(), 0)
		}
		w.eventually("the outcome", func() bool { return w.recorded(action) != "dispatching" })
		w.equal(tc.name+": outcome, frames, copies", fmt.Sprint(w.recorded(action), w.frames(), w.sentAfter(i).Received[sandbox.AnaLimaPhone]), fmt.Sprint("sent", i+1, 1))
		cancel()
	}
}

func TestMembersWhoAllAskForAMessageAgainGetItOnce(t *testing.T) {
	w, c := sender(t, cast(saidAt(choir, "ensaio amanhã?", time.Now().Add(-time.Hour)))...)
	w.run("config", "set", "approval", "phrase")
	for i := range 5 {
		w.fault(sandbox.AskRetry, 1)
		w.equal("the send", c.confirm(c.prepare("Coral", fmt.Sprint("às ", 15+i, "h"))).Status, "sent")
		w.eventually("every member's copy", func() bool { return len(w.lastSent().Received) == 3 })
		got := w.lastSent().Received
		w.equal("copies", fmt.Sprint(got[bia], got[caio], got[duda]), "1 1 1")
	}
}
