package hosts

import (
	"encoding/json"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	// patience bounds every wait. Only a failing test uses it up.
	patience = 3 * time.Minute
	poll     = 20 * time.Millisecond
)

// Session is one turn of a host, whose model makes the calls that a test gives it.
type Session struct {
	tb    testing.TB
	host  Host
	model *model
	// program runs in the folder work, with env and nothing else.
	program, work string
	env           []string
	// exited is closed once the host has ended, and err is set.
	exited chan struct{}
	err    error
}

// Prepare makes home that of a user of the host. env is added to what the host needs, and is all that it gets.
// It fails the test unless that runs with no network, as ./run has it.
func Prepare(tb testing.TB, host Host, home string, env ...string) *Session {
	tb.Helper()
	s := &Session{tb: tb, host: host, model: &model{dialect: host.dialect}, work: filepath.Join(home, "work"), exited: make(chan struct{})}
	installed := os.Getenv("WAMCP_HOSTS")
	if installed == "" || hasNetwork(tb) {
		tb.Fatal("assistants run only through tests/hosts/run, which installs them and takes the network away")
	}
	s.program = filepath.Join(installed, host.program)
	node, err := exec.LookPath("node")
	s.ok(err)
	server := httptest.NewServer(s.model)
	tb.Cleanup(server.Close)

	own, files := host.prepare(server.URL, s.work)
	// Programs that a test puts in home/bin come first.
	path := strings.Join([]string{filepath.Join(home, "bin"), filepath.Dir(node), "/usr/bin", "/bin"}, ":")
	s.env = slices.Concat(env, own, []string{"HOME=" + home, "PATH=" + path, "TMPDIR=" + tb.TempDir(), "LANG=C.UTF-8", "NO_PROXY=127.0.0.1"})
	s.ok(os.Mkdir(s.work, 0o700))
	for name, text := range files {
		s.ok(os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		s.ok(os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	return s
}

func hasNetwork(tb testing.TB) bool {
	interfaces, err := net.Interfaces()
	if err != nil {
		tb.Fatal(err)
	}
	return slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 })
}

func (s *Session) ok(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

// RunHeadless starts the host with nobody at its screen.
func (s *Session) RunHeadless() {
	s.tb.Helper()
	s.start(s.program, s.host.headless...)
	s.findTools()
}

// start runs a program in a process namespace of its own, so that all that it starts ends with it.
func (s *Session) start(program string, args ...string) {
	s.tb.Helper()
	var output strings.Builder
	cmd := exec.Command("unshare", append([]string{"--pid", "--fork", "--kill-child", "--mount-proc", program}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.work, s.env, &output, &output
	s.ok(cmd.Start())
	go func() {
		s.err = cmd.Wait()
		close(s.exited)
	}()
	s.tb.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		<-s.exited
		if s.tb.Failed() {
			s.tb.Logf("%s printed:\n%s", s.host.Name, output.String()[max(0, output.Len()-3000):])
		}
	})
}

func (s *Session) findTools() {
	s.tb.Helper()
	if s.host.search != nil {
		s.resultOf(s.model.ask(*s.host.search))
	}
}

// await fails the test if the host ends, or patience does, before a condition holds.
func (s *Session) await(what string, holds func() bool) {
	s.tb.Helper()
	for deadline := time.After(patience); !holds(); {
		select {
		case <-s.exited:
			s.tb.Fatalf("%s ended (%v) before %s", s.host.Name, s.err, what)
		case <-deadline:
			s.tb.Fatalf("gave up waiting for %s in %s", what, s.host.Name)
		case <-time.After(poll):
		}
	}
}

func (s *Session) resultOf(index int) (text string) {
	s.tb.Helper()
	s.await("the result of a call", func() (found bool) {
		text, found = s.model.result(index)
		return found
	})
	return text
}

// Pending is a call that the model has made.
type Pending struct {
	session *Session
	index   int
}

// Call has the model call whatsapp_<tool> with a request, which is JSON.
func (s *Session) Call(tool, request string) Pending {
	return Pending{s, s.model.ask(s.host.address("whatsapp_"+tool, `{"request": `+request+`}`))}
}

// Answered reports whether the result has reached the model.
func (p Pending) Answered() bool {
	_, found := p.session.model.result(p.index)
	return found
}

// JSON waits for the result, and returns wamcp's part of what reached the model. It fails the test if that is not whole.
func (p Pending) JSON() string {
	s := p.session
	s.tb.Helper()
	text := s.resultOf(p.index)
	// Hosts put words of their own around a result.
	var value json.RawMessage
	if err := json.NewDecoder(strings.NewReader(text[max(0, strings.Index(text, "{")):])).Decode(&value); err != nil {
		s.tb.Fatalf("%s gave the model no whole result (%v) in these %d bytes: %.1000s", s.host.Name, err, len(text), text)
	}
	// A script gets the MCP result itself.
	var envelope struct{ Content content }
	if json.Unmarshal(value, &envelope) == nil && envelope.Content != "" {
		return string(envelope.Content)
	}
	return string(value)
}

// Finish ends the model's turn, and waits for a headless host to exit without an error.
func (s *Session) Finish() {
	s.tb.Helper()
	s.model.finish()
	select {
	case <-s.exited:
		s.ok(s.err)
	case <-time.After(patience):
		s.tb.Fatalf("%s did not exit", s.host.Name)
	}
}
