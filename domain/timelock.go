package domain

import "time"

// openTimelock is how long a timelock with no stated end is assumed to last, in case the notice of its end is missed.
const openTimelock = 24 * time.Hour

// Timelock is the state of WhatsApp's "reach-out timelock": a period in which it refuses this account's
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
