package domain

import "time"

// The kinds of change that complete a message's content. The archive stores these numbers.
const (
	// ChangeStream gives a bot's answer as far as it has been written. It is not an edit.
	ChangeStream ChangeKind = 20
	// ChangeBetterFile gives a photo or video its HD file. Value is a [BetterFile] as JSON.
	ChangeBetterFile ChangeKind = 21
	// ChangeCopyOf says that the target is a second encoding of the message whose ID is Value.
	// The target has no row, and what is done to it is done to that message.
	ChangeCopyOf ChangeKind = 22
	// ChangePollOption adds the option named Value. An empty one stands for an option that is
	// still sealed, and is dated [SealedLead] before it.
	ChangePollOption ChangeKind = 23
	// ChangeEventAnswer has as Value an [Attendance], a space and the number of guests; or [UnreadableVote].
	// An empty one withdraws the answer.
	ChangeEventAnswer ChangeKind = 24
	// ChangePart says that the row whose ID is Value is part of the target, and is deleted with it.
	ChangePart ChangeKind = 25
	// ChangeNoRow says that the target has been read and needs no row, so its placeholder can go. It is not stored.
	ChangeNoRow ChangeKind = 26
	// ChangeSealedEdit stands for an edit that cannot be decrypted yet. It changes nothing, but may be late.
	ChangeSealedEdit ChangeKind = 27
	// ChangeKeep keeps a disappearing message in its chat if Value is [MarkOn], and otherwise undoes that.
	ChangeKeep ChangeKind = 40
)

// SealedLead is how much earlier than a sealed change its stand-in is dated, so that the change outranks it once opened.
const SealedLead = time.Millisecond

// PartPrefix starts the ID of a row that holds one of the several pictures of another message.
const PartPrefix = SyntheticPrefix + "part-"

// BetterFile is the HD copy of a photo or video, which WhatsApp sends as a message of its own.
type BetterFile struct {
	ID     string      `json:"id"` // of that message
	Type   MessageType `json:"type"`
	Media  Media       `json:"media"`
	SHA256 []byte      `json:"sha256"`
	Ticket []byte      `json:"ticket"`
}

// Bundle announces the recent messages of a group that a member shared when the owner joined.
type Bundle struct {
	Key    // of the announcing message
	Time   time.Time
	Ticket []byte // read only by the adapter
}

// RawMessage is an unsupported message as it was stored, for a later release to read again.
type RawMessage struct {
	Key
	Time time.Time
	Raw  []byte
}

// Username is a source of names that counts only while a person has no other. Results call it [ChosenName].
const Username NameSource = "username"
