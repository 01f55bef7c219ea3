package settings

import (
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/text"
)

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

// inboxKeys give other people a say over the assistant, so no tool may change them.
var inboxKeys = []key{
	define("relay_permissions", "false", func(s *Settings) *bool { return &s.PermissionRequests.Permissions }, boolean, nil),
	define("relay_approvers", "", func(s *Settings) *[]domain.PersonID { return &s.PermissionRequests.Approvers }, idList[domain.PersonID], nil),
	define("inbox_from", "", func(s *Settings) *[]domain.PersonID { return &s.Inbox.From }, idList[domain.PersonID], nil),
	define("inbox_prefix", "/ia", func(s *Settings) *string { return &s.Inbox.Prefix }, prefix, nil),
	define("inbox_cooldown", "5s", func(s *Settings) *time.Duration { return &s.Inbox.Cooldown }, duration(0, 24*time.Hour), nil),
	define("inbox_max_length", "1000", func(s *Settings) *int { return &s.Inbox.MaxLength }, integer(10, 6000), nil),
	define("inbox_reactions", "false", func(s *Settings) *bool { return &s.Inbox.Reactions }, boolean, nil),
}

// IsPersonList reports whether a setting holds people.
func IsPersonList(name string) bool { return name == "relay_approvers" || name == "inbox_from" }

func prefix(value string) (string, error) {
	if text.Fold(value) == "" || utf8.RuneCountInString(value) > 40 || strings.ContainsAny(value, "\r\n") {
		return "", errors.New("must be one line of 1 to 40 characters, such as /ia")
	}
	return value, nil
}
