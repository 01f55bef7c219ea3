package domain

import "time"

// openTimelock is how long a timelock that came without an end is believed, in case word of its lifting is missed.
const openTimelock = 24 * time.Hour

// Timelock is WhatsApp's word on its "reach-out timelock": a spell in which it refuses this account's
// messages to people who have not written first. Of two, the later At wins.
type Timelock struct {
	Active bool `json:"active"`
	// Until is zero if WhatsApp did not say when it ends.
	Until time.Time `json:"until,omitzero"`
	At    time.Time `json:"at"`
}

// InForce reports whether the timelock holds at a moment.
func (t Timelock) InForce(now time.Time) bool {
	if t.Until.IsZero() {
		return t.Active && now.Before(t.At.Add(openTimelock))
	}
	return t.Active && now.Before(t.Until)
}
