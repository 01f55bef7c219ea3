package hosts

import (
	"os/exec"
	"strings"
	"time"
)

// socket is relative to the work folder, since a whole path may be too long for one.
const socket = "./tmux"

// Terminal is a host's own screen, of 80 columns and 24 lines, under tmux.
type Terminal struct{ session *Session }

// RunInTerminal starts the host as a person does.
func (s *Session) RunInTerminal() Terminal {
	s.tb.Helper()
	t := Terminal{s}
	s.start("tmux", "-D", "-u", "-f", "/dev/null", "-S", socket)
	s.await("tmux", func() bool { return t.command("list-sessions").Run() == nil })
	t.tmux(append([]string{"new-session", "-d", "-x", "80", "-y", "24", s.program}, s.host.interactive...)...)
	s.tb.Cleanup(func() {
		if s.tb.Failed() {
			screen, _ := t.command("capture-pane", "-p").CombinedOutput() // or else why there is none
			s.tb.Logf("the screen:\n%s", screen)
		}
		// Ending tmux ends its namespace, and that is waited for: nothing writes to the home folder afterwards.
		if t.command("kill-server").Run() == nil {
			<-s.exited
		}
	})
	s.findTools()
	return t
}

func (t Terminal) command(args ...string) *exec.Cmd {
	cmd := exec.Command("tmux", append([]string{"-N", "-u", "-S", socket}, args...)...)
	cmd.Dir, cmd.Env = t.session.work, t.session.env
	return cmd
}

func (t Terminal) tmux(args ...string) string {
	t.session.tb.Helper()
	output, err := t.command(args...).CombinedOutput()
	if err != nil {
		t.session.tb.Fatalf("tmux %q: %v: %s", args, err, output)
	}
	return string(output)
}

// Shows reports whether all the parts are on the screen now.
func (t Terminal) Shows(parts ...string) bool {
	t.session.tb.Helper()
	screen := t.tmux("capture-pane", "-p")
	for _, part := range parts {
		if !strings.Contains(screen, part) {
			return false
		}
	}
	return true
}

// Await waits until all the parts are on the screen at once, and logs that screen.
func (t Terminal) Await(parts ...string) {
	t.session.tb.Helper()
	t.session.await(strings.Join(parts, " and "), func() bool { return t.Shows(parts...) })
	t.session.tb.Logf("the screen:\n%s", t.tmux("capture-pane", "-p"))
}

// Press presses a key once, by its name in tmux.
func (t Terminal) Press(key string) {
	t.session.tb.Helper()
	t.tmux("send-keys", key)
}

// PressUntil presses a key again and again until a condition holds, since a form that has just opened may ignore it.
func (t Terminal) PressUntil(key string, holds func() bool) {
	t.session.tb.Helper()
	var pressed time.Time
	t.session.await("the effect of "+key, func() bool {
		if holds() {
			return true
		}
		if time.Since(pressed) > time.Second {
			t.Press(key)
			pressed = time.Now()
		}
		return false
	})
}
