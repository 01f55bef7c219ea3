package rules

import (
	"slices"
	"time"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain"
	"wamcp/domain/service/config"
	"wamcp/domain/settings"
	"wamcp/domain/text"
)

// titles name every setting that a tool can change.
var titles = map[string]text.Message{
	"approval":        "When to ask for your approval",
	"read_only":       "Sending ## rule",
	"read_allow":      "Chats that the assistant may read ## rule",
	"send_allow":      "Chats that the assistant may write to ## rule",
	"trusted_chats":   "Trusted chats ## rule",
	"send_interval":   "Pause between sends",
	"send_per_minute": "Most sends in a minute",
	"action_ttl":      "Time to confirm a send",
	"attach_urls":     "Sending files from the internet, with your approval",
	"default_country": "Country of numbers with no country code",
	"language":        "Language ## rule",
	"timezone":        "Time zone ## rule",
}

// valueWords are for the values that are codes, by "key=value".
var valueWords = map[string]text.Message{
	"approval=phrase":   "Hardly ever ## approval",
	"approval=risky":    "When there is a risk ## approval",
	"approval=always":   "Always ## approval",
	"read_only=true":    "Off ## rule",
	"read_only=false":   "On ## rule",
	"attach_urls=true":  "On ## rule",
	"attach_urls=false": "Off ## rule",
	"language=pt":       "Portuguese ## rule",
	"language=en":       "English ## rule",
	"timezone=":         "This computer's ## rule",
	"default_country=":  "That of your number",
}

// limitKeys are the settings that a tool can change and that have no form of their own. The page only returns them to their defaults.
var limitKeys = []string{"send_interval", "send_per_minute", "action_ttl", "attach_urls", "default_country"}

func wordValue(r *local.Request, key, value string) string {
	if words, found := valueWords[key+"="+value]; found {
		return r.T(words)
	}
	switch length, err := time.ParseDuration(value); {
	case err != nil:
		return value
	case length >= time.Minute && length%time.Minute == 0:
		return r.T("%d min ## rule", length/time.Minute)
	default:
		return r.T("%g s ## rule", length.Seconds())
	}
}

type limit struct {
	Key, Title, Now, Default string
	IsDefault                bool
}

func limitsOf(r *local.Request, stored config.Stored) (limits []limit) {
	for _, key := range limitKeys {
		value, usual := stored.Value(key), settings.Default(key)
		limits = append(limits, limit{key, r.T(titles[key]), wordValue(r, key, value), wordValue(r, key, usual), value == usual})
	}
	return limits
}

func (s screens) set(r *local.Request) (local.Done, error) {
	key, value := r.PostFormValue("setting"), r.PostFormValue("value")
	switch {
	case slices.Contains(limitKeys, key):
		value = settings.Default(key)
	case key != "approval" && key != "read_only":
		return local.Done{}, errNoSuchRule(r)
	}
	err := s.config.Replace(r.Context(), key, seenVersion(r), value)
	return ended(r, err, "rules", r.T("Saved. %s: %s.", r.T(titles[key]), wordValue(r, key, value)))
}

func errNoSuchRule(r *local.Request) error {
	return r.Refusal("There is no such rule.")
}

// toolChange is a setting that is not as the owner left it.
type toolChange struct {
	Key, Title, Before, Now string
	At                      time.Time
}

func (s screens) toolChanges(r *local.Request, stored config.Stored) (all []toolChange, err error) {
	for _, key := range settings.KeyNames() {
		changes := stored.ToolChanges.Of(key)
		if len(changes) == 0 {
			continue
		}
		before, now := stored.OwnersValue(key), stored.Value(key)
		change := toolChange{key, r.T(titles[key]), wordValue(r, key, before), wordValue(r, key, now), changes[len(changes)-1].At}
		if settings.IsChatList(key) {
			if change.Before, err = s.wordChats(r, config.List(key), stored.OwnersIDs(config.List(key))); err != nil {
				return nil, err
			}
			if change.Now, err = s.wordChats(r, config.List(key), stored.IDs(config.List(key))); err != nil {
				return nil, err
			}
		}
		all = append(all, change)
	}
	return all, nil
}

func (s screens) undo(r *local.Request) (local.Done, error) {
	err := s.config.UndoTools(r.Context(), r.PostFormValue("setting"), seenVersion(r))
	return ended(r, err, "rules", text.T(s.language(r), "It is again as you had left it."))
}

// language is the one that the next screen will be in.
func (s screens) language(r *local.Request) domain.Language {
	if stored, err := s.config.Stored(); err == nil {
		return stored.Language
	}
	return r.Language
}

func (s screens) keep(r *local.Request) (local.Done, error) {
	err := s.config.KeepTools(r.Context(), r.PostFormValue("setting"), seenVersion(r))
	return ended(r, err, "rules", r.T("The change stays, as your own."))
}
