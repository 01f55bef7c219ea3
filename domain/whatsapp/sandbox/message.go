package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"google.golang.org/protobuf/encoding/protojson"
)

// Message describes one message, for history or live delivery.
// Unknown chats and senders are created on the way.
type Message struct {
	ID       string
	Chat     string // phone number or group ID
	Sender   string // phone number, in groups
	FromMe   bool
	Time     time.Time
	PushName string

	Text    string // also the caption, the new text or the emoji
	Media   *Media
	Raw     json.RawMessage // any waE2E.Message as protobuf JSON
	ReplyTo string

	// At most one of these, holding the ID of the message acted on.
	Edit       string
	SecretEdit string
	Revoke     string
	React      string
	Vote       string // for the option named in Text

	Ephemeral bool
	ViewOnce  bool

	// Live delivery only.
	Addressing  Addressing // overrides the contact's
	Corrupt     bool       // damage the first ciphertext
	Unavailable string     // send a stub of this type, such as "view_once"
}

// record is a message as the phone stores it.
type record struct {
	id, chat  string
	sender    *Contact
	time      time.Time
	body      *waE2E.Message // nil once revoked
	secret    []byte
	reactions []*waWeb.Reaction
	newText   *waE2E.Message // what a secret edit says in the clear
}

func (s *Server) compose(m Message) (*record, error) {
	if err := checkAddressing(m.Addressing); err != nil {
		return nil, err
	}
	s.messageNo++
	r := &record{id: cmp.Or(m.ID, fmt.Sprintf("3A%018X", s.messageNo)), time: cmp.Or(m.Time, time.Now())}
	author := m.Chat
	var err error
	if strings.HasSuffix(m.Chat, "@g.us") {
		if author = m.Sender; m.FromMe {
			author = s.self.Phone
		}
		_, err = s.addGroup(Group{ID: m.Chat, Members: []string{author}})
	} else if _, err = s.addContact(Contact{Phone: m.Chat}); m.FromMe {
		author = s.self.Phone
	}
	if err != nil {
		return nil, err
	}
	r.chat, r.sender = s.chatKey(m.Chat), must(s.addContact(Contact{Phone: author, PushName: m.PushName}))
	if r.body, err = s.body(m, r); err != nil {
		return nil, err
	}
	if m.ViewOnce {
		r.body = &waE2E.Message{ViewOnceMessageV2: &waE2E.FutureProofMessage{Message: r.body}}
	}
	if m.Ephemeral {
		r.body = &waE2E.Message{EphemeralMessage: &waE2E.FutureProofMessage{Message: r.body}}
	}
	if r.body.MessageContextInfo == nil {
		r.body.MessageContextInfo = &waE2E.MessageContextInfo{MessageSecret: random(32)}
	}
	return r, nil
}

