package tests

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"wamcp/domain/whatsapp/sandbox"
)

// menuScreen is `wamcp configure` on a terminal.
type menuScreen struct {
	w        *world
	cmd      *exec.Cmd
	terminal *os.File
	screen   output
	// seen is how much of the screen came before the last keys.
	seen int
}

func (w *world) configure() *menuScreen {
	w.Helper()
	v := &menuScreen{w: w, cmd: exec.CommandContext(w.Context(), w.binary, "configure")}
	v.cmd.Env = append([]string{"TERM=xterm", "LANG=C.UTF-8"}, w.env...)
	var err error
	v.terminal, err = pty.StartWithSize(v.cmd, &pty.Winsize{Rows: 30, Cols: 100})
	w.ok(err)
	go io.Copy(&v.screen, v.terminal) //nolint:errcheck // it fails when the command ends
	w.Cleanup(func() {
		v.terminal.Close()
		if w.Failed() {
			w.Logf("the terminal: %q", v.screen.String())
		}
	})
	return v
}

// at waits for a question to be drawn, and types keys.
func (v *menuScreen) at(question, keys string) {
	v.w.Helper()
	v.w.eventually(question, func() bool { return strings.Contains(v.screen.String()[v.seen:], question) })
	v.seen = len(v.screen.String())
	_, err := v.terminal.WriteString(keys)
	v.w.ok(err)
}

func (v *menuScreen) exitStatus() int {
	defer time.AfterFunc(patience, func() { _ = v.cmd.Process.Kill() }).Stop()
	_ = v.cmd.Wait() // the exit status says it
	return v.cmd.ProcessState.ExitCode()
}

const mainMenu, enter, down, escape = "wamcp, profile default", "\r", "\x1b[B", "\x1b"

func TestConfigureSetsTheRules(t *testing.T) {
	w, c := sender(t, sandbox.Line{Contact: &sandbox.Contact{Phone: "5521900007777", Name: "João Conceição"}})
	id := func(selector string) string { return c.prepare(selector, "oi").Target.ID }
	chosen := id("João") + "," + id("Carla") + "\n"
	w.contains("without a terminal", w.try("configure").stderr, "needs a terminal")

	v := w.configure()
	v.at(mainMenu, "approval"+enter)
	v.at("Which sends", "always"+enter)
	v.at(mainMenu, "chats write"+enter)
	v.at("Save with none", "CONCEICAO joao"+enter+"ana"+enter+strangerPhone[4:9]+"-"+strangerPhone[9:]+enter+"ana"+enter+enter)
	v.at(mainMenu, "may read"+enter)
	v.at("Save with none", "bruno"+enter+escape)
	v.at(mainMenu, "inbox"+enter)
	v.at("ticked: nobody", "bruno"+enter+enter)
	v.at(mainMenu, "done"+enter)
	w.equal("the exit status", v.exitStatus(), 0)
	w.equal("approval", w.run("config", "get", "approval"), "always\n")
	w.equal("what was saved", w.run("config", "get", "send_allow"), chosen)
	w.equal("the people", w.run("config", "get", "inbox_from"), c.call("find", `{"scope": "contacts", "query": "Bruno"}`).Contacts[0].ID+"\n")
	w.equal("what was abandoned", w.run("config", "get", "read_allow"), "\n")

	v = w.configure()
	v.at(mainMenu, "chats write"+enter)
	v.at("Save 2", down+enter+"\x03")
	w.equal("the exit status after Ctrl-C", v.exitStatus(), 1)
	w.equal("what was interrupted", w.run("config", "get", "send_allow"), chosen)
}

func TestConfigureLinksAndUnlinks(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	v := w.configure()
	v.at("not linked", "to type"+enter)
	v.at("The phone's number", "123"+enter)
	v.at("not linked", enter)
	v.at("The phone's number", "+55 11 90000-0000"+enter)
	code := regexp.MustCompile(`and type:\s+(\S+)\s`)
	w.eventually("the code", func() bool { return code.MatchString(v.screen.String()) })
	w.ok(w.server.PairCode(code.FindStringSubmatch(v.screen.String())[1]))
	v.at("default: linked to", "unlink"+enter)
	v.at("Unlink?", "yes"+enter)
	v.at("not linked", escape)
	w.equal("the exit status", v.exitStatus(), 0)
	w.equal("the linked device", w.server.Status().Device, "")
}
