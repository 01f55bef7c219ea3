package settings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
)

// key is one setting.
type key struct {
	name, defaultValue string
	parse              func(*Settings, string) error
	// format gives the value to store, and show the one to print.
	format, show func(*Settings) string
	// toolMay says whether a tool may make a change; nil means never.
	toolMay func(before, after *Settings) bool
}

var keys = []key{
	define("timezone", "", func(s *Settings) *string { return &s.Timezone }, zone, anyChange),
	define("language", "pt", func(s *Settings) *domain.Language { return &s.Language }, oneOf(domain.Portuguese, domain.English), anyChange),
	define("default_country", "", func(s *Settings) *string { return &s.DefaultCountry }, country, anyChange),
	define("approval", "risky", func(s *Settings) *Approval { return &s.Approval }, oneOf(approvals...),
		func(before, after Approval) bool {
			return slices.Index(approvals, after) >= slices.Index(approvals, before)
		}),
	define("read_only", "false", func(s *Settings) *bool { return &s.ReadOnly }, boolean, func(before, after bool) bool { return after || !before }),
	define("read_allow", "", func(s *Settings) *[]domain.ChatID { return &s.ReadAllow }, idList[domain.ChatID], narrower),
	define("send_allow", "", func(s *Settings) *[]domain.ChatID { return &s.SendAllow }, idList[domain.ChatID], narrower),
	define("trusted_chats", "", func(s *Settings) *[]domain.ChatID { return &s.TrustedChats }, idList[domain.ChatID], onlyRemoves),
	define("send_interval", "2s", func(s *Settings) *time.Duration { return &s.SendInterval }, duration(0, time.Hour), noLess),
	define("send_per_minute", "20", func(s *Settings) *int { return &s.SendPerMinute }, integer(1, 100_000), noMore),
	define("action_ttl", "10m", func(s *Settings) *time.Duration { return &s.ActionTTL }, duration(time.Millisecond, 7*24*time.Hour), noMore),
	define("ack_timeout", "20s", func(s *Settings) *time.Duration { return &s.AckTimeout }, duration(time.Millisecond, 30*time.Second), nil),
	define("backfill_timeout", "15s", func(s *Settings) *time.Duration { return &s.BackfillTimeout }, duration(time.Millisecond, 5*time.Minute), nil),
	define("attach_dirs", "", func(s *Settings) *[]string { return &s.AttachDirs }, folderList, nil),
	define("attach_urls", "true", func(s *Settings) *bool { return &s.AttachURLs }, boolean, func(before, after bool) bool { return before || !after }),
	define("link_ttl", "15m", func(s *Settings) *time.Duration { return &s.LinkTTL }, duration(time.Second, 12*time.Hour), nil),
	define("upload_max_mb", "100", func(s *Settings) *int { return &s.UploadMaxMB }, integer(1, 100), nil),
	define("keep_deleted", "false", func(s *Settings) *bool { return &s.KeepDeleted }, boolean, nil),
	define("retention_days", "0", func(s *Settings) *int { return &s.RetentionDays }, integer(0, 36_500), nil),
	define("media_quota_mb", "4096", func(s *Settings) *int { return &s.MediaQuotaMB }, integer(1, 100_000_000), nil),
	define("fetch_on_arrival", "false", func(s *Settings) *bool { return &s.FetchOnArrival }, boolean, nil),
	define("transcribe_on_arrival", "true", func(s *Settings) *bool { return &s.TranscribeOnArrival }, boolean, nil),
	define("whisper_model", "", func(s *Settings) *string { return &s.Speech.WhisperModel }, filePath, nil),
	define("speech_url", "", func(s *Settings) *string { return &s.Speech.URL }, endpoint, nil),
	define("speech_model", "", func(s *Settings) *string { return &s.Speech.Model }, anyText, nil),
	define("speech_key", "", func(s *Settings) *Secret { return &s.Speech.Key }, secret, nil),
	define("timestamp_url", "", func(s *Settings) *LoginURL { return &s.TimestampURL }, authorityURL, nil),

	// These give other people a say over the assistant, so no tool may change them.
	define("relay_permissions", "false", func(s *Settings) *bool { return &s.PermissionRequests.Permissions }, boolean, nil),
	define("relay_approvers", "", func(s *Settings) *[]domain.PersonID { return &s.PermissionRequests.Approvers }, idList[domain.PersonID], nil),
	define("inbox_from", "", func(s *Settings) *[]domain.PersonID { return &s.Inbox.From }, idList[domain.PersonID], nil),
	define("inbox_prefix", "/ia", func(s *Settings) *string { return &s.Inbox.Prefix }, prefix, nil),
	define("inbox_cooldown", "5s", func(s *Settings) *time.Duration { return &s.Inbox.Cooldown }, duration(0, 24*time.Hour), nil),
	define("inbox_max_length", "1000", func(s *Settings) *int { return &s.Inbox.MaxLength }, integer(10, 6000), nil),
	define("inbox_reactions", "false", func(s *Settings) *bool { return &s.Inbox.Reactions }, boolean, nil),
}

