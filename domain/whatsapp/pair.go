package whatsapp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp/inbound"
)

const (
	// WhatsApp gives six QR codes, of which the first lasts longest.
	firstCodeLife = 60 * time.Second
	laterCodeLife = 20 * time.Second
	// releaseTimeout bounds the wait for WhatsApp to say that a paired device may log in.
	releaseTimeout = 10 * time.Second
)

// Pair links the device. accept may refuse the account that has answered, by returning why.
// The first [Device.Connect] afterwards starts the phone's history.
func (d *Device) Pair(ctx context.Context, pairing domain.Pairing, accept func(phone domain.Address) error) error {
	d.RefreshVersion(ctx, false)
	err := d.newPairer(pairing, accept).run(ctx)
	// WhatsApp refuses a version before it gives any code, so the person sees nothing of the first try.
	if domain.LinkCauseOf(err) == domain.LinkVersionRefused && d.RefreshVersion(ctx, true) {
		err = d.newPairer(pairing, accept).run(ctx)
	}
	if domain.LinkCauseOf(err) == domain.LinkVersionRefused {
		return cmp.Or(ctx.Err(), d.versionRefused())
	}
	return err
}

// pairer is one try at pairing, on one connection. It reads whatsmeow's own events, because
// GetQRChannel disconnects when its codes run out, even in the middle of a passkey exchange.
type pairer struct {
	device  *Device
	pairing domain.Pairing
	accept  func(phone domain.Address) error
	// after is [time.After], which tests replace.
	after func(time.Duration) <-chan time.Time

	client *whatsmeow.Client
	secret *linkSecret
	// events has whatsmeow's events, each [renewal], and the error of any step that fails.
	events chan any
	// refusal is what accept returned. It is written before the event that reports it.
	refusal error

	// codes are the QR code on show and those after it.
	codes  []string
	expiry <-chan time.Time
	// inPasskey is set once WhatsApp has demanded a passkey.
	inPasskey bool
	// endStep cancels the current [pairer.step], and waits for it.
	endStep func()
}

func (d *Device) newPairer(pairing domain.Pairing, accept func(domain.Address) error) *pairer {
	return &pairer{device: d, pairing: pairing, accept: accept, after: time.After, events: make(chan any, 16), endStep: func() {}}
}

func (p *pairer) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	keys := p.device.keys.NewDevice()
	p.secret = &linkSecret{keys: keys, renewed: func(r renewal) { p.post(ctx, r) }}
	// Linking by number agrees on a secret with the phone, and shows none that could be withdrawn.
	p.secret.fixed.Store(p.pairing.Phone != "")
	p.client = p.device.newClient(ctx, keys, secretWatcher{logger{p.device.opts.Log}, p.secret})
	socket := newSocket(p.client)
	p.client.PrePairCallback = func(jid types.JID, _, _ string) bool {
		p.refusal = p.accept(inbound.Address(jid))
		return p.refusal == nil
	}
	untilReleased, release := context.WithCancel(ctx)
	p.client.AddEventHandler(func(event any) {
		switch event.(type) {
		case *events.ManualLoginReconnect:
			release()
		case *events.PairPasskeyRequest:
			p.secret.fixed.Store(true)
		}
		p.post(ctx, event)
	})
	if err := socket.dial(ctx); err != nil {
		return cmp.Or(ctx.Err(), unreachable(err))
	}
	defer socket.close()
	defer cancel()

	err := p.follow(ctx)
	p.endStep()
	switch {
	case err == nil:
		waits.Sleep(untilReleased, releaseTimeout)
	case p.inPasskey && domain.LinkCauseOf(err) != domain.LinkOtherAccount:
		return &domain.LinkError{Cause: domain.LinkPasskey, Err: err}
	}
	return err
}

func (p *pairer) post(ctx context.Context, event any) { _ = waits.Put(ctx, p.events, event) }

// follow guides the person until pairing succeeds or fails.
func (p *pairer) follow(ctx context.Context) (err error) {
	p.expiry = p.after(loginTimeout)
	for err == nil {
		select {
		case <-ctx.Done():
		case <-p.expiry:
			err = p.expire()
		case event := <-p.events:
			if _, paired := event.(*events.PairSuccess); paired {
				return nil
			}
			err = p.handle(ctx, event)
		}
		err = cmp.Or(ctx.Err(), err)
	}
	return err
}

func (p *pairer) handle(ctx context.Context, event any) error {
	switch e := event.(type) {
	case *events.QR:
		return p.offer(ctx, e.Codes)
	case renewal:
		p.renew(e)
	case *events.PairPasskeyRequest:
		p.inPasskey = true
		p.expiry = p.after(passkeyLife)
		p.step(ctx, func(ctx context.Context) error { return p.presentPasskey(ctx, e.PublicKey) })
	case *events.PairPasskeyConfirmation:
		p.step(ctx, func(ctx context.Context) error { return p.confirmPasskey(ctx, e) })
	case *events.PairPasskeyError:
		p.inPasskey = true
		return passkeyFailure("the passkey exchange failed: %s", redacted(e.Error))
	case *events.PairError:
		if p.refusal != nil {
			return &domain.LinkError{Cause: domain.LinkOtherAccount, Err: p.refusal}
		}
		return pairingFailure(redacted(e.Error))
	case *events.QRScannedWithoutMultidevice:
		return pairingFailure("the phone's WhatsApp is too old")
	case *events.ClientOutdated:
		return p.device.versionRefused()
	case *events.Disconnected, *events.StreamError:
		return p.dropped()
	case events.PermanentDisconnect:
		return pairingFailure(fmt.Sprintf("WhatsApp refused the connection (%s)", domain.Redact(e.PermanentDisconnectDescription())))
	case error:
		return e
	}
	return nil
}

