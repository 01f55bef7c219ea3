package domain

import "time"

// Batch is what WhatsApp has told us, in our own terms. The archive applies a batch
// in one transaction, and applying it again changes nothing.
type Batch struct {
	Aliases  []AddressPair
	Names    []Name
	Chats    []ChatUpdate
	Messages []Incoming
	Changes  []Change
	Sealed   []Sealed
	Bundles  []Bundle
	Blobs    []HistoryBlob
	Marks    []Mark
	// State is set when the batch was read from a log of app state.
	State *StateUpdate
	// JoinedGroups is set when Chats has every group that the owner is in.
	JoinedGroups bool
	// Timelock is set when WhatsApp starts, changes or lifts one.
	Timelock *Timelock
	// History is set when the batch is the content of a history blob.
	// Messages then lists each chat's messages together, oldest first.
	History *History
}

// IsEmpty reports whether b holds nothing to store.
func (b *Batch) IsEmpty() bool {
	if b.State != nil || b.Timelock != nil || len(b.Marks) > 0 {
		return false
	}
	return b.History == nil && !b.JoinedGroups && len(b.Aliases)+len(b.Names)+len(b.Chats)+len(b.Messages)+len(b.Changes)+len(b.Sealed)+len(b.Bundles)+len(b.Blobs) == 0
}

// AddressPair says that a phone address and a hidden address are one person.
type AddressPair struct {
	Phone, Hidden Address
}

// Name is a name for a person. Of two from one source, the later At wins.
type Name struct {
	Person Address
	Source NameSource // SavedName, BusinessName or ChosenName
	Name   string     // "" removes it
	At     time.Time
}

// ChatUpdate creates a chat and changes what is not nil. Of two values the later At wins,
// so what history says, with a zero At, only fills blanks.
type ChatUpdate struct {
	Chat        Address
	At          time.Time
	Name        *string
	Description *string
	Timer       *int // of disappearing messages, in seconds; 0 is off
	AdminsOnly  *bool
	// Members changes the roster. With WholeRoster, everybody else has left.
	Members     []Member
	WholeRoster bool
	Unread      *Unread
	// Community is set for a community itself, which is listed as a group though nobody can write in it.
	Community bool
}

// Member is a person's standing in a group.
type Member struct {
	Person Address
	Admin  bool
	Left   bool
}

// Unread says that Count of the messages up to At were unread. The latest At wins.
type Unread struct {
	Count int
	At    time.Time
}

// Key names a message the way WhatsApp does.
type Key struct {
	Chat Address
	// Sender is the author, the owner included. It is "" when WhatsApp itself speaks,
	// and in a reference whose author is not stated.
	Sender Address
	ID     string
}

// SyntheticPrefix starts the ID of an entry to which WhatsApp gave none. WhatsApp does not know such an ID.
const SyntheticPrefix = "local-"

// Incoming is a message to store.
type Incoming struct {
	Key
	FromMe bool
	Time   time.Time
	Type   MessageType
	// Text has been through [Plain], and then had its mentions replaced by [Mention].
	Text    string
	Details Details
	Notice  *Notice
	Reply   *Reply
	// ToMe is set when the message mentions the owner or answers one of the owner's.
	ToMe bool
	// Ends is when a disappearing message's timer ends, if that is stated.
	Ends time.Time
	// Automatic is that of [Outgoing].
	Automatic bool
	// Missing marks a placeholder, which the real message replaces when it comes.
	Missing bool
	// Edited and Deleted are set when history gives only the final state.
	Edited, Deleted bool
	// EditedAt is set with Edited when that is the sender's word, and not the phone's.
	EditedAt time.Time
	File     *File
	// Raw is the protobuf of an unsupported message.
	Raw []byte
}

// Reply names the message answered, in the same chat, and holds the sender's excerpt of it.
type Reply struct {
	ID     string  `json:"id"`
	Sender Address `json:"sender,omitempty"`
	Text   string  `json:"text,omitempty"` // in the form of [Incoming.Text]
}

// File is how to get an attachment's bytes.
type File struct {
	SHA256 []byte // of the content
	// Ticket holds the location and keys, in a form that only the adapter reads.
	// It is nil for a file that came with an import.
	Ticket []byte
}

// ChangeKind is what a change does. The archive stores these numbers.
type ChangeKind int

// The kinds of change.
const (
	ChangeEdit      ChangeKind = 1 // Value is the new text, in the form of [Incoming.Text]
	ChangeRevoke    ChangeKind = 2
	ChangeReaction  ChangeKind = 3 // Value is the emoji; "" removes it
	ChangeVote      ChangeKind = 4 // Value is the hex SHA-256 of each chosen option, joined by commas
	ChangeAccepted  ChangeKind = 5 // another of the owner's devices has the message
	ChangeDelivered ChangeKind = 6
	ChangeRead      ChangeKind = 7 // or played
	ChangeCallEnded ChangeKind = 8 // Value is [MissedCall], or the seconds that it lasted
)

// Values of changes.
const (
	UnreadableVote = "?" // stands for a vote that is still sealed
	MissedCall     = "missed"
)

// IsReceipt reports whether k shows that a message went out.
func (k ChangeKind) IsReceipt() bool {
	return k == ChangeAccepted || k == ChangeDelivered || k == ChangeRead
}

// Change is something done to a message, which may not have arrived yet.
// The archive, not the adapter, decides whether Actor has the right.
type Change struct {
	Target Key
	Kind   ChangeKind
	Actor  Address
	At     time.Time
	Value  string
}

// Sealed is a change encrypted under a secret of its target, which is not known yet.
type Sealed struct {
	ID     string // of the message that carries the change
	Target Key
	// Envelope is what the adapter needs to try again.
	Envelope []byte
}
