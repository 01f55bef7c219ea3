package domain

import "time"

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

// Volume places one file among those of an export.
type Volume struct {
	Number int `json:"number"`
	// First and Last are the numbers of its messages, counted from 1 through all volumes.
	First int `json:"first_message"`
	Last  int `json:"last_message"`
	Total int `json:"total_messages"`
}

// Originals counts the attachments of a whole export.
type Originals struct {
	Included int `json:"included"`
	Missing  int `json:"missing"`
}

// Transcripts counts the recordings of a whole export.
type Transcripts struct {
	Made    int `json:"made"`
	Skipped int `json:"skipped"`
}

// Listing says whom a group's export lists.
type Listing string

const (
	ListAuthors Listing = "authors" // those who sent one of its messages
	ListAll     Listing = "all"     // the other members too
)

// FirstNumber is the number of the first message under h.
func (h Heading) FirstNumber() int {
	if h.Volume == nil {
		return 1
	}
	return h.Volume.First
}

// Absence says why an attachment, or its transcript, is not in an export.
type Absence string

const (
	AbsentViewOnce    Absence = "view_once"
	AbsentNotImported Absence = "not_imported"
	AbsentOffline     Absence = "offline"
	AbsentTooLarge    Absence = "too_large"
	AbsentUnavailable Absence = "unavailable"
	AbsentNoProcessor Absence = "no_processor"
	AbsentNotFetched  Absence = "not_fetched" // time ran out, the job was cancelled, or the message came meanwhile
)
