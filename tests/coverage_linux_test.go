package tests

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

// blockWriter holds the archive's write lock, as a suspended import does, until release is called.
func (w *world) blockWriter() (release func()) {
	w.Helper()
	db, err := sqlite.OpenForWriting(w.inProfile("archive.db"))
	w.ok(err)
	w.Cleanup(func() { db.Close() })
	tx, err := db.Begin()
	w.ok(err)
	_, err = tx.Exec(`UPDATE meta SET value = value`)
	w.ok(err)
	return func() { w.ok(tx.Rollback()) }
}

// whileSuspended stops a process for the time of work.
func (p *process) whileSuspended(work func()) {
	p.w.ok(p.cmd.Process.Signal(syscall.SIGSTOP))
	work()
	p.w.ok(p.cmd.Process.Signal(syscall.SIGCONT))
}

const newestOfBia = `{"selector": "Bia", "period": "últimos 3 dias", "limit": 1}`

func TestNoAnswerIsCompleteWhileABacklogIsTakenIn(t *testing.T) {
	w, owner := withCast(t, daily(bia, 5)...)
	other := w.serve()
	// This is more than the sandbox sends before it waits for acknowledgements.
	const backlog = 1100
	owner.whileSuspended(func() {
		for i := range backlog {
			w.deliver(sandbox.Message{Chat: bia, Text: fmt.Sprint("chegou ", i+1)})
		}
	})
	for _, c := range []*client{owner, other} {
		var read result
		w.eventually("a complete answer", func() bool {
			read = c.call("get_messages", newestOfBia)
			return read.Coverage.Complete
		})
		w.equal("the newest message of the first complete answer", read.Messages[0].Text, fmt.Sprint("chegou ", backlog))
	}
}

func TestCoverageEndsWhereTheEvidenceEnds(t *testing.T) {
	t.Parallel()
	for name, stall := range map[string]func(*world) (mend func()){
		"blocked writer": (*world).blockWriter,
		"dead socket": func(w *world) func() {
			w.fault(sandbox.DeadSocket, 1)
			return func() {} // wamcp has to find out and connect again
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, owner := withCast(t, daily(bia, 5)...)
			other := w.serve()
			before := owner.call("get_messages", newestOfBia).Coverage
			w.equal("before", before.verdict(), "complete period_covered")
			mend := stall(w)
			w.deliver(sandbox.Message{Chat: bia, Text: "presa"})
			for _, c := range []*client{owner, other} {
				read := c.call("get_messages", newestOfBia)
				if read.Messages[0].Text == "presa" {
					continue // on a slow machine the connection is back by now
				}
				w.equal("the verdict", read.Coverage.verdict()+" "+read.Coverage.causes(), "partial offline not_synced")
				w.equal("synced_at went back", read.Coverage.SyncedAt.Before(before.SyncedAt), false)
				w.equal("the end of coverage", read.Coverage.To.Unix(), read.Coverage.SyncedAt.Unix())
			}
			past := owner.call("get_messages", `{"selector": "Bia", "period": "anteontem"}`)
			w.equal("a period that ended before", past.Coverage.verdict(), "complete period_covered")

			mend()
			w.eventually("a complete answer", func() bool { return other.call("get_messages", newestOfBia).Coverage.Complete })
			w.equal("it has the message", strings.HasSuffix(other.said("Bia"), "|presa"), true)
		})
	}
}

func TestAMessageThatCannotBeReadIsOnRecordBeforeItIsAcknowledged(t *testing.T) {
	t.Parallel()
	for name, lost := range map[string]sandbox.Message{
		"damaged":    {Chat: bia, Text: "perdida", Corrupt: true},
		"no content": {Chat: bia, Text: "perdida", Unavailable: "unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			w, c := withCast(t, daily(bia, 5)...)
			w.fault(sandbox.IgnoreRetry, sandbox.Always)
			w.fault(sandbox.PhoneSilent, sandbox.Always)
			release := w.blockWriter()
			w.deliver(lost)
			w.equal("behind the writer", c.call("get_messages", newestOfBia).Coverage.Complete, false)
			c.kill()
			release()

			c = w.serve()
			c.settle()
			w.contains("the gaps after the crash", c.call("get_messages", newestOfBia).Coverage.causes(), "undecrypted")
		})
	}
}
