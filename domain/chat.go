package domain

import "time"

// ChatKind tells direct chats from the others.
type ChatKind string

// The kinds of chat.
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

// Participant is a person in a chat.
type Participant struct {
	Person
	Admin bool `json:"admin,omitempty"`
	// Former marks somebody who wrote in the chat and is not on its present roster.
	Former bool `json:"former,omitempty"`
}

// Heading is everything in an export but its messages.
type Heading struct {
	Chat         Chat          `json:"chat"`
	Period       Period        `json:"period"`
	Timezone     string        `json:"timezone"`
	CapturedAt   time.Time     `json:"captured_at"`
	MessageCount int           `json:"message_count"`
	Coverage     Coverage      `json:"coverage"`
	Participants []Participant `json:"participants"`
	// Listed says, for a group, whom Participants holds.
	Listed Listing `json:"participants_listed,omitempty" jsonschema:"enum=authors,enum=all"`
	// MemberCount is how many people are in a group now, listed or not. It is 0 if that is unknown.
	MemberCount int `json:"member_count,omitempty"`
	// OwnerPhone is set for a group, whose Participants may lack the owner. A copy must say whose it is.
	OwnerPhone string `json:"owner_phone,omitempty"`
	// Volume is set when the export has several files. MessageCount is then that of this one.
	Volume *Volume `json:"volume,omitempty"`
	// Originals is set when the export comes with the attachments.
	Originals *Originals `json:"originals,omitempty"`
	// Transcripts is set when the export was asked to transcribe.
	Transcripts *Transcripts `json:"transcripts,omitempty"`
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
