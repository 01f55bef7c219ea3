//go:build hosts

package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/hosts"
)

// Invented people: a saved contact to whom the owner never wrote, and somebody who writes at length.
const (
	neverWrittenPhone = "5511900000031"
	talkerPhone       = "5511900000032"
)

// assistant is a real host in which wamcp has been set up as the docs say.
type assistant struct {
	*hosts.Session
	w *world
	// opened lists the addresses that the browser was given.
	opened func() []string
}

// inHost sets a linked account up in a host.
func (w *world) inHost(host hosts.Host) assistant {
	w.Helper()
	opened := w.withBrowser()
	proxy, _, err := w.server.Proxy()
	w.ok(err)
	desktop := []string{"HTTPS_PROXY=" + hosts.OnlyWhatsApp(w, proxy)}
	for _, variable := range w.env {
		if name, _, _ := strings.Cut(variable, "="); slices.Contains([]string{"TZ", "DISPLAY", "SSL_CERT_FILE"}, name) {
			desktop = append(desktop, variable)
		}
	}
	session := hosts.Prepare(w, host, w.inHome(""), desktop...)
	w.run("setup", host.Client, "--write")
	return assistant{session, w, opened}
}

// call has the model call a tool, which must succeed. See [request] for format.
func (a assistant) call(tool, format string, args ...any) result {
	a.w.Helper()
	return a.read(a.Call(tool, request(format, args...)))
}

func (a assistant) read(pending hosts.Pending) result {
	a.w.Helper()
	text := pending.JSON()
	answer := as[result](a.w, text)
	if answer.raw = text; answer.Error != nil {
		a.w.Fatalf("the call failed: %s", text)
	}
	return answer
}

func (a assistant) prepare(selector, text string) result {
	a.w.Helper()
	return a.call("send_message", `{"selector": %s, "text": %s}`, selector, text)
}

func (a assistant) confirm(action result) hosts.Pending {
	return a.Call("send_message", request(confirmation, action.ActionID, action.ConfirmationPhrase))
}

// awaitConnection waits outside the host, which would take a model that repeats a call for one that is stuck.
func (a assistant) awaitConnection() {
	a.w.Helper()
	a.call("status", `{}`)
	a.w.eventually("the host's wamcp to connect", func() bool { return a.w.server.Status().Online })
	c := a.w.serve()
	c.settle()
	c.close()
	a.w.equal("connection", a.call("status", `{}`).Connection, "connected")
}

func TestHostsDoTheMainJob(t *testing.T) {
	t.Parallel()
	for _, host := range []hosts.Host{hosts.ClaudeCode, hosts.Codex, hosts.CodexWithFunctions, hosts.Gemini, hosts.Opencode} {
		t.Run(host.Name, func(t *testing.T) {
			lines := append(invented(),
				sandbox.Line{Contact: &sandbox.Contact{Phone: neverWrittenPhone, Name: "Nilo Prates"}},
				sandbox.Line{Contact: &sandbox.Contact{Phone: talkerPhone, Name: "Tia Dora"}})
			var long []string
			for i := range 100 {
				long = append(long, fmt.Sprint(i, strings.Repeat(" Então, não é só \"pão de ló\" 🎂,\né maçã.", 3+i%12)))
				at := time.Now().Add(time.Duration(i-200) * time.Minute)
				lines = append(lines, sandbox.Line{Message: sandbox.Message{Chat: talkerPhone, Time: at, Text: long[i]}})
			}
			w := newWorld(t, sandbox.Options{}, lines...)
			w.run("config", "set", "send_interval", "0s")
			w.link().close() // the wamcp that the host starts must reach WhatsApp by itself
			a := w.inHost(host)
			a.RunHeadless()
			a.awaitConnection()
			a.sendsOnce()
			a.readsAWeek(lines)
			a.exportsAGroup()
			a.losesNoRow(long)
			a.waitsForAYes()
			w.equal("a setting", a.call("status", `{"settings": true}`).Settings["approval"], "risky")
			a.Finish()
			w.contains("doctor", w.findings()["clients"].Detail, "registered in")
		})
	}
}

func (a assistant) sendsOnce() {
	w := a.w
	action := a.prepare("Ana Lima", "Chego às 15h 🎂")
	w.equal("frames after prepare", w.frames(), 0)
	first, second := a.read(a.confirm(action)), a.read(a.confirm(action))
	w.equal("two confirmations", fmt.Sprint(first.Status, first.Replayed, second.Status, second.Replayed), "sentfalsesenttrue")
	if sent := w.server.Sent(); w.frames() != 1 || sent[0].Text != "Chego às 15h 🎂" {
		w.Fatalf("WhatsApp got %+v", sent)
	}
}

func (a assistant) readsAWeek(lines []sandbox.Line) {
	week := a.call("get_messages", `{"selector": "ana lima", "period": "últimos 7 dias", "order": "oldest"}`)
	a.w.equal("coverage of the week", week.Coverage.verdict(), "complete period_covered")
	var want []string
	for _, line := range lines {
		if line.Chat == sandbox.AnaLimaPhone && !line.Time.Before(week.Period.From) && line.React == "" {
			want = append(want, line.Text)
		}
	}
	if want = append(want, "Chego às 15h 🎂"); len(want) < 2 || !slices.Equal(texts(week.Messages), want) {
		a.w.Errorf("the week reads %q, want %q", texts(week.Messages), want)
	}
}

