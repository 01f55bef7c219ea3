package whatsapp

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
	"wamcp/domain/whatsapp/sandbox"
)

// pairingRig runs a pairer against the sandbox. The test is the person, the phone and the clock.
type pairingRig struct {
	*testing.T
	server *sandbox.Server
	pairer *pairer
	// shown has each code, timers each timer that is set, scripts each passkey script and compared each code to compare.
	shown, scripts, compared chan string
	timers                   chan pairingTimer
	answers                  chan string
	outcome                  chan error
}

type pairingTimer struct {
	life time.Duration
	ring chan time.Time
}

func startPairing(t *testing.T, number string, faults ...sandbox.FaultKind) *pairingRig {
	sandbox.Trust()
	server, err := sandbox.Start(sandbox.Options{})
	r := &pairingRig{
		T: t, server: server, shown: make(chan string, 16), scripts: make(chan string, 1), compared: make(chan string, 1),
		timers: make(chan pairingTimer, 16), answers: make(chan string, 1), outcome: make(chan error, 1),
	}
	r.is(err, nil)
	t.Cleanup(server.Close)
	for _, kind := range faults {
		r.is(server.Inject(sandbox.Fault{Kind: kind}), nil)
	}
	device, err := Open(t.Context(), Options{Keys: filepath.Join(t.TempDir(), "keys.db"), Web: server.HTTPClient(), Log: slog.New(slog.DiscardHandler)})
	r.is(err, nil)
	r.pairer = device.newPairer(domain.Pairing{
		Phone: number,
		Show:  func(code string) { r.shown <- code },
		Passkey: func(ctx context.Context, script string, accept func(string) error) error {
			r.scripts <- script
			return accept(r.answer(ctx))
		},
		Compare: func(ctx context.Context, code string) (bool, error) {
			r.compared <- code
			return r.answer(ctx) == "yes", nil
		},
	}, func(domain.Address) error { return nil })
	r.pairer.after = func(life time.Duration) <-chan time.Time {
		ring := make(chan time.Time, 1)
		r.timers <- pairingTimer{life, ring}
		return ring
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		r.outcome <- r.pairer.run(t.Context())
	}()
	t.Cleanup(func() {
		<-ended
		device.Close()
	})
	receive(r, r.timers) // the wait for the first code
	return r
}

func (r *pairingRig) answer(ctx context.Context) string {
	select {
	case answer := <-r.answers:
		return answer
	case <-ctx.Done():
		return ""
	}
}

func (r *pairingRig) is(err, want error) {
	r.Helper()
	if !errors.Is(err, want) {
		r.Fatalf("got %v, want %v", err, want)
	}
}

func receive[T any](r *pairingRig, from <-chan T) (value T) {
	r.Helper()
	select {
	case value = <-from:
	case <-time.After(2 * time.Minute):
		r.Fatalf("no %T came", value)
	}
	return value
}

// expire ends the time of the next timer that was set.
func (r *pairingRig) expire() {
	r.Helper()
	receive(r, r.timers).ring <- time.Time{}
}

func (r *pairingRig) sign() string {
	r.Helper()
	answer, err := sandbox.SignPasskey(receive(r, r.scripts))
	r.is(err, nil)
	return answer
}

func (r *pairingRig) links() {
	r.Helper()
	r.is(receive(r, r.outcome), nil)
	if status := r.server.Status(); status.Device == "" || len(status.Faults) > 0 {
		r.Errorf("the phone lists the device %q, and these faults did not strike: %v", status.Device, status.Faults)
	}
}

func (r *pairingRig) fails(cause domain.LinkCause, words string) {
	r.Helper()
	err := receive(r, r.outcome)
	if domain.LinkCauseOf(err) != cause || !strings.Contains(err.Error(), words) || len(domain.AsError(err).Remedies) == 0 || r.server.Status().Device != "" {
		r.Errorf("got %q (%v), want %q (%s), with a hint and no device", domain.LinkCauseOf(err), err, cause, words)
	}
}

