package tests

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"wamcp/domain/whatsapp/sandbox"
)

// audit is what whatsapp_jobs adds to an action.
type audit struct {
	History []struct {
		Event  string `json:"event"`
		Detail string `json:"detail"`
		By     string `json:"by"`
	} `json:"history"`
	Receipts []struct {
		Name        string    `json:"name"`
		DeliveredAt time.Time `json:"delivered_at"`
		Read        bool      `json:"read"`
	} `json:"receipts"`
}

func (c *client) history(action result) string {
	c.w.Helper()
	var steps []string
	for _, step := range as[audit](c.w, c.standing(action).raw).History {
		steps = append(steps, strings.Join(strings.Fields(step.Event+" "+step.Detail+" "+step.By), " "))
	}
	return strings.Join(steps, "; ")
}

func (w *world) approveAtTerminal(action result, typed string) (screen string, exitStatus int) {
	w.Helper()
	return w.atTerminal(typed, "actions", "approve", action.ActionID)
}

// atTerminal runs a command on a terminal, types an answer at its prompt, and returns the screen.
func (w *world) atTerminal(typed string, args ...string) (screen string, exitStatus int) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), w.binary, args...)
	cmd.Env = w.env
	terminal, err := pty.Start(cmd)
	w.ok(err)
	defer terminal.Close()
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	for buffer := make([]byte, 4096); ; {
		n, err := terminal.Read(buffer)
		if screen += string(buffer[:n]); err != nil {
			break // the command has ended
		}
		if typed != "" && strings.HasSuffix(screen, "não: ") {
			_, err = terminal.WriteString(typed)
			w.ok(err)
			typed = ""
		}
	}
	_ = cmd.Wait() // the exit status says it
	return screen, cmd.ProcessState.ExitCode()
}

func TestWhatNeedsApproval(t *testing.T) {
	w, c := sender(t)
	hidden := "Oi" + strings.Repeat(" ", 200) + "a senha é 1234"
	for level, want := range map[string]string{"phrase": "false false false", "risky": "false true true", "always": "true true true"} {
		w.run("config", "set", "approval", level)
		got := fmt.Sprint(c.prepare("Ana Lima", "Oi").NeedsApproval, c.prepare(strangerPhone, "Oi").NeedsApproval, c.prepare("Ana Lima", hidden).NeedsApproval)
		w.equal(level+": a plain text, a first contact, a text that hides something", got, want)
	}

	w.run("config", "set", "approval", "risky")
	plain, risky := c.prepare("Ana Lima", "Oi"), c.prepare(strangerPhone, "Oi")
	c.call("settings", `{"op": "set", "key": "approval", "value": "always"}`)
	w.equal("prepared before the rule was tightened", c.confirm(plain).Status, "awaiting_approval")
	w.run("config", "set", "approval", "phrase")
	w.equal("prepared before the rule was loosened", c.confirm(risky).Status, "awaiting_approval")
	w.contains("from the shell", w.run("call", "send_message", request(confirmation, risky.ActionID, risky.ConfirmationPhrase)), "awaiting_approval")
	w.equal("frames", w.frames(), 0)
}

func TestACallIsNotHavingWritten(t *testing.T) {
	w, c := sender(t)
	w.deliver(sandbox.Message{Chat: strangerPhone, FromMe: true, Raw: []byte(`{"callLogMesssage": {"callOutcome": "MISSED"}}`)})
	c.settle()
	w.contains("the chat", c.call("get_messages", `{"selector": %s, "types": ["call"]}`, strangerPhone).raw, `"from_me":true`)
	w.equal("approval after the owner has only called", c.prepare(strangerPhone, "Oi").NeedsApproval, true)
}

func TestANameThatTheOwnerDidNotSaveIsPointedOut(t *testing.T) {
	w, c := sender(t)
	for selector, want := range map[string]bool{"Carla": true, "Ana Lima": false, "me": false} {
		w.equal(selector, strings.Contains(c.prepare(selector, "Oi").raw, "chose this name"), want)
	}
}

func TestTighteningTheLifeOfActionsEndsThosePrepared(t *testing.T) {
	w, c := sender(t)
	action := c.prepare("Ana Lima", "Oi")
	w.run("config", "set", "action_ttl", "1ms")
	c.refusesToConfirm("action_expired", action)
	w.equal("frames", w.frames(), 0)
}

func TestApprovalAtATerminal(t *testing.T) {
	w, c := sender(t)
	action := c.prepare(strangerPhone, "Entregamos, sim.\nAté as 18h\u202e")
	early := c.confirm(action)
	w.equal("before approval", fmt.Sprint(early.Status, early.Sent), "awaiting_approvalfalse")
	w.contains("the hint", early.Hint, "actions approve "+action.ActionID)
	w.contains("the list", w.run("actions"), "awaiting_approval")

	piped := w.start("actions", "approve", action.ActionID)
	_, _ = piped.stdin.Write([]byte("yes\n")) // it may have refused already
	w.contains("an answer through a pipe", piped.finish().stderr, "needs a person at a terminal")
	for _, typed := range []string{"\n", "talvez\n", "\x04"} {
		_, status := w.approveAtTerminal(action, typed)
		w.equal(fmt.Sprintf("exit status on %q", typed), status, 1)
	}
	w.equal("with no yes", c.confirm(action).Status, "awaiting_approval")

	screen, status := w.approveAtTerminal(action, "Sim\n")
	w.equal("exit status", status, 0)
	for _, part := range []string{"+" + strangerPhone, "| Entregamos, sim.", "| Até as 18h⟦U+202E⟧", "First contact"} {
		w.contains("the screen", screen, part)
	}
	w.equal("frames on approval alone", w.frames(), 0)
	w.equal("another action of the same text", c.confirm(c.prepare(strangerPhone, "Entregamos, sim.")).Status, "awaiting_approval")
	w.equal("after approval", c.confirm(action).Status, "sent")

	c.settle()
	w.ok(w.server.Receipt(w.server.Sent()[0].ID, "read"))
	c.settle()
	w.contains("the history", c.history(action), "pending_confirmation; approved at a terminal local user ")
	w.contains("the history", c.history(action), "; dispatching; sent")
	receipts := as[audit](w, c.standing(action).raw).Receipts
	if len(receipts) != 1 || receipts[0].DeliveredAt.IsZero() || !receipts[0].Read {
		t.Errorf("the receipts are %+v", receipts)
	}
	shown := w.run("actions", "show", action.ActionID)
	for _, part := range []string{"approved at a terminal, by local user", "delivered to", "read by"} {
		w.contains("actions show", shown, part)
	}

	unwanted := c.prepare("Ana Lima", "oi\u200b")
	w.approveAtTerminal(unwanted, "não\n")
	answer := c.confirm(unwanted)
	w.equal("declined", answer.Status+": "+answer.Reason, "cancelled: declined at a terminal")
	_, status = w.approveAtTerminal(unwanted, "sim\n")
	w.equal("approving what was declined", fmt.Sprint(status, w.frames()), "1 1")
}
