package tests

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
)

// behindASilentPhone is a linked world in which an export of Marcos waits until the fault is cleared.
func behindASilentPhone(t *testing.T) *world {
	t.Helper()
	w, c := linked(t)
	c.close()
	w.run("config", "set", "backfill_timeout", "2m")
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	return w
}

// askingExport returns the ID of the newest job, once that is asking the phone.
func (c *client) askingExport() (id string) {
	c.w.Helper()
	c.w.eventually("an export to ask the phone", func() bool {
		list := as[struct{ Jobs []json.RawMessage }](c.w, c.call("jobs", `{}`).raw).Jobs
		if len(list) == 0 {
			return false
		}
		id = as[result](c.w, string(list[0])).JobID
		return as[exportReport](c.w, string(list[0])).Progress.Stage == "asking_phone"
	})
	return id
}

func TestAnExportReportsProgressAndKeepsWhatItHasWhenStopped(t *testing.T) {
	w := behindASilentPhone(t)
	notices := make(chan *mcp.ProgressNotificationParams, 100)
	c := w.serveTo(&mcp.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { notices <- r.Params }})
	c.settle()
	params := &mcp.CallToolParams{Name: "whatsapp_get_chat", Arguments: json.RawMessage(`{"request": {"selector": "Marcos"}}`)}
	params.SetProgressToken("marcos")
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	go c.session.CallTool(ctx, params) //nolint:errcheck // it is given up below
	w.eventually("a notification", func() bool { return len(notices) > 0 })
	notice := <-notices
	w.equal("token", notice.ProgressToken, "marcos")
	w.contains("progress", notice.Message, "asking phone: 16 messages, back to ")

	giveUp() // which ends the call, and not the job
	other := w.serve()
	id := other.askingExport()
	cancelled := other.awaitJob(other.call("jobs", `{"op": "cancel", "job_id": %s}`, id))
	w.equal("cancelled", fmt.Sprint(cancelled.Status, " ", cancelled.Coverage.verdict(), " ", cancelled.MessageCount), "cancelled partial cancelled 16")
	w.equal("in the file", w.validExport(w.content(cancelled.Files[0])).Coverage.verdict(), "partial cancelled")
	w.equal("waiting afterwards", c.call("jobs", `{"op": "wait", "job_id": %s}`, id).raw, cancelled.raw)

	w.equal("out of time", c.export(`{"selector": "Marcos", "max_seconds": 1}`).Coverage.verdict(), "partial time_budget")
}

func TestAnExportIsResumedAfterAKill(t *testing.T) {
	w := behindASilentPhone(t)
	command := w.start("export", "Marcos", "--format", "txt")
	w.eventually("progress", func() bool { return strings.Contains(command.stderr.String(), "asking phone: ") })
	command.kill()
	w.fault(sandbox.Clear, 1)

	w.start("sync")
	w.eventually("the export, with nobody asking for it", func() bool {
		folders, err := os.ReadDir(w.inProfile("exports"))
		return err == nil && len(folders) == 1 && strings.HasPrefix(folders[0].Name(), "e_")
	})
	c := w.serve()
	all := as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs
	w.equal("jobs", len(all), 1)
	resumed := c.awaitJob(all[0])
	w.equal("resumed", resumed.Status+" "+resumed.Coverage.verdict(), "done complete start_of_history")
	w.contains("the oldest message", w.content(resumed.Files[0]), "Contrato assinado")
	w.run("verify", w.inProfile("exports", resumed.ExportID))
}

func TestRepeatReadsThePeriodAnewNowAndOnASchedule(t *testing.T) {
	w, c := chatWithAna(t, sandbox.Message{Text: "primeira"})
	first := c.export(`{"selector": "Ana", "period": "últimas 3 horas", "format": "csv"}`)
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "segunda"})
	arrived := time.Now().Unix()
	c.settle()
	w.eventually("the next second", func() bool { return time.Now().Unix() > max(arrived, first.Period.To.Unix()) })

	again := c.awaitJob(c.call("jobs", `{"op": "repeat", "job_id": %s}`, first.JobID))
	w.equal("a new export", again.JobID != first.JobID && again.ExportID != first.ExportID && again.Period.To.After(first.Period.To), true)
	w.equal("repeated", fmt.Sprint(again.Format, again.MessageCount), "csv2")
	w.content(first.Files[0])

	w.run("config", "set", "approval", "phrase")
	start := time.Now().Add(time.Second).Truncate(time.Second).In(zone)
	plan := c.call("jobs", `{"op": "repeat", "job_id": %s, "every": "day", "at": %s}`, first.JobID, start.Format("2006-01-02T15:04:05"))
	w.equal("planned", plan.Status, "scheduled")
	c.kill()
	c = w.serve()
	var state exportReport
	w.eventually("the first run", func() bool {
		state = as[exportReport](w, c.call("jobs", `{"job_id": %s}`, plan.JobID).raw)
		return state.Schedule.Runs == 1
	})
	w.equal("until the next", state.Schedule.NextAt.Sub(start), 24*time.Hour)
	ran := c.awaitJob(c.call("jobs", `{"job_id": %s}`, state.Schedule.LastJobID))
	w.equal("scheduled export", fmt.Sprint(ran.Status, ran.MessageCount), "done2")
	w.equal("its period", ran.Period.From.Equal(start.Add(-3*time.Hour)), true)
	w.equal("cancelled", c.call("jobs", `{"op": "cancel", "job_id": %s}`, plan.JobID).Status, "cancelled")

	c.refuses("invalid_request", "jobs", `{"op": "repeat", "job_id": %s, "at": "2020-01-01T08:00"}`, first.JobID)
	action := c.call("send_message", `{"selector": "Ana", "text": "Bom dia"}`)
	c.refuses("invalid_request", "jobs", `{"op": "repeat", "action_id": %s, "every": "day"}`, action.ActionID)
	c.close()
	w.contains("with no worker", w.try("call", "jobs", request(`{"op": "repeat", "job_id": %s, "every": "day"}`, first.JobID)).stdout, "nothing was scheduled")
}

func TestExportDrawsABarOnATerminal(t *testing.T) {
	w, _ := chatWithAna(t, sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Voice, Data: []byte("only on the phone"), Expired: true}})
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.run("config", "set", "backfill_timeout", "2m")
	cmd := exec.CommandContext(t.Context(), w.binary, "export", "Ana", "--include-media", "--backfill=false")
	cmd.Env = w.env
	terminal, err := pty.Start(cmd)
	w.ok(err)
	defer terminal.Close()
	var screen output
	go io.Copy(&screen, terminal) //nolint:errcheck // it ends with the command
	w.eventually("the bar", func() bool {
		return regexp.MustCompile(`\rfetching media +0% \| +\| \(0/1\)`).MatchString(screen.String())
	})
	w.ok(cmd.Process.Signal(os.Interrupt))
	w.eventually("what becomes of the job", func() bool { return strings.Contains(screen.String(), "goes on when") })
	w.equal("exit", fmt.Sprint(cmd.Wait()), "exit status 1")
}
