package tests

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
)

const (
	repeatHourly   = `{"op": "repeat", "job_id": %s, "every": "hour"}`
	repeatApproved = `{"op": "repeat", "action_id": %s}`
)

// The binary under test resolves no name, so a fetch that is attempted fails.
func TestAPersonSeesTheWholeURLBeforeItIsFetched(t *testing.T) {
	w, c := sender(t)
	w.run("config", "set", "approval", "phrase")
	address := "https://loja.invalid/tabela.pdf?codigo=" + strings.Repeat("7", 600) + "&fim"
	asked := c.call("send_message", `{"selector": "Ana Lima", "file": %s}`, address)
	w.contains("the hint", asked.Hint, "Nothing has been fetched")
	w.equal("on the phrase alone", c.confirm(asked).Status, "awaiting_approval")
	screen, status := w.approveAtTerminal(asked, "sim\n")
	w.contains("the terminal", fmt.Sprint(status, screen), address)
	c.refusesToConfirm("media_unavailable", asked)
	w.contains("the record", c.history(asked), "approved at a terminal")
	w.equal("afterwards", c.confirm(asked).Status, "failed")
	w.equal("frames", w.frames(), 0)
}

func (c *client) schedules() (n int) {
	c.w.Helper()
	for _, job := range as[struct{ Jobs []result }](c.w, c.call("jobs", `{}`).raw).Jobs {
		if job.Status == "scheduled" {
			n++
		}
	}
	return n
}

func TestARecurringExportWaitsForAPersonEvenWhenSendingIsOff(t *testing.T) {
	w, first := chatWithAna(t, sandbox.Message{Text: "oi"})
	first.close()
	w.run("config", "set", "read_only", "true")
	c := w.serve()
	export := c.export(`{"selector": "Ana", "format": "html", "period": "ontem"}`).JobID
	asked := c.call("jobs", repeatHourly, export)
	w.equal("asked", asked.Status, "awaiting_approval")
	w.equal("the question when the call is repeated", c.call("jobs", repeatHourly, export).ActionID, asked.ActionID)
	w.equal("by its ID", c.call("jobs", repeatApproved, asked.ActionID).Status, "awaiting_approval")
	w.equal("schedules before the yes", c.schedules(), 0)

	screen, _ := w.approveAtTerminal(asked, "sim\n")
	for _, part := range []string{"Ana", "A cada hora", "html, com anexos, ontem", "pasta exports do perfil default"} {
		w.contains("the question", screen, part)
	}
	w.equal("another interval on that yes", c.call("jobs", `{"op": "repeat", "job_id": %s, "every": "day"}`, export).Status, "awaiting_approval")
	plan := c.call("jobs", repeatHourly, export)
	w.equal("after the yes", plan.Status, "scheduled")
	w.equal("by its ID again", c.call("jobs", repeatApproved, asked.ActionID).JobID, plan.JobID)
	w.contains("the record", c.history(asked), "approved at a terminal")
	w.contains("doctor", w.findings()["exports"].Detail, plan.JobID+", every hour")

	second := c.call("jobs", repeatHourly, plan.JobID)
	w.equal("a schedule of the schedule", second.Status, "awaiting_approval")
	w.approveAtTerminal(second, "não\n")
	w.equal("declined", c.call("jobs", repeatApproved, second.ActionID).Status, "cancelled")
	w.equal("schedules", c.schedules(), 1)
}

func TestAYesThatWasOpenInABackupAllowsNothing(t *testing.T) {
	w, c := sender(t)
	asked := c.call("jobs", repeatHourly, c.export(`{"selector": "Ana Lima"}`).JobID)
	w.approveAtTerminal(asked, "sim\n")
	backup := w.backUp()
	c.close()
	w.restore(backup)
	w.equal("once restored", w.serve().call("jobs", repeatApproved, asked.ActionID).Status, "cancelled")
	w.equal("actions in doubt", w.findings()["actions"].Status, "ok")
}

func TestPermitsAreAskedInTheClientsForm(t *testing.T) {
	w, first := sender(t)
	export := first.export(`{"selector": "Ana Lima"}`).JobID
	for _, version := range []string{oldProtocol, newProtocol} {
		asked := make(chan string, 4)
		c := w.serveSpeaking(version, answering(func(_ context.Context, form *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			asked <- form.Message
			return accepted(true), nil
		}))
		if got := c.call("jobs", repeatHourly, export).Status; got != "scheduled" || len(asked) != 1 {
			t.Fatalf("%s: %s after %d forms", version, got, len(asked))
		}
		w.contains("the schedule's form", <-asked, "json, sem anexos")
		c.refusesToConfirm("media_unavailable", c.call("send_message", `{"selector": "Ana Lima", "file": "https://loja.invalid/a.pdf"}`))
		w.contains("the URL's form", <-asked, "https://loja.invalid/a.pdf")
	}
	w.equal("schedules", first.schedules(), 2)
}
