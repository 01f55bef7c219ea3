package tests

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

const (
	zoneName = "America/Sao_Paulo"
	// patience bounds every wait. Only a failing test uses it up.
	patience = 2 * time.Minute
)

var zone = time.FixedZone("", -3*60*60)

// world is a data folder and a WhatsApp of its own. Tests that have one run in parallel.
type world struct {
	testing.TB
	server  *sandbox.Server
	binary  string
	dataDir string
	env     []string
}

// newWorld returns a world that is not linked, with lines on the phone.
func newWorld(tb testing.TB, opts sandbox.Options, lines ...sandbox.Line) *world {
	tb.Helper()
	if t, isTest := tb.(*testing.T); isTest {
		t.Parallel()
	}
	if runtime.GOOS != "linux" {
		tb.Skip("these tests need SSL_CERT_FILE, which Go honours only on Linux and the BSDs")
	}
	home := tb.TempDir()
	w := &world{TB: tb, dataDir: filepath.Join(home, "data")}
	var err error
	w.binary, err = build()
	w.ok(err)
	w.env = []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "TMPDIR=" + os.TempDir(), "TZ=" + zoneName,
		"WHATSAPP_MCP_DATA_DIR=" + w.dataDir,
		"WHATSAPP_MCP_LANGUAGE=en",   // of the terminal alone
		"WHATSAPP_MCP_PROGRAM_DIRS=", // only the PATH, so that a test can take programs away
	}
	w.watchForRaces()
	w.startWhatsApp(opts, lines...)
	return w
}

// startWhatsApp points later processes at a new sandbox.
func (w *world) startWhatsApp(opts sandbox.Options, lines ...sandbox.Line) {
	w.Helper()
	server, err := sandbox.Start(opts)
	w.ok(err)
	w.Cleanup(func() {
		server.Close()
		if problems := server.Status().Problems; len(problems) > 0 {
			w.Errorf("the sandbox could not handle: %q", problems)
		}
	})
	w.ok(server.Seed(lines...))
	proxy, authority, err := server.Proxy()
	w.ok(err)
	authorityFile := filepath.Join(w.TempDir(), "ca.pem")
	w.ok(os.WriteFile(authorityFile, authority, 0o600))
	w.server, w.env = server, append(w.env, "HTTPS_PROXY="+proxy, "SSL_CERT_FILE="+authorityFile)
}

// use points later processes at another data folder.
func (w *world) use(dataDir string) {
	w.dataDir = dataDir
	w.env = append(w.env, "WHATSAPP_MCP_DATA_DIR="+dataDir)
}

func invented() []sandbox.Line { return sandbox.InventedAccount(time.Now().In(zone)) }

// linked returns a client of the invented account, linked and synced, with no pause between sends.
func linked(tb testing.TB) (*world, *client) {
	tb.Helper()
	w := newWorld(tb, sandbox.Options{HistoryDays: 365}, invented()...)
	w.run("config", "set", "send_interval", "0s")
	return w, w.link()
}

// pair runs auth until the phone has been paired, and interrupts it, which is safe from then on.
func (w *world) pair(flags ...string) {
	w.Helper()
	auth := w.start(append([]string{"auth", "--qr-text", "--no-open"}, flags...)...)
	w.ok(w.server.PairQR(auth.line()))
	w.eventually("auth to be linked", func() bool { return strings.Contains(auth.stderr.String(), "Linked to") })
	w.equal("auth's exit status", auth.interrupt(), 0)
}

// link pairs, and returns a client once the first sync is over.
func (w *world) link() *client {
	w.Helper()
	w.pair()
	c := w.serve()
	c.settle()
	w.eventually("the owner's name", func() bool { return c.call("status", `{}`).Account.NameSource != "number" })
	for _, contact := range w.server.Contacts() {
		if contact.Name != "" { // the address book arrives as a whole
			w.eventually("the address book", func() bool { return len(c.call("find", `{"scope": "contacts"}`).Contacts) > 0 })
			break
		}
	}
	return c
}

func (w *world) deliver(m sandbox.Message) string {
	w.Helper()
	id, err := w.server.Deliver(m)
	w.ok(err)
	return id
}

// fault arms a fault count times, or sandbox.Always.
func (w *world) fault(kind sandbox.FaultKind, count int) {
	w.Helper()
	w.ok(w.server.Inject(sandbox.Fault{Kind: kind, Count: count}))
}

// frames counts the message frames that WhatsApp has seen.
func (w *world) frames() (n int) {
	for _, sent := range w.server.Sent() {
		n += sent.Frames
	}
	return n
}

// inProfile is the path of something in the default profile.
func (w *world) inProfile(parts ...string) string {
	return filepath.Join(append([]string{w.dataDir, "profiles", "default"}, parts...)...)
}

func (w *world) ok(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if got != want {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (w *world) contains(what, text, part string) {
	w.Helper()
	if !strings.Contains(text, part) {
		w.Errorf("%s lacks %q: %s", what, part, text)
	}
}

func (w *world) eventually(what string, holds func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting for %s; the sandbox says %+v", what, w.server.Status())
		}
	}
}

// output is safe to read while a process writes to it.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// process is a running wamcp, which is killed when the test ends.
type process struct {
	w      *world
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr output
	wait   func() int
}

func (w *world) start(args ...string) *process {
	w.Helper()
	p := &process{w: w, cmd: exec.Command(w.binary, args...)}
	reading, writing, err := os.Pipe()
	w.ok(err)
	defer writing.Close()
	p.cmd.Env, p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.stdout = w.env, filepath.Dir(w.dataDir), writing, &p.stderr, bufio.NewReader(reading)
	p.stdin, err = p.cmd.StdinPipe()
	w.ok(errors.Join(err, p.cmd.Start()))
	p.wait = sync.OnceValue(func() int {
		defer time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() }).Stop()
		_ = p.cmd.Wait() // the exit status says it
		return p.cmd.ProcessState.ExitCode()
	})
	w.Cleanup(func() {
		p.kill()
		reading.Close()
		if logs := p.stderr.String(); strings.Contains(logs, "goroutine ") {
			w.Errorf("wamcp %q crashed:\n%s", args, logs)
		} else if w.Failed() && logs != "" {
			w.Logf("stderr of wamcp %q:\n%s", args, logs)
		}
	})
	return p
}

func (p *process) line() string {
	p.w.Helper()
	line, err := p.stdout.ReadString('\n')
	if err != nil {
		p.w.Fatalf("no line on stdout: %v; stderr: %s", err, &p.stderr)
	}
	return strings.TrimSpace(line)
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	p.wait()
}

func (p *process) interrupt() (exitStatus int) {
	_ = p.cmd.Process.Signal(os.Interrupt) // it may have ended
	return p.wait()
}

// outcome is what a command did.
type outcome struct {
	stdout, stderr string
	status         int
}

func (p *process) finish() outcome {
	p.w.Helper()
	p.stdin.Close()
	defer time.AfterFunc(patience, p.kill).Stop()
	stdout, err := io.ReadAll(p.stdout)
	p.w.ok(err)
	status := p.wait()
	return outcome{string(stdout), p.stderr.String(), status}
}

// try runs a command to its end.
func (w *world) try(args ...string) outcome {
	w.Helper()
	return w.start(args...).finish()
}

// run runs a command that must succeed, and returns its stdout.
func (w *world) run(args ...string) string {
	w.Helper()
	done := w.try(args...)
	if done.status != 0 {
		w.Fatalf("wamcp %q exited with %d: %s%s", args, done.status, done.stdout, done.stderr)
	}
	return done.stdout
}
