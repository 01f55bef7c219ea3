// Package policy says what one call may do: the owner's settings, as the process's options change them.
// Every zero value in it allows nothing. A remote client's scope is checked apart, by the tools' wrapper.
package policy

import (
	"strings"
	"time"

	"wamcp/dates"
	"wamcp/domain"
	"wamcp/domain/settings"
)

// Policy is the rules at one moment.
type Policy struct {
	// Settings have the process's options applied. Ask the Policy, and not them, what is allowed.
	settings.Settings
	// At is when the settings were read.
	At   time.Time
	Zone *time.Location
	// Readable and Sendable are the chats that may be read, and sent to.
	Readable, Sendable Chats

	maySend bool
}

// CheckSending refuses whatever would change something on WhatsApp, or prepare such a change, while sending is off.
func (p Policy) CheckSending() error {
	if !p.maySend {
		return domain.Errorf(domain.Forbidden, "sending is turned off").WithRemedy(domain.AllowSending)
	}
	return nil
}

// MaySend reports whether [Policy.CheckSending] passes.
func (p Policy) MaySend() bool { return p.maySend }

// Period reads a period as of a moment, in the owner's zone. No text means all time.
func (p Policy) Period(text string, now time.Time) (domain.Period, error) {
	if strings.TrimSpace(text) == "" {
		return domain.Period{}, nil
	}
	return dates.Parse(text, now.In(p.Zone))
}

// Chats is a set of chats. An ID may be an earlier one of a merged chat, so only the archive can tell membership.
type Chats struct {
	all bool
	ids []domain.ChatID
}

// AllChats is every chat.
func AllChats() Chats { return Chats{all: true} }

// AllowList reads a setting such as read_allow, in which no ID means every chat.
func AllowList(ids []domain.ChatID) Chats { return Chats{all: len(ids) == 0, ids: ids} }

// IsAll reports whether c is every chat.
func (c Chats) IsAll() bool { return c.all }

// IDs lists the chats of a set that is not all.
func (c Chats) IDs() []domain.ChatID { return c.ids }