var approvals = []Approval{ApprovePhrase, ApproveRisky, ApproveAlways}

// KeyNames lists the settings.
func KeyNames() (names []string) {
	for _, key := range keys {
		names = append(names, key.name)
	}
	return names
}

// Default is the value that a setting has until it is set.
func Default(name string) string {
	key, _ := findKey(name) // a wrong name is reported when the value is set
	return key.defaultValue
}

// IsChatList reports whether a setting holds chats.
func IsChatList(name string) bool {
	return name == "read_allow" || name == "send_allow" || name == "trusted_chats"
}

// IsPersonList reports whether a setting holds people.
func IsPersonList(name string) bool { return name == "relay_approvers" || name == "inbox_from" }

func isKey(name string) bool {
	return slices.ContainsFunc(keys, func(k key) bool { return k.name == name })
}

func findKey(name string) (key, error) {
	if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); i >= 0 {
		return keys[i], nil
	}
	return key{}, domain.Errorf(domain.InvalidRequest, "there is no such setting").WithHint("The settings are: %s.", strings.Join(KeyNames(), ", "))
}

func define[T any](name, defaultValue string, field func(*Settings) *T, parse func(string) (T, error), may func(before, after T) bool) key {
	k := key{
		name: name, defaultValue: defaultValue,
		parse: func(s *Settings, text string) (err error) {
			*field(s), err = parse(strings.TrimSpace(text))
			return err
		},
		format: func(s *Settings) string {
			switch whole := any(*field(s)).(type) {
			case Secret:
				return string(whole)
			case LoginURL:
				return string(whole)
			}
			return format(*field(s))
		},
		show: func(s *Settings) string { return format(*field(s)) },
	}
	if may != nil {
		k.toolMay = func(before, after *Settings) bool { return may(*field(before), *field(after)) }
	}
	return k
}

func format(value any) string {
	switch v := value.(type) {
	case []domain.ChatID:
		return JoinIDs(v)
	case []domain.PersonID:
		return JoinIDs(v)
	case []string:
		return strings.Join(v, ",")
	case time.Duration:
		return strings.Replace(strings.Replace(v.String(), "m0s", "m", 1), "h0m", "h", 1)
	}
	return fmt.Sprint(value)
}

// JoinIDs writes IDs as the value of a list setting.
func JoinIDs[T domain.ID](ids []T) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = string(id)
	}
	return strings.Join(texts, ",")
}

func anyChange[T any](_, _ T) bool                       { return true }
func noLess[T int | time.Duration](before, after T) bool { return after >= before }
func noMore[T int | time.Duration](before, after T) bool { return after <= before }

// narrower is for a list in which empty allows everything.
func narrower(before, after []domain.ChatID) bool {
	return len(before) == 0 || len(after) > 0 && onlyRemoves(before, after)
}

// onlyRemoves is for a list in which empty allows nothing.
func onlyRemoves(before, after []domain.ChatID) bool {
	return !slices.ContainsFunc(after, func(id domain.ChatID) bool { return !slices.Contains(before, id) })
}
