package whatsapp

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// Pairing is how a person is asked to link a device.
type Pairing struct {
	// Phone, in E.164, asks for a code to type on that phone instead of QR codes.
	Phone string
	// Show receives each QR code as the last one expires, or the one code to type.
	Show func(code string)
	// Accept may refuse the account that has answered, by returning why.
	Accept func(phone domain.Address) error
}

// ErrPasskey ends a pairing for which WhatsApp demands a passkey.
var ErrPasskey = domain.Errorf(domain.NotLinked, "WhatsApp asked for a passkey").WithHint("%s", domain.State{Problem: domain.NeedsPasskey}.Advice())

// Pair links the device. The first [Device.Connect] afterwards starts the phone's history.
func (d *Device) Pair(ctx context.Context, p Pairing) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d.RefreshVersion(ctx, false)
	client := d.newClient(ctx, d.keys.NewDevice(), logger{d.opts.Log})
	line := newLine(client)
	var refusal atomic.Pointer[error]
	client.PrePairCallback = func(jid types.JID, _, _ string) bool {
		err := p.Accept(inbound.Address(jid))
		refusal.Store(&err)
		return err == nil
	}
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	client.AddEventHandler(func(event any) {
		if _, ok := event.(*events.ManualLoginReconnect); ok {
			release()
		}
	})
	steps, err := client.GetQRChannel(ctx)
	if err != nil {
		return err
	}
	if err := line.dial(ctx); err != nil {
		return cmp.Or(ctx.Err(), unreachable(err))
	}
	defer line.hangUp()
	defer cancel()

	if err := follow(ctx, client, steps, p); err != nil {
		if refused := refusal.Load(); refused != nil && *refused != nil {
			return *refused
		}
		return err
	}
	// The server says when it has taken our signature and we may log in.
	select {
	case <-released:
	case <-time.After(10 * time.Second):
	case <-ctx.Done():
	}
	return nil
}

// follow shows codes until pairing succeeds or fails.
func follow(ctx context.Context, client *whatsmeow.Client, steps <-chan whatsmeow.QRChannelItem, p Pairing) error {
	for asked := false; ; {
		var step whatsmeow.QRChannelItem
		select {
		case step = <-steps:
		case <-ctx.Done():
		}
		switch {
		case step.Event == whatsmeow.QRChannelSuccess.Event:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case step.Event != whatsmeow.QRChannelEventCode:
			return pairingFailure(step)
		case p.Phone == "":
			p.Show(step.Code)
		case !asked:
			asked = true
			// WhatsApp accepts only the names of common browsers here.
			code, err := client.PairPhone(ctx, p.Phone, true, whatsmeow.PairClientChrome, "Chrome (Linux)")
			if err != nil {
				return domain.Errorf(domain.NotLinked, "WhatsApp gave no code for that number: %s", domain.Redact(err.Error())).
					WithHint("Give the number as WhatsApp shows it under Settings, with its country code, or link by QR code.")
			}
			p.Show(code)
		}
	}
}

func pairingFailure(step whatsmeow.QRChannelItem) error {
	switch step.Event {
	case whatsmeow.QRChannelEventPasskeyRequest, whatsmeow.QRChannelEventPasskeyResponse:
		return ErrPasskey
	case whatsmeow.QRChannelTimeout.Event:
		return domain.Errorf(domain.NotLinked, "the code expired before the phone used it").WithHint("Run `wamcp auth` again with the phone at hand.")
	case whatsmeow.QRChannelClientOutdated.Event:
		return domain.State{Connection: domain.Outdated}.Err()
	}
	cause := errors.Join(errors.New(step.Event), step.Error)
	return domain.Errorf(domain.NotLinked, "linking failed: %s", domain.Redact(cause.Error())).WithHint("Update WhatsApp on the phone and run `wamcp auth` again.")
}

func unreachable(err error) error {
	return domain.Errorf(domain.Offline, "WhatsApp did not answer: %s", domain.Redact(err.Error())).WithHint("Check the network and try again.")
}
