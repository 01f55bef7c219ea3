package domain

import (
	"strings"
	"time"
)

type MessageType string

// The types of message. Edits, reactions and votes are changes to a message, not types.
const (
	TextMessage        MessageType = "text"
	ImageMessage       MessageType = "image"
	VideoMessage       MessageType = "video"
	AudioMessage       MessageType = "audio"
	DocumentMessage    MessageType = "document"
	StickerMessage     MessageType = "sticker"
	LocationMessage    MessageType = "location"
	ContactMessage     MessageType = "contact"
	PollMessage        MessageType = "poll"
	EventMessage       MessageType = "event"
	PaymentMessage     MessageType = "payment"
	CallMessage        MessageType = "call"
	SystemMessage      MessageType = "system"
	UnsupportedMessage MessageType = "unsupported"
)

// MessageTypes lists every type. The archive stores a type as its index here, so only append.
var MessageTypes = []MessageType{
	TextMessage, ImageMessage, VideoMessage, AudioMessage, DocumentMessage, StickerMessage, LocationMessage,
	ContactMessage, PollMessage, EventMessage, PaymentMessage, CallMessage, SystemMessage, UnsupportedMessage,
}

// Message is a message as results and exports show it, with names resolved and times local.
type Message struct {
	ID       MessageID   `json:"message_id"`
	ChatID   ChatID      `json:"chat_id,omitempty"` // with ChatName, only in results that span chats
	ChatName string      `json:"chat,omitempty"`
	ChatKind ChatKind    `json:"chat_kind,omitempty"` // with ChatName, unless the chat is direct
	Time     time.Time   `json:"time"`
	Sender   string      `json:"sender"`
	SenderID PersonID    `json:"sender_id,omitempty"` // absent when WhatsApp itself speaks
	FromMe   bool        `json:"from_me"`
	Type     MessageType `json:"type"`
	Text     string      `json:"text"`
	// Truncated marks text cut to fit a page; the message on its own gives all of it.
	Truncated bool `json:"truncated,omitempty"`

	// Transcript is what a machine made of the attachment: speech, or the text in a picture or document.
	Transcript string `json:"transcript,omitempty"`
	// TranscriptTruncated marks one that goes on.
	TranscriptTruncated bool `json:"transcript_truncated,omitempty"`

	// Papers are those in all of the text and of the transcript, however these are cut. MorePapers counts any left out.
	Papers     []Paper `json:"documents,omitempty"`
	MorePapers int     `json:"more_documents,omitempty"`

	// ReplyTo is set when the message answered is in the archive.
	ReplyTo MessageID `json:"reply_to,omitempty"`
	// Quote is what this message answers.
	Quote *Quote `json:"quote,omitempty"`

	Edited   bool `json:"edited,omitempty"`
	Deleted  bool `json:"deleted,omitempty"`
	Imported bool `json:"imported,omitempty"`
	// Missing marks the placeholder of a message that could not be decrypted.
	Missing bool `json:"missing,omitempty"`
	// Attempts holds the edits and deletions that were made too late, and changed nothing.
	Attempts  []Attempt  `json:"attempts,omitempty"`
	Reactions []Reaction `json:"reactions,omitempty"`
	// MoreReactions counts those that were left out to fit a page.
	MoreReactions int `json:"more_reactions,omitempty"`

	// Starred and Labels are set on the phone. DeletedForMe marks a message that was deleted there and is kept here.
	Starred      bool     `json:"starred,omitempty"`
	Labels       []string `json:"labels,omitempty"`
	DeletedForMe bool     `json:"deleted_for_me,omitempty"`
	Details
}

// SetChat says which chat m is in. Anybody can name a group after a contact, so its kind comes with its name.
func (m *Message) SetChat(chat Chat) {
	m.ChatID, m.ChatName = chat.ID, chat.Name
	if chat.Kind != DirectChat {
		m.ChatKind = chat.Kind
	}
}

// HasSpeech reports whether m is of a type that is transcribed, and not read.
func (m Message) HasSpeech() bool { return m.Type == AudioMessage || m.Type == VideoMessage }

// Quote is an excerpt of the message that a reply answers.
type Quote struct {
	Sender string `json:"sender,omitempty"`
	Text   string `json:"text"`
	// Unverified marks an excerpt supplied by the replying sender, who could have made it up.
	Unverified bool `json:"unverified,omitempty"`
}

// Reaction is one person's present reaction to a message.
type Reaction struct {
	Emoji    string   `json:"emoji"`
	Sender   string   `json:"sender"`
	SenderID PersonID `json:"sender_id"`
}

// Revision is one wording that a message has had.
type Revision struct {
	Time time.Time `json:"time,omitzero"` // unknown for an edit that came with history
	Text string    `json:"text"`
}

// AttemptKind is what an attempt would have done.
type AttemptKind string

const (
	EditAttempt   AttemptKind = "edit"
	RevokeAttempt AttemptKind = "revoke"
)

// Attempt is an edit or a deletion that was made later than phones accept.
type Attempt struct {
	Kind     AttemptKind `json:"kind"`
	Time     time.Time   `json:"time"`
	Sender   string      `json:"sender"`
	SenderID PersonID    `json:"sender_id"`
	// Text is the wording that an edit would have given.
	Text string `json:"text,omitempty"`
}

// Delivery is how far one of the owner's messages is known to have got.
type Delivery string

// The levels of delivery, weakest first.
const (
	Accepted  Delivery = "accepted"
	Delivered Delivery = "delivered"
	Read      Delivery = "read"
)

// Receipt is what one recipient has confirmed. An absent time means unknown, not "no".
type Receipt struct {
	Name        string    `json:"name"`
	ContactID   PersonID  `json:"contact_id"`
	DeliveredAt time.Time `json:"delivered_at,omitzero"`
	Read        bool      `json:"read,omitempty"`
	ReadAt      time.Time `json:"read_at,omitzero"`
}

// FullMessage is a message with all that is known about it.
type FullMessage struct {
	Message
	// ReplyChain holds the message answered, the one that it answers, and so on.
	ReplyChain []Message `json:"reply_chain,omitempty"`
	Replies    []Message `json:"replies,omitempty"`
	// Revisions holds every wording of an edited message, oldest first.
	Revisions []Revision `json:"revisions,omitempty"`
	Receipts  []Receipt  `json:"receipts,omitempty"`
	DeletedAt time.Time  `json:"deleted_at,omitzero"`
}

// Stored text holds a mention as an address between two Unicode noncharacters,
// so that it can be shown under the name that the person has when it is read.
const (
	mentionOpen  = "\uFDD0"
	mentionClose = "\uFDD1"
)

// Mention is the stored form of a mention of a.
func Mention(a Address) string { return mentionOpen + string(a) + mentionClose }

var markRemover = strings.NewReplacer(mentionOpen, "\uFFFD", mentionClose, "\uFFFD")

// Plain makes outside text safe to store: valid UTF-8 in which nothing poses as a mention.
func Plain(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.Contains(text, mentionOpen) && !strings.Contains(text, mentionClose) {
		return text
	}
	return markRemover.Replace(text)
}

// ReplaceMentions puts show's answer in the place of each mention in stored text.
func ReplaceMentions(text string, show func(Address) string) string {
	if !strings.Contains(text, mentionOpen) {
		return text
	}
	parts := strings.Split(text, mentionOpen)
	for i, part := range parts[1:] {
		address, rest, _ := strings.Cut(part, mentionClose)
		parts[i+1] = show(Address(address)) + rest
	}
	return strings.Join(parts, "")
}
