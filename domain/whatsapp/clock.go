package whatsapp

import (
	"sync/atomic"
	"time"

	wabin "go.mau.fi/whatsmeow/binary"
)

// clock tells the time as WhatsApp does. Messages are dated by WhatsApp's clock, so evidence
// dated by a computer's clock that is ahead would cover messages not yet written.
type clock struct {
	dialled time.Time
	// offset is the [time.Duration] to add to the computer's time.
	offset atomic.Int64
}

// set reads the time from the stanza that ends a login. That was written between the dialling and now,
// so the computer's clock is believed unless it lies outside.
func (c *clock) set(stanza *wabin.Node) {
	if stanza.Tag != "success" {
		return
	}
	stated, ok := stanza.AttrGetter().GetUnixTime("t", false)
	if now := time.Now(); ok && !stated.IsZero() && (stated.Unix() < c.dialled.Unix() || stated.After(now)) {
		c.offset.Store(int64(stated.Sub(now)))
	}
}

// ClockOffset is how far WhatsApp's clock is ahead of the computer's. It means nothing before [Session.LoggedIn].
func (s *Session) ClockOffset() time.Duration { return time.Duration(s.clock.offset.Load()) }

// TimeAt is WhatsApp's time at a reading of [time.Now], or earlier if the computer has slept or its clock was set since the login.
func (s *Session) TimeAt(local time.Time) time.Time {
	passed := min(local.Sub(s.clock.dialled), local.Round(0).Sub(s.clock.dialled))
	return s.clock.dialled.Round(0).Add(passed + s.ClockOffset())
}
