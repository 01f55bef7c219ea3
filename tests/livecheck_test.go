package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"wamcp/domain/whatsapp/sandbox"
)

// liveReport is what `doctor --live` prints.
type liveReport struct {
	OK          bool
	Checks      []finding
	Unsupported []struct {
		Kind  string
		Count int
	}
	ByHand []string `json:"by_hand"`
}

// named lists the checks that have a status.
func (r liveReport) named(status string) string {
	var names []string
	for _, check := range r.Checks {
		if check.Status == status {
			names = append(names, check.Name)
		}
	}
	return strings.Join(names, " ")
}

func (r liveReport) detail(name string) string {
	for _, check := range r.Checks {
		if check.Name == name {
			return check.Detail
		}
	}
	return ""
}

// liveWorld is a linked account with a test group, in which the owner has posted, and with no process running.
func liveWorld(t *testing.T) *world {
	t.Helper()
	post := func(daysAgo int, m sandbox.Message) sandbox.Line {
		m.Chat, m.Time = choir, time.Now().AddDate(0, 0, -daysAgo)
		return sandbox.Line{Message: m}
	}
	w, c := withCast(t,
		post(9, sandbox.Message{FromMe: true, Text: "ensaio sigiloso"}),
		post(7, sandbox.Message{Sender: bia, Raw: json.RawMessage(`{"chat": {"displayName": "sigiloso"}}`)}),
		post(6, sandbox.Message{Sender: caio, Raw: json.RawMessage(`{"chat": {"displayName": "sigiloso"}}`)}),
		post(3, sandbox.Message{FromMe: true, Text: "partitura sigilosa", Media: &sandbox.Media{Kind: "image", Mime: "image/png", Data: []byte("an invented picture")}}),
		sandbox.Line{Message: sandbox.Message{Chat: sandbox.OwnerPhone, FromMe: true, Text: "lembrete sigiloso", Time: time.Now().AddDate(0, 0, -2)}},
	)
	c.close()
	w.run("config", "set", "backfill_timeout", patience.String())
	return w
}

var livePrivate = regexp.MustCompile(`(?i)\b(coral|bia|caio|duda|renata|campos)\b|sigilos|\d{7}|@|\b[a-z]_[0-9a-z]{10}\b`)

// shareable fails the test if a text holds a name, a number, an ID, a message or a path.
func (w *world) shareable(text string) {
	w.Helper()
	if found := livePrivate.FindString(text); found != "" || strings.Contains(text, filepath.Dir(w.dataDir)) {
		w.Errorf("the output is private, by %q or by a path:\n%s", found, text)
	}
}

// checkLive runs the live check, and holds it to its own rules.
func (w *world) checkLive(group string, flags ...string) liveReport {
	w.Helper()
	done := w.try(append([]string{"doctor", "--json", "--live", group}, flags...)...)
	w.shareable(done.stdout + done.stderr)
	report := as[liveReport](w, done.stdout)
	passed := report.named("fail") == ""
	w.equal("the verdict", fmt.Sprint(report.OK, done.status == 0), fmt.Sprint(passed, passed))
	w.Cleanup(func() {
		if w.Failed() {
			w.Logf("%v", report.Checks)
		}
	})
	return report
}

func TestLiveCheckOnAnAccountThatWorks(t *testing.T) {
	w := liveWorld(t)
	report := w.checkLive("Coral")
	w.equal("what held", report.named("ok"), "connection version first_sync names lookup group older no_holes export photo unsupported")
	w.equal("what was skipped", report.named("skip"), "send receipt self_send self_receipt")
	w.equal("unsupported messages", fmt.Sprint(report.Unsupported), "[{chat 2}]")
	w.contains("what is left to a person", strings.Join(report.ByHand, " "), "keeps notifying")
	w.equal("frames without --send", w.frames(), 0)

	c := w.serve() // now another process holds the connection
	c.settle()
	report = w.checkLive("Coral", "--send")
	w.equal("what failed", report.named("fail"), "")
	w.equal("what was skipped, with the photo on disk", report.named("skip"), "photo")
	var chats []string
	for _, sent := range w.server.Sent() {
		chats = append(chats, fmt.Sprint(sent.Chat, " ", sent.Frames))
	}
	w.equal("what was sent", strings.Join(chats, ", "), choir+" 1, "+sandbox.OwnerPhone+" 1")
	w.equal("actions in the ledger", strings.Count(w.run("actions", "list"), " sent "), 2)

	text := w.run("doctor", "--live", "Coral")
	w.shareable(text)
	for _, words := range []string{"OK    older ", "SKIP  send ", " 2  chat\n", "- [ ] The phone keeps notifying"} {
		w.contains("the report", text, words)
	}
}

