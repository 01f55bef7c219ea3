// Package settings defines each setting: its name, default and limits, and what a tool may do to it.
package settings

import (
	"time"

	"wamcp/domain"
)

// Approval says which actions need a person's yes besides the phrase.
type Approval string

// The levels of approval, loosest first.
const (
	ApprovePhrase Approval = "phrase"
	ApproveRisky  Approval = "risky"
	ApproveAlways Approval = "always"
)

// Settings are a profile's settings. docs/settings.md says what each does.
type Settings struct {
	Timezone            string // "" is the system's
	Language            domain.Language
	DefaultCountry      string // "" is that of the linked number
	Approval            Approval
	ReadOnly            bool
	ReadAllow           []domain.ChatID
	SendAllow           []domain.ChatID
	TrustedChats        []domain.ChatID
	AttachDirs          []string // empty is the outbox
	AttachURLs          bool
	SendInterval        time.Duration
	SendPerMinute       int
	ActionTTL           time.Duration
	AckTimeout          time.Duration
	BackfillTimeout     time.Duration
	LinkTTL             time.Duration
	UploadMaxMB         int
	KeepDeleted         bool
	RetentionDays       int // 0 keeps all
	MediaQuotaMB        int
	Speech              Speech
	FetchOnArrival      bool
	TranscribeOnArrival bool
	TimestampURL        LoginURL // "" is no authority
	PermissionRequests  PermissionRequests
	Inbox               Inbox

	// ToolChanges are how tools brought about the values above, where they did.
	ToolChanges ToolChanges
}

// Setting is a key and its value as text.
type Setting struct{ Key, Value string }

// List gives every setting or, given a name, just that one.
func (s Settings) List(name string) (all []Setting, err error) {
	if _, err := findKey(name); name != "" && err != nil {
		return nil, err
	}
	for _, key := range keys {
		if name == "" || key.name == name {
			all = append(all, Setting{key.name, key.show(&s)})
		}
	}
	return all, nil
}

// PermissionRequests is the settings for passing a host's permission requests to people on WhatsApp.
type PermissionRequests struct {
	Permissions bool
	Approvers   []domain.PersonID
}

// IsOn reports whether the feature is enabled and somebody could answer.
func (r PermissionRequests) IsOn() bool { return r.Permissions && len(r.Approvers) > 0 }

// Inbox is the settings of the queue of requests to the assistant.
type Inbox struct {
	From      []domain.PersonID
	Prefix    string
	Cooldown  time.Duration
	MaxLength int
	Reactions bool
}

// KeptFrom is the time before which no message is kept, or zero if all are. It moves once a day, at midnight UTC,
// so that all processes agree on it and the search index is rewritten no more often.
func (s Settings) KeptFrom(now time.Time) time.Time {
	if s.RetentionDays == 0 {
		return time.Time{}
	}
	return now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -s.RetentionDays)
}

// ParseRetention reads a value of retention_days without setting it.
func ParseRetention(value string) (days int, err error) {
	_, s, err := parseOne("retention_days", value)
	return s.RetentionDays, err
}
