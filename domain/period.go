package domain

import "time"

// Period is the time from From up to, and not including, To. A zero end is open.
type Period struct {
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

// IsZero reports whether p is all time.
func (p Period) IsZero() bool { return p.From.IsZero() && p.To.IsZero() }

// Language selects the wording of what wamcp itself writes into messages and documents.
type Language string

// The languages of notices and exports.
const (
	Portuguese Language = "pt"
	English    Language = "en"
)
