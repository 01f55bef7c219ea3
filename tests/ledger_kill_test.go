package tests

import (
	"fmt"
	"os"
	"testing"

	"wamcp/domain/store/files"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

// The product has no failpoints. A send is stopped at each step by holding the lock that the step needs.

// lockDatabase keeps every process from writing to a database until open is called.
func (w *world) lockDatabase(name string) (open func()) {
	w.Helper()
	db, err := sqlite.OpenForWriting(w.inProfile(name))
	w.ok(err)
	tx, err := db.Begin()
	w.ok(err)
	return func() {
		_ = tx.Rollback() // it may be over
		db.Close()
	}
}

func (w *world) countInArchive(query string, args ...any) (n int) {
	w.Helper()
	db, err := sqlite.OpenForReading(w.inProfile("archive.db"))
	w.ok(err)
	defer db.Close()
	w.ok(db.QueryRow(query, args...).Scan(&n))
	return n
}

// outboxRows counts the messages that have been handed to the connection.
func (w *world) outboxRows() int { return w.countInArchive(`SELECT count(*) FROM outbox`) }

// recorded is the status in an action's file, which asking wamcp could change.
func (w *world) recorded(action result) string {
	w.Helper()
	var record struct{ Status string }
	w.ok(files.ReadJSON(w.inProfile("actions", action.ActionID+".json"), &record))
	return record.Status
}

// step is how far a send has come.
type step string

const (
	claimed      step = "claimed"
	held         step = "held in the outbox"
	written      step = "written and not acknowledged"
	acknowledged step = "acknowledged"
	archived     step = "archived"
)

// confirmUpTo starts a confirmation and returns when it is stuck after a step, until open is called.
func (c *client) confirmUpTo(stop step, action result) (answer func() result, open func()) {
	w := c.w
	rows, before := w.outboxRows(), len(w.server.Sent())
	// Each lock is taken before the last is released, so the send cannot slip past.
	next := func(database string) {
		last := open
		open = w.lockDatabase(database)
		last()
	}
	alive := locks.New(w.inProfile("actions", action.ActionID+".lock"))
	w.ok(alive.Lock())
	open = func() { alive.Close() }
	answer = c.confirmAside(w.Context(), action)
	w.eventually("the mark of the claim", func() bool {
		_, err := os.Stat(w.inProfile("actions", action.ActionID+".claim"))
		return err == nil
	})
	next("archive.db")
	w.eventually("the claim", func() bool { return w.recorded(action) == "dispatching" })
	if stop == claimed {
		return answer, open
	}
	next("keys.db")
	w.eventually("the outbox", func() bool { return w.outboxRows() > rows })
	if stop == held {
		return answer, open
	}
	if stop == written {
		w.fault(sandbox.DropAck, 1)
	}
	next("archive.db")
	sent := w.sentAfter(before)
	if stop != archived {
		return answer, open
	}
	ledger := locks.New(w.inProfile("actions", "ledger.lock"))
	w.ok(ledger.Lock())
	open()
	w.eventually("the archive", func() bool { return w.countInArchive(`SELECT count(*) FROM messages WHERE wa_id = ?`, sent.ID) > 0 })
	return answer, func() { ledger.Close() }
}

func TestKilledAtEachStep(t *testing.T) {
	for _, tc := range []struct {
		name               string
		relayed, killOwner bool
	}{
		{"the owner, confirming", false, true},
		{"the owner, for a relaying client", true, true},
		{"the relaying client", true, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			w, owner := sender(t)
			w.equal("a send with no kill", owner.confirm(owner.prepare("Ana Lima", "aquecendo")).Status, "sent")
			// An owner that survives waits for the lost ack, and the next send would wait with it, so that step is last.
			for _, stop := range []step{claimed, held, acknowledged, archived, written} {
				owner = killAt(owner, stop, tc.relayed, tc.killOwner)
			}
			for _, sent := range w.server.Sent() {
				w.equal("frames of "+sent.Text, sent.Frames, 1)
			}
		})
	}
}

// killAt kills one process in mid-send, checks what is said afterwards, and returns the next owner.
func killAt(owner *client, stop step, relayed, killOwner bool) *client {
	w, name, confirmer := owner.w, string(stop), owner
	if relayed {
		confirmer = w.serve()
	}
	owner.settle()
	action, before := owner.prepare("Ana Lima", name), len(w.server.Sent())
	answer, open := confirmer.confirmUpTo(stop, action)
	switch {
	case !killOwner:
		confirmer.kill()
	case relayed:
		owner.kill()
		owner = confirmer
	default:
		owner.kill()
	}
	open()
	told := answer().Status
	if !relayed {
		owner = w.serve()
	}

	// Only a kill that comes before the frame, and reaches the process that would write it, stops the message.
	want := "sent"
	switch {
	case killOwner && (stop == claimed || stop == held):
		want = "delivery_unconfirmed"
	case stop == claimed:
		// The request may or may not have reached the owner. Whatever goes out does so before the next message.
		w.equal(name+": the next send", owner.confirm(owner.prepare("Bruno", "depois")).Status, "sent")
		if owner.confirm(action).Status != "sent" && w.outboxRows() == before+1 {
			return owner
		}
	}
	if want == "sent" {
		w.eventually(name+" to be received", func() bool { return w.copiesOf(name) > 0 })
	}
	owner.settle()
	if relayed && killOwner && told != want && told != "delivery_unconfirmed" {
		// One that had not reached the owner yet is certainly not sent.
		w.equal(name+": the relaying client's answer", fmt.Sprint(stop, told), "claimedfailed")
		want = told
	}
	again := owner.confirm(action)
	w.equal(name+": afterwards", fmt.Sprint(again.Status, again.Replayed), want+"true")
	w.equal(name+": copies", w.copiesOf(name), map[bool]int{true: 1}[want == "sent"])
	return owner
}

// copiesOf counts how often a text has reached Ana Lima.
func (w *world) copiesOf(text string) (n int) {
	for _, sent := range w.server.Sent() {
		if sent.Text == text {
			n += sent.Received[sandbox.AnaLimaPhone]
		}
	}
	return n
}

// No lock lies between the mark of a claim and its record, so this is the folder as such a kill leaves it.
func TestKilledBetweenTheClaimAndItsRecord(t *testing.T) {
	w, c := sender(t)
	action := c.prepare("Ana Lima", "marcada")
	w.ok(os.WriteFile(w.inProfile("actions", action.ActionID+".claim"), nil, 0o600))
	answer := c.confirm(action)
	w.equal("answer", fmt.Sprint(answer.Status, answer.Replayed, w.frames()), "delivery_unconfirmedtrue 0")
}
