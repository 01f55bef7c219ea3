package tests

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// diagnosis runs the doctor and returns one of its checks.
func (w *world) diagnosis(name string) finding {
	w.Helper()
	done := w.try("doctor", "--json")
	for _, check := range as[struct{ Checks []finding }](w, done.stdout).Checks {
		if check.Name == name {
			if check.Status == "fail" {
				w.equal("the doctor's exit status", done.status, 1)
			}
			return check
		}
	}
	w.Fatalf("the doctor has no check %q: %s", name, done.stdout)
	return finding{}
}

// awaitState waits for a connection, followed by its problem if it has one, and returns the status.
func (w *world) awaitState(c *client, state string) (status result) {
	w.Helper()
	w.eventually("the state "+state, func() bool {
		status = c.call("status", `{}`)
		return strings.TrimSpace(status.Connection+" "+status.Problem) == state
	})
	return status
}

// handshakes counts the client's tries at logging in or pairing, refused or not, by the version announced.
func (w *world) handshakes() (total int, byVersion map[int]int) {
	byVersion = map[int]int{}
	for name, count := range w.server.Status().Counters {
		if text, ok := strings.CutPrefix(name, "version "); ok {
			version, err := strconv.Atoi(text)
			w.ok(err)
			total, byVersion[version] = total+count, count
		}
	}
	return total, byVersion
}

func TestBeingSentAwayHasAStatusAndAFixAndNeverLoops(t *testing.T) {
	t.Parallel()
	refusal := func(code int) []sandbox.Fault {
		return []sandbox.Fault{{Kind: sandbox.LoginFailure, Code: code, Count: sandbox.Always}, {Kind: sandbox.Disconnect}}
	}
	for name, test := range map[string]struct {
		faults           []sandbox.Fault
		state, code, fix string
		tries            int
	}{
		"logged out":          {[]sandbox.Fault{{Kind: sandbox.Logout}}, "logged_out", "not_linked", " auth`", 0},
		"logged out at login": {refusal(401), "logged_out", "not_linked", " auth`", 1},
		"replaced":            {[]sandbox.Fault{{Kind: sandbox.Replace}}, "replaced", "offline", "auth --reset", 0},
		"banned":              {refusal(402), "banned", "offline", "on the phone", 1},
		"outdated":            {refusal(405), "outdated", "offline", "latest wamcp", 2}, // once more, with the version refreshed
	} {
		t.Run(name, func(t *testing.T) {
			w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "guardada", Time: time.Now().AddDate(0, 0, -9)}})
			second := w.serve()
			before, _ := w.handshakes()
			for _, fault := range test.faults {
				w.ok(w.server.Inject(fault))
			}
			for _, each := range []*client{c, second} {
				w.contains("the hint", w.awaitState(each, test.state).Hint, test.fix)
				read := each.call("get_messages", `{"selector": "Bia"}`)
				w.equal("a read", texts(read.Messages)[0]+" "+read.Coverage.verdict(), "guardada partial offline")
				w.equal("its freshness is stated", read.Coverage.SyncedAt.IsZero(), false)
				w.contains("a live call's hint", each.refuses(test.code, "get_contact", `{"selector": "+55 11 90000-0077"}`).Hint, test.fix)
			}
			// Longer than the first three pauses between reconnections.
			for range 3 {
				w.nextSecond()
			}
			w.equal("sync's exit status", test.state == "banned" || w.try("sync").status == 1, true)
			second.close()
			c.close()
			check := w.diagnosis("link")
			w.equal("the doctor, with no process left", check.Status, "fail")
			w.contains("the doctor's fix", check.Fix, test.fix)
			if test.state == "banned" || test.state == "logged_out" {
				w.awaitState(w.serve(), test.state)
			}
			after, _ := w.handshakes()
			w.equal("tries at logging in", after-before, test.tries)
		})
	}
}

func TestWhatAnotherLoginTookIsAGap(t *testing.T) {
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "antes", Time: time.Now().AddDate(0, 0, -9)}})
	const week = `{"selector": "Bia", "period": "últimos 7 dias"}`
	w.fault(sandbox.Replace, 0)
	w.awaitState(c, "replaced")
	w.ok(w.server.Seed(sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "levada"}})) // as if the other login had confirmed it
	c.close()

	c = w.serve()
	c.settle()
	gap := c.call("get_messages", week).Coverage
	w.equal("coverage", gap.verdict()+" "+gap.causes(), "partial not_backfilled disconnected")
	w.equal("an export with no later message to start from", c.call("get_chat", week).Coverage.verdict(), "partial no_anchor")

	w.nextSecond()
	w.deliver(sandbox.Message{Chat: bia, Text: "depois"})
	c.settle()
	w.equal("an export", c.call("get_chat", week).Coverage.verdict(), "complete period_covered")
	w.equal("messages", c.said("Bia"), "antes|levada|depois")
}