func TestEveryLaterCodeHasTheRenewedSecret(t *testing.T) {
	r := startPairing(t, "", sandbox.RefreshAtScan, sandbox.RefreshAtScan)
	first := receive(r, r.shown)
	r.is(r.server.PairQR(first), sandbox.ErrSecretWithdrawn)
	second := receive(r, r.shown)
	if ref, _, _ := strings.Cut(first, ","); !strings.HasPrefix(second, ref+",") {
		t.Errorf("the renewal used up a code: %s, then %s", first, second)
	}
	r.is(r.server.PairQR(second), sandbox.ErrSecretWithdrawn)
	receive(r, r.shown)
	r.is(r.server.PairQR(first), sandbox.ErrSecretWithdrawn)
	r.expire()
	r.is(r.server.PairQR(receive(r, r.shown)), nil)
	r.links()
}

func TestARefreshLeavesTheSecretThatThePhoneHas(t *testing.T) {
	t.Run("QR code", func(t *testing.T) {
		r := startPairing(t, "", sandbox.RefreshInFlight)
		r.is(r.server.PairQR(receive(r, r.shown)), nil)
		r.links()
	})
	t.Run("number", func(t *testing.T) {
		r := startPairing(t, "+"+sandbox.OwnerPhone, sandbox.RefreshInFlight)
		r.is(r.server.PairCode(receive(r, r.shown)), nil)
		r.links()
	})
	t.Run("passkey", func(t *testing.T) {
		r := startPairing(t, "", sandbox.DemandPasskey, sandbox.RefreshInFlight)
		r.is(r.server.PairQR(receive(r, r.shown)), sandbox.ErrPasskeyDemanded)
		r.answers <- r.sign()
		r.links()
	})
}

func TestCodesRunOut(t *testing.T) {
	r := startPairing(t, "")
	codes := map[string]bool{}
	var total time.Duration
	for range 6 {
		codes[receive(r, r.shown)] = true
		timer := receive(r, r.timers)
		total += timer.life
		timer.ring <- time.Time{}
	}
	r.fails(domain.LinkExpired, "expired")
	if len(codes) != 6 || total != 160*time.Second {
		t.Errorf("%d codes lasted %v", len(codes), total)
	}
}

func TestAPasskeyExchangeOutlastsTheCodes(t *testing.T) {
	r := startPairing(t, "", sandbox.DemandPasskey)
	for range 5 {
		receive(r, r.shown)
		r.expire()
	}
	r.is(r.server.PairQR(receive(r, r.shown)), sandbox.ErrPasskeyDemanded)
	answer := r.sign()
	r.expire()
	r.answers <- answer
	r.links()
}

func TestAPasskeyExchangeEndsWithItsCause(t *testing.T) {
	for words, mishap := range map[string]func(r *pairingRig, answer string){
		"not finished in 10 minutes": func(r *pairingRig, _ string) {
			receive(r, r.timers)
			r.expire()
		},
		"connection ended": func(r *pairingRig, _ string) { r.is(r.server.Inject(sandbox.Fault{Kind: sandbox.Disconnect}), nil) },
		"did not accept": func(r *pairingRig, answer string) {
			r.answers <- strings.Replace(answer, `"signature": "`, `"signature": "AAAA`, 1)
		},
	} {
		t.Run(words, func(t *testing.T) {
			r := startPairing(t, "", sandbox.DemandPasskey)
			r.is(r.server.PairQR(receive(r, r.shown)), sandbox.ErrPasskeyDemanded)
			mishap(r, r.sign())
			r.fails(domain.LinkPasskey, words)
		})
	}
}

func TestWithoutProofOfTheScanThePersonComparesCodes(t *testing.T) {
	for _, verdict := range []string{"yes", "no"} {
		t.Run(verdict, func(t *testing.T) {
			r := startPairing(t, "", sandbox.DemandPasskey, sandbox.PhoneSilent)
			r.is(r.server.PairQR(receive(r, r.shown)), sandbox.ErrPasskeyDemanded)
			answer := r.sign()
			// whatsmeow drops the proof after five minutes, or after a use like this one.
			var response types.WebAuthnResponse
			r.is(json.Unmarshal([]byte(answer), &response), nil)
			r.is(r.pairer.client.SendPasskeyResponse(t.Context(), &response), nil)

			r.answers <- answer
			if code := receive(r, r.compared); code != r.server.PasskeyCode() {
				t.Errorf("we show %s and the phone %s", code, r.server.PasskeyCode())
			}
			r.answers <- verdict
			if verdict == "yes" {
				r.links()
			} else {
				r.fails(domain.LinkPasskey, "another code")
			}
		})
	}
}
