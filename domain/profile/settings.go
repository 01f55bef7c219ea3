package profile

import (
	"context"
	"errors"
	"io/fs"
	"maps"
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
}

const settingsVersion = 1

// settingsFile holds only what was set, as text. It keeps keys that this release does not know.
type settingsFile struct {
	Version int               `json:"version"`
	Values  map[string]string `json:"values"`
}

func (p Profile) settingsPath() string { return p.path("settings.json") }

func (p Profile) readSettings() (settingsFile, error) {
	file := settingsFile{Version: settingsVersion}
	if err := ReadJSON(p.settingsPath(), &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file, domain.Errorf(domain.Internal, "%v", err).WithHint("Mend %s, or delete it to return to the defaults.", p.settingsPath())
	}
	if file.Version > settingsVersion {
		return file, domain.NewerFormat("settings.json", file.Version, settingsVersion)
	}
	return file, nil
}

func parseSettings(values map[string]string) (Settings, error) {
	var s Settings
	for _, key := range keys {
		value, isSet := values[key.name]
		if !isSet {
			value = key.fallback
		}
		if err := key.parse(&s, value); err != nil {
			return s, domain.Errorf(domain.InvalidRequest, "%s %v", key.name, err).WithHint("Set it with `wamcp config set %s VALUE`.", key.name)
		}
	}
	return s, nil
}

// Settings reads the settings as they are now, so a change applies to running processes too.
func (p Profile) Settings() (Settings, error) {
	file, err := p.readSettings()
	if err != nil {
		return Settings{}, err
	}
	return parseSettings(file.Values)
}

// Authority is who changes a setting.
type Authority int

// The owner, at a terminal, may change anything. An assistant may tighten rules and never loosen them.
const (
	ByAssistant Authority = iota
	ByOwner
)

// Set changes one setting. The lists take opaque IDs.
func (p Profile) Set(ctx context.Context, name, value string, by Authority) error {
	key, err := findKey(name)
	if err != nil {
		return err
	}
	return Locked(ctx, p.path("settings.lock"), func() error {
		file, err := p.readSettings()
		if err != nil {
			return err
		}
		var after Settings
		if err := key.parse(&after, value); err != nil {
			return domain.Errorf(domain.InvalidRequest, "%s %v", name, err).WithHint("The setting was not changed.")
		}
		if by != ByOwner {
			before, err := parseSettings(file.Values)
			if err != nil {
				return err
			}
			if key.assistantMay == nil || !key.assistantMay(&before, &after) {
				return domain.Errorf(domain.Forbidden, "a tool may not make that change to %s", name).
					WithHint("Tools can only tighten rules. The owner can run `wamcp config set %s VALUE` in a terminal.", name)
			}
		}
		values := map[string]string{}
		maps.Copy(values, file.Values)
		values[name] = key.format(&after)
		return WriteJSON(p.settingsPath(), settingsFile{Version: settingsVersion, Values: values})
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
