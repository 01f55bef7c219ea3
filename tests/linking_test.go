package tests

import (
	"io"
	"os"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// awaitSaid waits for words on a process's stderr.
func (p *process) awaitSaid(words string) {
	p.w.Helper()
	p.w.eventually("wamcp to say "+words, func() bool { return strings.Contains(p.stderr.String(), words) })
}

func (p *process) typeLine(text string) {
	p.w.Helper()
	_, err := io.WriteString(p.stdin, text+"\n")
	p.w.ok(err)
}

func TestAQRCodeSurvivesARefresh(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast()...)
	w.fault(sandbox.RefreshAtScan, 1)
	auth := w.start("auth", "--qr-text", "--no-open")
	first := auth.line()
	w.equal("the first scan", w.server.PairQR(first), sandbox.ErrSecretWithdrawn)
	w.equal("the same code again", w.server.PairQR(first), sandbox.ErrSecretWithdrawn)
	w.ok(w.server.PairQR(auth.line()))
	auth.awaitSaid("Linked to")
	w.equal("auth's exit status", auth.interrupt(), 0)
	w.awaitState(w.serve(), "connected")
	w.equal("on-demand history was announced", w.server.Status().OnDemand, true)
}

func TestLinkingWithAPasskeyInTheTerminal(t *testing.T) {
	t.Parallel()
	for name, way := range map[string]struct {
		flag string
		use  func(*sandbox.Server, string) error
	}{
		"QR code": {"--qr-text", (*sandbox.Server).PairQR},
		"number":  {"--phone=+" + sandbox.OwnerPhone, (*sandbox.Server).PairCode},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{}, cast()...)
			w.fault(sandbox.DemandPasskey, 1)
			auth := w.start("auth", way.flag, "--no-open")
			w.equal("the phone", way.use(w.server, auth.line()), sandbox.ErrPasskeyDemanded)
			auth.awaitSaid("paste it here")

			auth.typeLine("NotAllowedError: The operation was not allowed.")
			auth.awaitSaid("not the whole")
			stale, err := sandbox.SignPasskey(`"challenge":"b2xk"`)
			w.ok(err)
			auth.typeLine(stale)
			auth.awaitSaid("earlier try")

			answer, err := sandbox.SignPasskey(auth.stderr.String())
			w.ok(err)
			auth.typeLine(answer)
			auth.awaitSaid("Linked to")
			w.equal("auth's exit status", auth.interrupt(), 0)
			w.awaitState(w.serve(), "connected")
		})
	}
}

func TestLinkingAndTheClientVersion(t *testing.T) {
	t.Parallel()
	t.Run("a retired one is replaced", func(t *testing.T) {
		w := newWorld(t, sandbox.Options{})
		w.server.RetireVersion()
		w.fault(sandbox.VersionPageDown, 1)
		w.pair()
	})
	t.Run("the current one is refused", func(t *testing.T) {
		w := newWorld(t, sandbox.Options{})
		w.fault(sandbox.LoginFailure, sandbox.Always)
		done := w.try("auth", "--qr-text", "--no-open")
		w.equal("auth's exit status", done.status, 1)
		w.contains("auth", done.stderr, "WhatsApp refused version 2.3000.")
		w.contains("the fix", done.stderr, "Install the latest wamcp")
		tries, _ := w.handshakes()
		w.equal("tries", tries, 1)
	})
	t.Run("refused, and no other can be fetched", func(t *testing.T) {
		w := newWorld(t, sandbox.Options{})
		w.server.RetireVersion()
		w.fault(sandbox.VersionPageDown, sandbox.Always)
		done := w.try("auth", "--qr-text", "--no-open")
		w.equal("auth's exit status", done.status, 1)
		w.contains("auth", done.stderr, "refuses this version of the client, and the current version could not be fetched")
		w.contains("the fix", done.stderr, "https://web.whatsapp.com opens")
	})
	t.Run("accepted, and no other can be fetched", func(t *testing.T) {
		w := newWorld(t, sandbox.Options{})
		w.fault(sandbox.VersionPageDown, sandbox.Always)
		auth := w.start("auth", "--qr-text", "--no-open")
		w.ok(w.server.PairQR(auth.line()))
		auth.awaitSaid("Linked to")
		w.contains("auth", auth.stderr.String(), "Warning: The current version of WhatsApp Web could not be fetched")
	})
}

func TestAFailedFetchOfTheVersionIsReportedAndMendsItself(t *testing.T) {
	w, c := withCast(t)
	c.close()
	w.ok(os.Remove(w.inProfile("client-version")))
	w.fault(sandbox.VersionPageDown, sandbox.Always)
	c = w.serve()
	const fix = "https://web.whatsapp.com opens"
	w.contains("the hint", w.awaitState(c, "connected version_unknown").Hint, fix)
	check := w.diagnosis("connection")
	w.equal("the doctor", check.Status, "warn")
	w.contains("the doctor's fix", check.Fix, fix)
	w.fault(sandbox.Clear, 0)
	w.awaitState(c, "connected")

	before, _ := w.handshakes()
	w.fault(sandbox.VersionPageDown, sandbox.Always)
	w.server.RetireVersion()
	w.fault(sandbox.Disconnect, 0)
	w.contains("the hint", w.awaitState(c, "outdated version_unknown").Hint, fix)
	check = w.diagnosis("link")
	w.equal("the doctor", check.Status, "fail")
	w.contains("the doctor's fix", check.Fix, fix)
	w.fault(sandbox.Clear, 0)
	w.awaitState(c, "connected")
	after, _ := w.handshakes()
	w.equal("tries at logging in", after-before, 2)
}