func TestPasskeyDemandIsExplained(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.fault(sandbox.DemandPasskey, sandbox.Always)
	c := w.serve()
	auth := w.start("auth", "--qr-text", "--no-open")
	w.equal("pairing", w.server.PairQR(auth.line()), sandbox.ErrPasskeyDemanded)
	done := auth.finish()
	w.equal("auth's exit status", done.status, 1)
	w.contains("auth", done.stderr, "passkey")
	w.contains("the hint", w.awaitState(c, "not_linked passkey_required").Hint, " import`")
	check := w.diagnosis("link")
	w.contains("the doctor", check.Status+" "+check.Detail, "warn not_linked passkey_required")
	w.contains("the doctor's fix", check.Fix, " import`")
	tries, _ := w.handshakes()
	w.equal("tries", tries, 1)

	w.fault(sandbox.Clear, 0)
	w.pair()
	w.awaitState(c, "connected")
}

func TestReconnectsAndCatchesUp(t *testing.T) {
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "antes", Time: time.Now().AddDate(0, 0, -9)}})
	const week = `{"selector": "Bia", "period": "últimos 7 dias"}`
	w.fault(sandbox.Refuse, sandbox.Always)
	w.fault(sandbox.Disconnect, 0)
	w.deliver(sandbox.Message{Chat: bia, Text: "na fila"})
	w.contains("the hint", w.awaitState(c, "offline unreachable").Hint, "keeps trying")
	silent := c.call("get_messages", week)
	w.equal("messages", len(silent.Messages), 0)
	w.equal("an empty answer", silent.Coverage.verdict()+" "+silent.Coverage.causes(), "partial offline not_synced")
	w.equal("a list of chats", c.call("list_chats", `{"view": "awaiting_reply"}`).Coverage.verdict(), "partial offline")
	w.equal("a search", c.call("find", `{"query": "fila"}`).Coverage.verdict(), "partial offline")
	w.equal("the doctor", w.diagnosis("connection").Status, "warn")

	w.fault(sandbox.Clear, 0)
	c.settle()
	w.equal("messages", c.said("Bia"), "antes|na fila")
	w.equal("coverage", c.call("get_messages", week).Coverage.verdict(), "complete period_covered")
}

func TestTriesAtReconnectingSlowDown(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for seconds")
	}
	w, c := withCast(t)
	before, _ := w.handshakes()
	const tries = 5
	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.LoginFailure, Code: 500, Count: tries - 1}))
	start := time.Now()
	w.fault(sandbox.Disconnect, 0)
	w.eventually("the tries", func() bool { total, _ := w.handshakes(); return total-before == tries })
	// Five pauses that double from a quarter of a second, each up to 30% shorter.
	if took := time.Since(start); took < 5*time.Second {
		t.Errorf("%d tries took only %v", tries, took)
	}
	w.awaitState(c, "connected")
}

func TestAnnouncedVersionIsRefreshed(t *testing.T) {
	w, c := withCast(t)
	c.close()
	_, versions := w.handshakes()
	w.equal("versions announced", len(versions), 1)
	var current int
	for current = range versions {
	}
	stale := func(age time.Duration) {
		w.ok(os.WriteFile(w.inProfile("client-version"), []byte("2.3000."+strconv.Itoa(current-1)), 0o600))
		w.ok(os.Chtimes(w.inProfile("client-version"), time.Time{}, time.Now().Add(-age)))
	}
	login := func() map[int]int {
		c := w.serve()
		w.awaitState(c, "connected")
		c.close()
		_, versions := w.handshakes()
		return versions
	}

	stale(48 * time.Hour)
	w.equal("logins with a version two days old", login()[current-1], 0)
	stale(time.Hour)
	w.fault(sandbox.LoginFailure, 1)
	after := login()
	w.equal("logins with the version that is refused", after[current-1], 1)
	w.equal("logins with the current one", after[current]-versions[current], 2)
}
