package domain

import (
	"strings"
	"time"
	"unicode"
)

type ChatKind string

const (
	DirectChat  ChatKind = "direct"
	GroupChat   ChatKind = "group"
	ChannelChat ChatKind = "channel"
	StatusChat  ChatKind = "status"
)

// Chat is a conversation as results show it.
type Chat struct {
	ID    ChatID   `json:"chat_id"`
	Name  string   `json:"name"`
	Kind  ChatKind `json:"kind"`
	Phone string   `json:"phone,omitempty"`
	// Imported marks a chat that exists only as a file and cannot be written to.
	Imported bool `json:"imported,omitempty"`
}

// NameSource says who chose a person's name. Only a saved name was chosen by the owner.
type NameSource string

// The sources of names, best first.
const (
	SavedName    NameSource = "saved"
	BusinessName NameSource = "business"
	ChosenName   NameSource = "self_chosen"
	FileName     NameSource = "file"
	NumberAsName NameSource = "number"
	NoName       NameSource = "unknown"
)

// Username is a source of names that counts only while a person has no other. Results call it [ChosenName].
const Username NameSource = "username"

// Person is somebody as results show them.
type Person struct {
	ID PersonID `json:"contact_id"`
	// Name starts with a [ChosenMark] if somebody other than the owner chose it. It is the one to show.
	Name string `json:"-"`
	// PlainName has no mark, and is only for where NameSource stands beside it.
	PlainName  string     `json:"name"`
	NameSource NameSource `json:"name_source"`
	Phone      string     `json:"phone,omitempty"`
	IsMe       bool       `json:"is_me,omitempty"`
}

type Participant struct {
	Person
	Admin bool `json:"admin,omitempty"`
	// Former marks somebody who wrote in the chat and is not on its present roster.
	Former bool `json:"former,omitempty"`
}

// Contact is what the archive knows about a person.
type Contact struct {
	Person
	SavedName    string `json:"saved_name,omitempty"`
	ChosenName   string `json:"self_chosen_name,omitempty"`
	BusinessName string `json:"business_name,omitempty"`
	// ChatID is the direct chat with this person.
	ChatID       ChatID `json:"chat_id,omitempty"`
	SharedGroups []Chat `json:"shared_groups"`
	// LastInteraction is the time of the direct chat's last message.
	LastInteraction time.Time `json:"last_interaction,omitzero"`
}

// ChosenMark starts a name that the owner did not choose, as it does on WhatsApp.
const ChosenMark = "~"

// IsChosen reports whether people pick the names from s for themselves.
func (s NameSource) IsChosen() bool { return s == ChosenName || s == BusinessName }

// Characters that [TidyName] turns into spaces.
const (
	// separators divide the names in a list, or look as if they did. What followed one would seem to be somebody else.
	separators = ",;·،؛٫‚⸲⸴⹁、︐︑︔﹐﹑﹔，；､¸ꓹ\u037e\u0387•‧∙⋅⸱・･ᐧꞏ"
	// blanks are drawn as nothing, though Unicode does not class them as spaces.
	blanks = "\u115f\u1160\u2800\u3164\uffa0"
)

// TidyName takes from a chosen name all that could hide its mark, or set part of the name apart from it.
// It returns "" for a name with nothing to see.
func TidyName(name string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r), strings.ContainsRune(separators+blanks, r):
			return ' '
		case isJoiner(r):
			return r
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, name)
	// An accent at the start would be drawn over the mark.
	visible = strings.TrimLeftFunc(visible, func(r rune) bool {
		return string(r) == ChosenMark || unicode.IsSpace(r) || unicode.IsMark(r) || isJoiner(r)
	})
	return strings.Join(strings.Fields(visible), " ")
}

// isJoiner holds for the two invisible characters that emoji and some scripts are spelt with.
func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' }
