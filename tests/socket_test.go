package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// withShortPath returns a linked world, with no process running, whose profile has room for its socket.
func withShortPath(t *testing.T) *world {
	t.Helper()
	w := newWorld(t, sandbox.Options{}, cast()...)
	home, err := os.MkdirTemp("/tmp", "wamcp-test-")
	w.ok(err)
	t.Cleanup(func() { os.RemoveAll(home) })
	w.dataDir = filepath.Join(home, "data")
	w.env = append(w.env, "WHATSAPP_MCP_DATA_DIR="+w.dataDir, "TMPDIR="+home)
	w.run("config", "set", "approval", "phrase")
	w.link().close()
	return w
}

// block puts something at a path of the profile that wamcp will neither remove nor replace.
func (w *world) block(name string) {
	w.Helper()
	w.ok(os.MkdirAll(w.inProfile(name, "in the way"), 0o700))
}

func (w *world) ownersSocket() string {
	w.Helper()
	return as[struct{ Socket string }](w, w.textOf(w.inProfile("owner.json"))).Socket
}

// relaysThrough checks that another process sends through the owner, and that the doctor names the owner.
func (w *world) relaysThrough(owner *client) {
	w.Helper()
	before := w.frames()
	other := w.serve()
	w.awaitState(other, "connected")
	w.equal("a send", other.confirm(other.call("send_message", `{"selector": "Bia", "text": "oi"}`)).Status, "sent")
	w.equal("frames", w.frames(), before+1)
	w.equal("the doctor", w.diagnosis("connection").Detail, fmt.Sprintf("held by process %d: connected", owner.cmd.Process.Pid))
	other.close()
}

func TestTheOwnerMendsARemovedSocket(t *testing.T) {
	w := withShortPath(t)
	owner := w.serve()
	owner.settle()
	logins := w.server.Status().Counters["logins"]
	for _, name := range []string{"owner.sock", "owner.json"} {
		w.ok(os.Remove(w.inProfile(name)))
		if detail := w.diagnosis("connection").Detail; !strings.HasPrefix(detail, "held by") {
			t.Errorf("without %s, the doctor says: %s", name, detail)
		}
		w.eventually(name, func() bool {
			_, err := os.Lstat(w.inProfile(name))
			return err == nil
		})
	}
	w.relaysThrough(owner)
	w.equal("logins", w.server.Status().Counters["logins"], logins)
	owner.close()
	w.contains("with no owner", w.diagnosis("connection").Detail, "no process holds it")
}

func TestABlockedSocketMovesElsewhere(t *testing.T) {
	w := withShortPath(t)
	w.block("owner.sock")
	owner := w.serve()
	owner.settle()
	w.ok(os.RemoveAll(filepath.Dir(w.ownersSocket()))) // as a cleaner of temporary files does
	w.relaysThrough(owner)

	// The next owner clears away what a killed one left, and its own temporary folder is no place for a socket.
	left := filepath.Dir(w.ownersSocket())
	owner.kill()
	w.env = append(w.env, "TMPDIR="+filepath.Join(w.TempDir(), strings.Repeat("long", 30)))
	next := w.serve()
	next.settle()
	w.equal("the doctor", w.diagnosis("connection").Detail, fmt.Sprintf("held by process %d: connected", next.cmd.Process.Pid))
	own := filepath.Dir(w.ownersSocket())
	next.close()
	for _, dir := range []string{left, own} {
		_, err := os.Stat(dir)
		w.equal(dir+" is gone", os.IsNotExist(err), true)
	}
}

func TestAnOwnerThatCannotBeReachedStillConnects(t *testing.T) {
	w := withShortPath(t)
	w.block("owner.sock")
	w.block("owner.json")
	owner := w.serve()
	w.deliver(sandbox.Message{Chat: bia, Text: "chegou"})
	owner.settle()
	w.equal("what arrived", owner.said("Bia"), "chegou")

	auth, other := w.start("auth", "--qr-text", "--no-open"), w.serve()
	w.contains("the hint", w.awaitState(other, "offline holder_unreachable").Hint, "Another wamcp process holds the connection")
	found := w.diagnosis("connection")
	w.contains("the doctor", found.Status+" "+found.Detail, "fail held by a process")
	w.contains("auth", auth.finish().stderr, "Another wamcp process holds the connection")

	w.ok(os.RemoveAll(w.inProfile("owner.json")))
	w.awaitState(other, "connected")
	w.relaysThrough(owner)
}