func TestLiveCheckFindsWhatDoesNotHold(t *testing.T) {
	t.Parallel()
	faults := func(kinds ...sandbox.FaultKind) func(*world) {
		return func(w *world) {
			for _, kind := range kinds {
				w.fault(kind, sandbox.Always)
			}
		}
	}
	for name, test := range map[string]struct {
		arrange      func(*world)
		send         bool
		fails, words string
	}{
		"no login": {faults(sandbox.LoginFailure), true, "connection", "the state is outdated"},
		"no version": {func(w *world) {
			w.ok(os.Remove(w.inProfile("client-version")))
			faults(sandbox.VersionPageDown)(w)
		}, false, "version", "could not be fetched"},
		"a silent phone": {func(w *world) {
			w.run("config", "set", "backfill_timeout", "300ms")
			faults(sandbox.PhoneSilent)(w)
		}, false, "older", "did not answer"},
		"a refusal": {faults(sandbox.DenyHistory), false, "older", "refused"},
		"a hole": {func(w *world) {
			w.ok(w.server.Seed(sandbox.Line{Message: sandbox.Message{Chat: choir, Sender: bia, Text: "sigiloso", Time: time.Now().AddDate(0, 0, -5)}}))
		}, false, "no_holes", "the phone had 1 more"},
		"a lost photo": {func(w *world) {
			w.fault(sandbox.ExpireMedia, 0)
			faults(sandbox.MediaGone)(w)
		}, false, "photo", "media_unavailable"},
		"a refused send": {func(w *world) {
			w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.AckError, Code: 479, Count: sandbox.Always}))
		}, true, "send", "failed, with WhatsApp's code 479"},
		"acknowledged and never delivered": {func(w *world) {
			w.run("config", "set", "backfill_timeout", "300ms")
			faults(sandbox.AckOnly)(w)
		}, true, "receipt self_receipt", "did not confirm"},
	} {
		t.Run(name, func(t *testing.T) {
			w := liveWorld(t)
			test.arrange(w)
			report := w.checkLive("Coral", fmt.Sprint("--send=", test.send))
			for check := range strings.FieldsSeq(test.fails) {
				w.contains("what failed", " "+report.named("fail")+" ", " "+check+" ")
				w.contains(check, report.detail(check), test.words)
			}
			for _, sent := range w.server.Sent() {
				w.equal("frames of a message", sent.Frames, 1)
			}
		})
	}
}

func TestLiveCheckObeysTheRules(t *testing.T) {
	w := liveWorld(t)
	for _, rule := range []struct{ key, value, words string }{
		{"approval", "always", "needs your approval"},
		{"send_allow", "Bia", "rules forbid"},
		{"read_only", "true", "rules forbid"},
	} {
		w.run("config", "set", rule.key, rule.value)
		report := w.checkLive("Coral", "--send")
		w.contains("the send, with "+rule.key, report.detail("send"), rule.words)
		w.contains("the send to oneself, with "+rule.key, report.detail("self_send"), rule.words)
	}
	w.run("config", "set", "read_allow", "Bia")
	w.equal("what failed, with read_allow", w.checkLive("Coral", "--send").named("fail"), "group")
	w.equal("frames", w.frames(), 0)
	w.equal("actions that were withdrawn", strings.Count(w.run("actions", "list"), " cancelled "), 2)
}

func TestLiveCheckAsksForApprovalAtATerminal(t *testing.T) {
	w := liveWorld(t)
	w.run("config", "set", "approval", "always")
	var stdout, stderr output
	cmd := exec.CommandContext(w.Context(), w.binary, "doctor", "--json", "--live", "Coral", "--send")
	cmd.Env, cmd.Stdout, cmd.Stderr = w.env, &stdout, &stderr
	keyboard, terminal, err := pty.Open()
	w.ok(err)
	defer keyboard.Close()
	defer terminal.Close()
	cmd.Stdin = terminal
	w.ok(cmd.Start())
	for asked, answer := range []string{"sim\n", "não\n"} {
		w.eventually("the question", func() bool { return strings.Count(stderr.String(), "Allow this") > asked })
		_, err = keyboard.WriteString(answer)
		w.ok(err)
	}
	w.ok(cmd.Wait())
	w.contains("the question", stderr.String(), "Coral")
	w.shareable(stdout.String())
	w.equal("what was skipped", as[liveReport](w, stdout.String()).named("skip"), "self_send self_receipt")
	w.equal("frames", w.frames(), 1)
}

func TestLiveCheckSharesNothingOfAMistake(t *testing.T) {
	w := liveWorld(t)
	for _, group := range []string{"grupo sigiloso", "Bia", "+" + caio, "Cora"} {
		w.equal("what failed for "+group, w.checkLive(group, "--send").named("fail"), "group")
	}
	w.equal("frames", w.frames(), 0)
	w.equal("--send alone", w.try("doctor", "--send").status, 2)
	w.equal("no group", w.try("doctor", "--live", "").status, 2)

	w.run("logout")
	w.equal("with no link", w.checkLive("Coral").detail("connection"), "the state is not_linked")
	w.equal("with a file for a folder", w.checkLive("Coral", "--data-dir", w.inProfile("archive.db")).named("fail"), "profile")
}
