package sandbox

import (
	"encoding/json"
	"fmt"
	"time"
)

// Message describes one message, for Seed or Deliver. Unknown chats and people are created on the way.
type Message struct {
	ID       string    // generated if empty
	Chat     string    // a phone number, a group's or channel's ID, or StatusChat
	Sender   string    // a phone number; read only in groups and StatusChat
	FromMe   bool      // the owner wrote it on the phone
	Time     time.Time // the default is now
	PushName string    // changes the sender's

	Text  string // also the caption, the new text, the emoji or the vote
	Media *Media
	Raw   json.RawMessage // any waE2E.Message as protobuf JSON, in place of Text and Media
	// Wire is the same as bytes, which need not be a protobuf. If they are not, the phone keeps only a mark.
	Wire []byte
	// Share makes the message a bundle of the group's earlier messages for the owner. The phone does not keep those.
	// A Media with Data replaces the packed bundle, and one that is Expired cannot be downloaded.
	Share []Message

	// These apply to Text and Media.
	ReplyTo    string        // a message ID
	Mentions   []string      // phone numbers; "@NUMBER" in Text is rewritten to the address in use
	Forwarded  bool          // marked as such
	Expiration time.Duration // after which it disappears; the sandbox itself never removes it

	// At most one of these, holding the ID of the message acted on. A target that the phone lacks
	// is taken to be the sender's own. The change is delivered whoever makes it, but the phone applies
	// an edit only from the author, and a revoke only from the author or an admin of the group.
	Edit       string
	SecretEdit string // an edit encrypted under the target's secret
	Revoke     string
	React      string // an empty Text withdraws the reaction
	Vote       string // Text names the options, one a line; empty withdraws the vote
	AddOption  string // Text is the new option
	Answer     string // to an event; Text is a waE2E.EventResponseMessage as protobuf JSON

	// HDCopyOf is the ID of the message of which Media is the HD copy. Set it also to edit such a copy.
	HDCopyOf string

	Ephemeral bool // in the wrapper of disappearing messages
	ViewOnce  bool

	// Unread is for Seed: the owner has not read it. What Deliver brings from others is always unread.
	Unread bool
	// ReadAt is for Seed: when the other side of a direct chat read the owner's message.
	ReadAt time.Time

	// These affect history only. They are protobuf JSON, merged into the waWeb.WebMessageInfo and the waHistorySync.Conversation.
	Stored, Conversation json.RawMessage

	// These affect live delivery only.
	Bot         *BotChunk  // Chat must be MetaAI
	EncType     string     // replaces the type of the ciphertext
	Addressing  Addressing // overrides the contact's or the group's
	Corrupt     bool       // the first ciphertext is damaged
	Unavailable string     // a contentless stub of this type, such as "view_once", comes in its place
}

// Deliver stores m on the phone and sends it live, or queues it while the client is away.
// Whatever the client has not confirmed comes again at each login, byte for byte.
// With no device linked, the message only reaches the phone.
func (s *Server) Deliver(m Message) (id string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.Unread = true
	r, err := s.store(m)
	if err != nil {
		return "", err
	}
	if m.Unavailable != "" {
		s.enqueue(el("message", s.envelopeOf(r).attrs, el("unavailable", attrs{"type": m.Unavailable})))
	} else {
		s.sendLive(r, m.Corrupt)
	}
	return r.id, nil
}

// Redeliver sends a seeded or delivered message live as it was first written, newly encrypted.
//
// It puts the order of arrival in a test's hands: Seed a message after the first sync, so that only
// the phone has it, Deliver an edit, revoke, reaction or vote, and then Redeliver the message.
// (PushHistory would bring it with the changes applied.)
func (s *Server) Redeliver(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.records[id]
	if r == nil || r.body == nil {
		return fmt.Errorf("the phone has no message %q", id)
	}
	if s.link == nil {
		return errNotLinked
	}
	s.sendLive(r, false)
	return nil
}

// Line is one entry for Seed: the first of its fields that is set.
type Line struct {
	Contact *Contact
	Group   *Group
	Channel *Channel
	Change  *GroupChange // leaves a stub in history
	Message
}

// Seed puts lines on the phone and sends nothing live, except changes to the address book.
// What is seeded before pairing comes in the first sync; the rest stays on the phone until the
// client asks for it, or until PushHistory or Redeliver. Lines before a bad one stay.
func (s *Server) Seed(lines ...Line) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publishContacts()
	for i, line := range lines {
		var err error
		switch {
		case line.Contact != nil:
			_, err = s.addContact(*line.Contact)
		case line.Group != nil:
			_, err = s.addGroup(*line.Group)
		case line.Channel != nil:
			_, err = s.addChannel(*line.Channel)
		case line.Change != nil:
			_, err = s.changeGroup(*line.Change)
		default:
			_, err = s.store(line.Message)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return nil
}
