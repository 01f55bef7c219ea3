package domain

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

// The listings.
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

// The reasons.
const (
	AbsentViewOnce    Absence = "view_once"
	AbsentNotImported Absence = "not_imported"
	AbsentOffline     Absence = "offline"
	AbsentTooLarge    Absence = "too_large"
	AbsentUnavailable Absence = "unavailable"
	AbsentNoProcessor Absence = "no_processor"
	AbsentNotFetched  Absence = "not_fetched" // time ran out, the job was cancelled, or the message came meanwhile
)