func (s *Server) body(m Message, r *record) (*waE2E.Message, error) {
	plain := &waE2E.Message{Conversation: &m.Text}
	targetID := cmp.Or(m.Edit, m.SecretEdit, m.Revoke, m.React, m.Vote, m.ReplyTo)
	// An unknown target is allowed: it stands for a message older than the history.
	target := cmp.Or(s.records[targetID], &record{id: targetID, chat: r.chat, sender: r.sender, secret: random(32)})
	key, now := s.keyFor(target, r.sender), new(r.time.UnixMilli())
	var quote *waE2E.ContextInfo
	if m.ReplyTo != "" {
		quote = &waE2E.ContextInfo{StanzaID: &m.ReplyTo, Participant: new(target.sender.address("").String()), QuotedMessage: target.body}
	}
	edit := &waE2E.Message{ProtocolMessage: &waE2E.ProtocolMessage{Type: waE2E.ProtocolMessage_MESSAGE_EDIT.Enum(), Key: key, EditedMessage: plain, TimestampMS: now}}
	// underSecret encrypts with a key derived from the target's message secret.
	underSecret := func(purpose string, data, ad []byte) (payload, iv []byte) {
		iv, info := random(12), target.id+target.sender.lid().String()+r.sender.lid().String()+purpose
		return gcm(derive(target.secret, nil, info, 32)).Seal(nil, iv, data, ad), iv
	}
	switch {
	case m.Raw != nil:
		var raw waE2E.Message
		return &raw, protojson.Unmarshal(m.Raw, &raw)
	case m.Edit != "":
		return &waE2E.Message{EditedMessage: &waE2E.FutureProofMessage{Message: edit}}, nil
	case m.SecretEdit != "":
		r.newText = edit
		payload, iv := underSecret("Message Edit", encode(edit), nil)
		return &waE2E.Message{SecretEncryptedMessage: &waE2E.SecretEncryptedMessage{
			TargetMessageKey: key, EncPayload: payload, EncIV: iv, SecretEncType: waE2E.SecretEncryptedMessage_MESSAGE_EDIT.Enum()}}, nil
	case m.Vote != "":
		vote := encode(&waE2E.PollVoteMessage{SelectedOptions: [][]byte{digest([]byte(m.Text))}})
		payload, iv := underSecret("Poll Vote", vote, []byte(target.id+"\x00"+r.sender.lid().String()))
		return &waE2E.Message{PollUpdateMessage: &waE2E.PollUpdateMessage{
			PollCreationMessageKey: key, Vote: &waE2E.PollEncValue{EncPayload: payload, EncIV: iv}, SenderTimestampMS: now}}, nil
	case m.Revoke != "":
		return &waE2E.Message{ProtocolMessage: &waE2E.ProtocolMessage{Type: waE2E.ProtocolMessage_REVOKE.Enum(), Key: key}}, nil
	case m.React != "":
		return &waE2E.Message{ReactionMessage: &waE2E.ReactionMessage{Key: key, Text: &m.Text, SenderTimestampMS: now}}, nil
	case m.Media != nil:
		return s.mediaMessage(m.Media, m.Text, quote)
	case m.Text == "":
		return nil, errors.New("message has no content")
	case quote != nil:
		return &waE2E.Message{ExtendedTextMessage: &waE2E.ExtendedTextMessage{Text: &m.Text, ContextInfo: quote}}, nil
	}
	return plain, nil
}

// keyFor refers to r the way viewer's phone would: fromMe and remoteJID are relative to viewer.
func (s *Server) keyFor(r *record, viewer *Contact) *waCommon.MessageKey {
	key := &waCommon.MessageKey{ID: &r.id, FromMe: new(r.sender == viewer), RemoteJID: new(s.chatJID(r.chat, "").String())}
	if s.group(r.chat) == nil && viewer != s.self {
		key.RemoteJID = new(s.self.address(viewer.Addressing).String())
	} else if s.group(r.chat) != nil && r.sender != viewer {
		key.Participant = new(r.sender.lid().String())
	}
	return key
}

func unwrap(m *waE2E.Message) *waE2E.Message {
	for {
		inner := cmp.Or(m.GetDeviceSentMessage().GetMessage(), m.GetEphemeralMessage().GetMessage(), m.GetViewOnceMessageV2().GetMessage(),
			m.GetDocumentWithCaptionMessage().GetMessage(), m.GetEditedMessage().GetMessage())
		if inner == nil {
			return m
		}
		m = inner
	}
}

func isRevoke(m *waE2E.Message) bool {
	p := m.GetProtocolMessage()
	return p.GetKey() != nil && p.GetType() == waE2E.ProtocolMessage_REVOKE
}

// archive files r on the phone; edits, revokes and reactions change their target instead.
func (s *Server) archive(r *record) {
	r.secret = r.body.GetMessageContextInfo().GetMessageSecret()
	p := cmp.Or(r.newText, unwrap(r.body))
	key := cmp.Or(p.GetProtocolMessage().GetKey(), p.GetReactionMessage().GetKey(), p.GetPollUpdateMessage().GetPollCreationMessageKey())
	switch target := s.records[key.GetID()]; {
	case key == nil:
		if old := s.records[r.id]; old == nil || old.chat != r.chat || old.sender != r.sender {
			s.records[r.id] = r
			s.chats[r.chat] = append(s.chats[r.chat], r)
		}
	case target == nil:
	case isRevoke(p):
		target.body = nil
	case p.ReactionMessage != nil:
		target.reactions = append(target.reactions, &waWeb.Reaction{Key: s.keyFor(r, s.self), Text: p.ReactionMessage.Text, SenderTimestampMS: p.ReactionMessage.SenderTimestampMS})
	case p.GetProtocolMessage().GetEditedMessage() != nil:
		target.body = &waE2E.Message{EditedMessage: &waE2E.FutureProofMessage{Message: p}}
	}
}
