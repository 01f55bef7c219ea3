package profile

import (
	"context"
	"fmt"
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
	Timezone        string // "" is the system's
	Language        domain.Language
	DefaultCountry  string // "" is that of the linked number
	Approval        Approval
	ReadOnly        bool
	ReadAllow       []domain.ChatID
	SendAllow       []domain.ChatID
	TrustedChats    []domain.ChatID
	AttachDirs      []string // empty is the outbox
	AttachURLs      bool
	SendInterval    time.Duration
	SendPerMinute   int
	ActionTTL       time.Duration
	AckTimeout      time.Duration
	BackfillTimeout time.Duration
	LinkTTL         time.Duration
	UploadMaxMB     int
	KeepDeleted     bool
	RetentionDays   int // 0 keeps all
	MediaQuotaMB    int
	Speech          Speech
	FetchOnArrival  bool
	Relay           Relay
	Inbox           Inbox

	// ToolChanges are how tools brought about the values above, where they did.
	ToolChanges ToolChanges
}

func (p Profile) parseSettings(file settingsFile) (Settings, error) {
	var s Settings
	for _, key := range keys {
		value, isSet := file.Values[key.name]
		if !isSet {
			value = key.fallback
		}
		if err := key.parse(&s, value); err != nil {
			return Settings{}, p.wrongValue(key.name, err)
		}
	}
	s.ToolChanges = file.ToolChanges.inForce(&s)
	return s, nil
}

func (p Profile) wrongValue(name string, cause error) error {
	refusal := p.unusable(fmt.Errorf("%s %w", name, cause))
	// Setting one of these opens the archive, which waits for sound settings.
	if IsChatList(name) || IsPersonList(name) || name == "retention_days" {
		return refusal
	}
	return refusal.WithHint("Set it with `wamcp config set %s VALUE`, or return to the last good settings with `wamcp config repair`.", name)
}

// Settings reads the settings as they are now, so a change applies to running processes too.
// It gives the defaults only to a profile that never had settings.
func (p Profile) Settings() (Settings, error) {
	file, _, err := p.readSettings()
	if err != nil {
		return Settings{}, err
	}
	return p.parseSettings(file)
}

// Set changes one setting. The lists take opaque IDs. A change by anybody but the owner is bounded and recorded.
func (p Profile) Set(ctx context.Context, name, value string, by Authority) error {
	key, err := findKey(name)
	if err != nil {
		return err
	}
	var after Settings
	if err := key.parse(&after, value); err != nil {
		return domain.Errorf(domain.InvalidRequest, "%s %v", name, err).WithHint("The setting was not changed.")
	}
	return Locked(ctx, p.settingsLock(), func() error {
		file, _, err := p.readSettings()
		if err != nil {
			return err
		}
		if by == ByOwner { // who may be mending a wrong value
			file.ToolChanges = file.ToolChanges.without(name)
			file.Values[name] = key.format(&after)
			return p.writeSettings(file)
		}
		before, err := p.parseSettings(file)
		if err != nil {
			return err
		}
		change := ToolChange{Key: name, Old: key.format(&before), New: key.format(&after), At: time.Now().Truncate(time.Second), By: by}
		if err := checkToolMay(key, &before, &after); err != nil || change.Old == change.New {
			return err
		}
		file.ToolChanges = before.ToolChanges.with(change)
		file.Values[name] = change.New
		return p.writeSettings(file)
	})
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