// step runs work in the background, in place of any earlier step, so that a lost connection
// is noticed while work waits for the person.
func (p *pairer) step(ctx context.Context, work func(context.Context) error) {
	p.endStep()
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		if err := work(ctx); err != nil && ctx.Err() == nil {
			p.post(ctx, err)
		}
	})
	p.endStep = func() {
		cancel()
		running.Wait()
	}
}

// offer shows the first of WhatsApp's QR codes, or gets the code to type.
func (p *pairer) offer(ctx context.Context, codes []string) error {
	if len(codes) == 0 || p.inPasskey {
		return nil
	}
	first := p.codes == nil
	if first && p.pairing.Warn != nil && p.device.VersionUnknown() {
		p.pairing.Warn(domain.State{Problem: domain.VersionUnknown}.Advice())
	}
	p.codes = codes
	p.expiry = p.after(firstCodeLife)
	switch {
	case p.pairing.Phone == "":
		p.pairing.Show(codes[0])
	case first:
		// WhatsApp accepts only the names of common browsers here.
		code, err := p.client.PairPhone(ctx, p.pairing.Phone, true, whatsmeow.PairClientChrome, "Chrome (Linux)")
		if err != nil {
			return domain.Errorf(domain.NotLinked, "WhatsApp gave no code for that number: %s", redacted(err)).
				WithHint("Give the number as WhatsApp shows it under Settings, with its country code, or link by QR code.")
		}
		p.pairing.Show(code)
	}
	return nil
}

// renew puts the new secret into the code on show, which keeps its time, and into all later ones.
func (p *pairer) renew(r renewal) {
	if len(p.codes) == 0 {
		return
	}
	for i, code := range p.codes {
		p.codes[i] = strings.Replace(code, r.withdrawn, r.current, 1)
	}
	if p.pairing.Renewed != nil {
		p.pairing.Renewed()
	}
	p.pairing.Show(p.codes[0])
}

// expire goes on to the next QR code. A code to type lasts as long as all of them.
func (p *pairer) expire() error {
	switch {
	case p.inPasskey:
		return passkeyFailure("the passkey exchange was not finished in %.0f minutes", passkeyLife.Minutes())
	case len(p.codes) == 0:
		return unreachable(errors.New("it gave no code"))
	case len(p.codes) == 1:
		return errCodeExpired
	}
	p.codes = p.codes[1:]
	p.expiry = p.after(laterCodeLife)
	if p.pairing.Phone == "" {
		p.pairing.Show(p.codes[0])
	}
	return nil
}

// dropped explains a connection that has ended, as WhatsApp ends it when the last code runs out.
func (p *pairer) dropped() error {
	switch {
	case p.inPasskey:
		return passkeyFailure("the connection ended during the passkey exchange")
	case len(p.codes) == 1:
		return errCodeExpired
	}
	err := domain.Errorf(domain.Offline, "the connection ended before the phone had linked").WithRemedy(RelinkOnline)
	return &domain.LinkError{Cause: domain.LinkDropped, Err: err}
}

// The remedies for a failed pairing.
const (
	RelinkOnline  domain.RemedyKind = "relink_online"
	RelinkInTime  domain.RemedyKind = "relink_in_time"
	RelinkUpdated domain.RemedyKind = "relink_updated"
)

var errCodeExpired = &domain.LinkError{
	Cause: domain.LinkExpired,
	Err:   domain.Errorf(domain.NotLinked, "the code expired before the phone used it").WithRemedy(RelinkInTime),
}

func pairingFailure(why string) error {
	return domain.Errorf(domain.NotLinked, "linking failed: %s", why).WithRemedy(RelinkUpdated)
}

// linkSecret is the secret in a QR code, with which the phone proves that it has scanned it.
// WhatsApp withdraws it with a companion_reg_refresh notification, and then expects another.
type linkSecret struct {
	keys    *store.Device
	renewed func(renewal)
	// fixed is set once the phone's proof depends on the present secret, which must then stay.
	fixed atomic.Bool
}

// renewal is a change of secret, as QR codes spell it.
type renewal struct{ withdrawn, current string }

// renew must run in whatsmeow's turn for a stanza, since its other handlers read the secret with no lock.
func (s *linkSecret) renew() {
	if s.fixed.Load() {
		return
	}
	withdrawn := s.keys.AdvSecretKey
	s.keys.AdvSecretKey = make([]byte, len(withdrawn))
	rand.Read(s.keys.AdvSecretKey)
	s.renewed(renewal{base64.StdEncoding.EncodeToString(withdrawn), base64.StdEncoding.EncodeToString(s.keys.AdvSecretKey)})
}
