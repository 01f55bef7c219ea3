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
	Timezone           string // "" is the system's
	Language           domain.Language
	DefaultCountry     string // "" is that of the linked number
	Approval           Approval
	ReadOnly           bool
	ReadAllow          []domain.ChatID
	SendAllow          []domain.ChatID
	TrustedChats       []domain.ChatID
	AttachDirs         []string // empty is the outbox
	AttachURLs         bool
	SendInterval       time.Duration
	SendPerMinute      int
	ActionTTL          time.Duration
	AckTimeout         time.Duration
	BackfillTimeout    time.Duration
	LinkTTL            time.Duration
	UploadMaxMB        int
	KeepDeleted        bool
	RetentionDays      int // 0 keeps all
	MediaQuotaMB       int
	Speech             Speech
	FetchOnArrival     bool
	PermissionRequests PermissionRequests
	Inbox              Inbox

	// ToolChanges are how tools brought about the values above, where they did.
	ToolChanges ToolChanges
}

// Setting is a key and its value as text.
type Setting struct{ Key, Value string }

// List gives every setting or, given a name, just that one.
func (s Settings) List(name string) (all []Setting, err error) {
	listed := keys
	if name != "" {
		only, err := findKey(name)
		if err != nil {
			return nil, err
		}
		listed = []key{only}
	}
	for _, key := range listed {
		all = append(all, Setting{key.name, key.show(&s)})
	}
	return all, nil
}
