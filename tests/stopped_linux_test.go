package tests

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"wamcp/domain/store/locks"
	"wamcp/domain/store/sqlite"
)

const lockToHold = "WAMCP_TEST_HOLD"

// TestAStoppedProcessThatHoldsALockIsNamed runs itself as that process, since wamcp cannot be stopped at a chosen line.
func TestAStoppedProcessThatHoldsALockIsNamed(t *testing.T) {
	if path := os.Getenv(lockToHold); path != "" {
		holdAndStop(t, path)
		return
	}
	w, c := sender(t)
	for _, file := range []string{"archive.db", "actions/ledger.lock"} {
		action, frames := c.prepare("Ana Lima", "apesar de "+file), w.frames()
		holder := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
		holder.Env = append(os.Environ(), lockToHold+"="+w.inProfile(file))
		w.ok(holder.Start())
		end := func() {
			_ = holder.Process.Kill() // it may have ended
			_ = holder.Wait()         // it was killed
		}
		w.Cleanup(end)
		w.eventually("the holder to stop", func() bool { return len(locks.Stopped(w.inProfile())) > 0 })

		pid := strconv.Itoa(holder.Process.Pid)
		w.contains("the refusal", c.refusesToConfirm("busy", action).Message, "process "+pid)
		w.equal("the action", fmt.Sprint(w.recorded(action), " ", w.frames()), fmt.Sprint("pending_confirmation ", frames))
		w.contains("the doctor's fix", w.diagnosis("locks").Fix, "kill -CONT "+pid)
		end()
		w.equal("once it has ended", c.confirm(action).Status, "sent")
	}
}

func holdAndStop(t *testing.T, path string) {
	w := &world{TB: t}
	if strings.HasSuffix(path, ".db") {
		db, err := sqlite.OpenForWriting(path)
		w.ok(err)
		tx, err := db.Begin()
		w.ok(err)
		defer tx.Rollback() //nolint:errcheck // it is killed before
	} else {
		lock := locks.New(path)
		w.ok(lock.Lock())
		defer lock.Close()
	}
	w.ok(syscall.Kill(os.Getpid(), syscall.SIGSTOP))
	select {}
}

func TestARelayedSendIsCheckedWhereItIsWritten(t *testing.T) {
	w, owner := sender(t)
	c := w.serve()
	for _, tc := range []struct{ key, value, reason string }{
		{"read_only", "true", "sending is turned off"},
		{"send_allow", "Bruno", "not in send_allow"},
		{"action_ttl", "1ms", "expired"},
		{"approval", "always", "approve"},
	} {
		for _, stop := range []step{claimed, held} {
			action := c.prepare("Ana Lima", fmt.Sprint(tc.key, stop))
			answer, open := c.confirmUpTo(stop, action)
			w.run("config", "set", tc.key, tc.value)
			open()
			done := answer()
			w.equal(tc.key+", "+string(stop), fmt.Sprint(done.Status, " ", w.frames()), "failed 0")
			w.contains("the reason", done.Reason, tc.reason)
			w.run("config", "set", tc.key)
		}
	}
	w.equal("the connection afterwards", owner.confirm(owner.prepare("Ana Lima", "agora sim")).Status, "sent")
}

func TestARelayedSendIsDroppedOnceItsCallerHasGivenUp(t *testing.T) {
	w, owner := sender(t)
	c := w.serve()
	w.run("config", "set", "ack_timeout", "1s")
	action := c.prepare("Ana Lima", "tarde demais")
	answer, open := c.confirmUpTo(claimed, action)
	w.ok(owner.cmd.Process.Signal(syscall.SIGSTOP))
	_, err := syscall.Wait4(owner.cmd.Process.Pid, nil, syscall.WUNTRACED, nil) // the signal does not wait for its threads to stop
	w.ok(err)
	open()
	done := answer()
	w.equal("the answer", done.Status, "delivery_unconfirmed")
	w.contains("the reason", done.Reason, "did not answer in time")
	w.run("config", "set", "ack_timeout")
	// The code is busy if the owner was stopped with a lock on the archive, and otherwise offline.
	next := c.prepare("Bruno", "parado")
	w.contains("the next refusal", c.try("send_message", confirmation, next.ActionID, next.ConfirmationPhrase).raw, fmt.Sprint("process ", owner.cmd.Process.Pid))
	w.equal("the next action", w.recorded(next), "pending_confirmation")

	w.ok(owner.cmd.Process.Signal(syscall.SIGCONT))
	w.eventually("the owner to drop it", func() bool { return w.countInArchive(`SELECT count(*) FROM outbox WHERE message IS NULL`) == 1 })
	w.equal("frames", w.frames(), 0)
}