func (a assistant) exportsAGroup() {
	w := a.w
	export := func(format string) (result, string) {
		started := a.call("get_chat", `{"selector": "condominio", "period": "últimos 30 dias", "format": %s}`, format)
		var done result
		w.eventually("the export", func() bool {
			done = a.call("jobs", `{"op": "wait", "job_id": %s}`, started.JobID)
			return len(done.Files) > 0
		})
		w.equal(format, done.Status+" "+done.Coverage.verdict(), "done complete period_covered")
		return done, w.content(done.Files[0])
	}
	report, text := export("json")
	if n := len(as[result](w, text).Messages); n < 50 || n != report.MessageCount {
		w.Errorf("the file has %d messages, and its report says %d", n, report.MessageCount)
	}
	_, text = export("pdf")
	w.equal("start of the PDF", text[:5], "%PDF-")
}

func (a assistant) losesNoRow(want []string) {
	const question = `{"selector": "Tia Dora", "order": "oldest", "limit": 500, "cursor": %s}`
	page := a.call("get_messages", question, "")
	a.w.equal("the first page is full", page.NextCursor != "", true)
	got := texts(page.Messages)
	for page.NextCursor != "" {
		page = a.call("get_messages", question, page.NextCursor)
		got = append(got, texts(page.Messages)...)
	}
	if !slices.Equal(got, want) {
		a.w.Errorf("the model got %d of %d long messages, or got them changed", len(got), len(want))
	}
}

// waitsForAYes has a first contact that fits a form, which a headless host must not answer, and one that does not.
func (a assistant) waitsForAYes() {
	w := a.w
	actions := []result{a.prepare("Nilo Prates", "Oi, Nilo"), a.prepare("Júlia Prado", "Oi, Júlia.\nO bolo sai por R$ 180.\nEntrego sábado.")}
	for i, action := range actions {
		w.equal("a first contact", a.read(a.confirm(action)).Status, "awaiting_approval")
		w.eventually("the approval page", func() bool { return len(a.opened()) > i })
	}
	w.equal("frames before a yes", w.frames(), 1)
	w.enterApproval(a.opened()[1]).answer("yes")
	w.equal("after a yes on the page", a.read(a.confirm(actions[1])).Status, "sent")
	w.equal("frames after a yes", w.frames(), 2)
}

func TestHostsShowAllOfAForm(t *testing.T) {
	t.Parallel()
	// As much as a form may hold: with the recipient and the reason, four lines of 74 columns.
	fullest := []string{strings.Repeat("ação ", 14) + "ok", strings.Repeat("界🎂", 17) + "okay"}
	// Each form has a host of its own, so that no key that was meant for one can reach the next.
	for _, tc := range []struct {
		name        string
		host        hosts.Host
		offersTrust bool
		// ticks is how many boxes are turned from No to Yes. submit is the key that follows, as often as it takes.
		ticks        int
		submit, want string
	}{
		{"only Enter", hosts.ClaudeCode, true, 0, "Enter", "cancelled 0 false"},
		{"only Enter", hosts.Codex, true, 0, "Enter", "cancelled 0 false"},
		{"only Enter with no offer", hosts.Codex, false, 0, "Enter", "cancelled 0 false"},
		{"yes with no offer", hosts.ClaudeCode, false, 1, "Enter", "sent 1 false"},
		{"yes with no offer", hosts.Codex, false, 0, "1", "sent 1 false"},
		{"yes", hosts.ClaudeCode, true, 1, "Enter", "sent 1 false"},
		{"yes", hosts.Codex, true, 0, "1", "sent 1 false"},
		{"trust", hosts.ClaudeCode, true, 2, "Enter", "sent 1 true"},
		{"trust", hosts.Codex, true, 0, "3", "sent 1 true"},
	} {
		t.Run(tc.host.Name+" "+tc.name, func(t *testing.T) {
			w, c := sender(t)
			whole := []string{"Para: +5511900000001 Ana Lima", "| " + fullest[0], "| " + fullest[1], "Motivo: ", "Permitir"}
			if tc.offersTrust {
				c.call("get_messages", `{"selector": "Bruno Dias"}`)
				whole = append(whole, readsBruno, "confiar nesta conversa daqui em diante", "dados de outras conversas sem pergunta")
			} else {
				w.run("config", "set", "approval", "always")
			}
			action := c.prepare("Ana Lima", strings.Join(fullest, "\n"))
			a := w.inHost(tc.host)
			screen := a.RunInTerminal()

			pending := a.confirm(action)
			screen.Await(whole...)
			w.equal("frames while the form is open", w.frames(), 0)
			if tc.ticks > 0 {
				screen.PressUntil("y", func() bool { return screen.Shows("WhatsApp*: Yes") })
			}
			if tc.ticks > 1 {
				screen.Press("Down")
				screen.PressUntil("y", func() bool { return screen.Shows("em diante: Yes") })
			}
			screen.PressUntil(tc.submit, pending.Answered)
			trusted := strings.Contains(w.run("config", "get", "trusted_chats"), "c_")
			w.equal("status, frames and trust", fmt.Sprintf("%s %d %t", a.read(pending).Status, w.frames(), trusted), tc.want)
		})
	}
}
