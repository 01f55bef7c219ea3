package tests

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

// losesNothingWithoutRoom sends messages while writes fail, between calls of fill and of what that returns.
func (w *world) losesNothingWithoutRoom(messages []sandbox.Message, state string, fill func(*client) (free func())) {
	c := w.link()
	other := w.serve()
	for _, m := range messages[:20] {
		w.deliver(m)
	}
	c.settle()
	free := fill(c)
	for _, m := range messages[20:] {
		w.deliver(m)
	}
	w.contains("the hint", w.awaitState(c, state).Hint, "left waiting at WhatsApp")
	stored := w.awaitState(other, state).Archive.Messages
	if waiting := w.server.Status().Unacked; stored == len(messages) || stored+waiting < len(messages) {
		w.Errorf("of %d messages, %d are stored and %d wait at WhatsApp", len(messages), stored, waiting)
	}
	w.equal("a read", c.call("list_chats", `{}`).Coverage.verdict(), "partial offline")
	w.equal("the doctor", w.diagnosis("connection").Status, "fail")

	free()
	c.settle()
	c.holdsEachOnce(len(messages))
}

func TestFullDiskLosesNothing(t *testing.T) {
	people, messages := traffic(150)
	w := newWorld(t, sandbox.Options{}, people...)
	w.ok(os.Mkdir(w.dataDir, 0o700))
	if err := syscall.Mount("tmpfs", w.dataDir, "tmpfs", 0, "size=24m,mode=0700"); err != nil {
		need.Missing(t, "a small disk cannot be mounted: %v", err)
	}
	t.Cleanup(func() { w.ok(syscall.Unmount(w.dataDir, syscall.MNT_DETACH)) })
	w.losesNothingWithoutRoom(messages, "offline disk_full", func(*client) func() {
		ballast := filepath.Join(w.dataDir, "ballast")
		if err := os.WriteFile(ballast, make([]byte, 24<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatal("the disk did not fill:", err)
		}
		return func() { w.ok(os.Remove(ballast)) }
	})
}

// A limit on the size of files needs no privilege, and lets one database fail while the other works.
func TestFailingWritesLoseNothing(t *testing.T) {
	people, messages := traffic(150)
	w := newWorld(t, sandbox.Options{}, people...)
	w.losesNothingWithoutRoom(messages, "offline storage_failed", func(c *client) func() {
		var usual unix.Rlimit
		w.ok(unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
		w.ok(unix.Prlimit(c.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 3 << 20, Max: usual.Max}, nil))
		return func() { w.ok(unix.Prlimit(c.cmd.Process.Pid, unix.RLIMIT_FSIZE, &usual, nil)) }
	})
}
