package domain

// NoticeKind is what a system message reports. The archive stores these words.
type NoticeKind string

const (
	NoticeCreated       NoticeKind = "created" // Value is the group's name
	NoticeAdded         NoticeKind = "added"
	NoticeJoined        NoticeKind = "joined"
	NoticeRemoved       NoticeKind = "removed"
	NoticeLeft          NoticeKind = "left"
	NoticePromoted      NoticeKind = "promoted"
	NoticeDemoted       NoticeKind = "demoted"
	NoticeRenamed       NoticeKind = "renamed" // Value is the new name
	NoticeDescription   NoticeKind = "description"
	NoticePicture       NoticeKind = "picture"
	NoticeAdminsOnly    NoticeKind = "admins_only" // Value is "on" or "off"
	NoticeTimer         NoticeKind = "timer"       // Value is seconds; "0" is off
	NoticePinned        NoticeKind = "pinned"
	NoticeAlbum         NoticeKind = "album"          // Value is the number of items, which follow as messages
	NoticePhoneOnly     NoticeKind = "phone_only"     // a message, such as a verification code, that linked devices do not get
	NoticeHistoryShared NoticeKind = "history_shared" // People got the group's recent messages; Value is how many
	NoticeHistoryLost   NoticeKind = "history_lost"   // the same, when the owner's could not be downloaded
	NoticeOther         NoticeKind = "other"          // Value is WhatsApp's name for it
)

// Notice is the content of a system message, whose sender is whoever acted.
// It is put into words when read, with the names and the language of that moment.
type Notice struct {
	Kind   NoticeKind `json:"kind"`
	People []Address  `json:"people,omitempty"`
	Value  string     `json:"value,omitempty"`
}

// Language selects the wording of what wamcp itself writes into messages and documents.
type Language string

// The languages of notices and exports.
const (
	Portuguese Language = "pt"
	English    Language = "en"
)
