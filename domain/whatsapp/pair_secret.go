package whatsapp

import (
	"crypto/rand"
	"encoding/base64"
	"sync/atomic"

	wabin "go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/store"
	waLog "go.mau.fi/whatsmeow/util/log"
)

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

// secretWatcher finds in whatsmeow's log what our version of it raises no event for.
// A version that has events.RotateADVSecret renews the secret itself, and makes this unnecessary.
type secretWatcher struct {
	logger
	secret *linkSecret
}

func (w secretWatcher) Sub(string) waLog.Logger { return w }

func (w secretWatcher) Debugf(format string, args ...any) {
	if len(args) != 1 {
		return
	}
	switch arg := args[0].(type) {
	case *wabin.Node: // logged on arrival, before its turn
		if _, proved := arg.GetOptionalChildByTag("pair-success"); proved {
			w.secret.fixed.Store(true)
		}
	case string:
		if format == "Unhandled notification with type %s" && arg == "companion_reg_refresh" {
			w.secret.renew()
		}
	}
}
