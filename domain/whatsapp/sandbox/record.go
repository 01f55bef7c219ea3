package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// record is a message or a notice on the owner's phone.
type record struct {
	id     string
	number int // in order of arrival
	chat   *chat
	sender *person
	time   time.Time
	mode   Addressing     // as it travelled
	body   *waE2E.Message // as first written; nil for a notice

	readAt time.Time // by the other side of a direct chat

	// What an encrypted body says.
	secretEdit *waE2E.Message
	vote       *waE2E.PollVoteMessage

	extras extras

	// A notice, or a revoked message, is a stub.
	stub       waWeb.WebMessageInfo_StubType
	parameters []string

	edit             *waE2E.Message // the latest, as a protocol message
	reactions, votes []*record      // each person's latest
}

func (s *Server) newRecord(id string, c *chat, sender *person, at time.Time, mode Addressing) *record {
	s.recordCount++
	if id == "" {
		id = fmt.Sprintf("3A%018X", s.recordCount)
	}
	if at.IsZero() {
		at = time.Now()
	}
	return &record{id: id, number: s.recordCount, chat: c, sender: sender, time: at, mode: cmp.Or(mode, c.mode(sender))}
}

func (r *record) secret() []byte { return r.body.GetMessageContextInfo().GetMessageSecret() }

// keep gives r a row in its chat, unless it has one, and reports whether it did.
func (s *Server) keep(r *record) bool {
	if old := s.records[r.id]; old != nil && old.chat == r.chat && old.sender == r.sender {
		return false
	}
	s.records[r.id] = r
	r.chat.add(r)
	return true
}

// fileOnPhone stores r on the phone. Edits, revokes, reactions and votes change their target and get no row.
func (s *Server) fileOnPhone(r *record, unread bool) {
	m := cmp.Or(r.secretEdit, unwrap(r.body))
	key := cmp.Or(m.GetProtocolMessage().GetKey(), m.GetReactionMessage().GetKey(), m.GetPollUpdateMessage().GetPollCreationMessageKey())
	if key.GetID() != "" {
		s.records[r.id] = cmp.Or(s.records[r.id], r)
		if target := s.records[key.GetID()]; target != nil && target.chat == r.chat && target.stub == 0 {
			target.change(r, m)
		}
		return
	}
	switch c := r.chat; {
	case !s.keep(r):
	case r.sender == s.self: // the owner has seen what came before
		c.unread = slices.DeleteFunc(c.unread, func(other *record) bool { return byTime(other, r) < 0 })
	case unread:
		c.unread = append(c.unread, r)
	}
}

// change applies to r what by says in m, if its sender has the right.
func (r *record) change(by *record, m *waE2E.Message) {
	sameSender := func(other *record) bool { return other.sender == by.sender }
	switch {
	case m.ReactionMessage != nil:
		r.reactions = slices.DeleteFunc(r.reactions, sameSender)
		if m.ReactionMessage.GetText() != "" {
			r.reactions = append(r.reactions, by)
		}
	case by.vote != nil:
		r.votes = append(slices.DeleteFunc(r.votes, sameSender), by)
	case isRevoke(m) && sameSender(r):
		r.stub = waWeb.WebMessageInfo_REVOKE
	case isRevoke(m) && r.chat.group != nil && r.chat.group.ranks[by.sender] == admin:
		r.stub = waWeb.WebMessageInfo_ADMIN_REVOKE
	case m.GetProtocolMessage().GetEditedMessage() != nil && sameSender(r):
		r.edit = proto.CloneOf(m)
		if captioned := withCaption(r.body, textOf(m.ProtocolMessage.EditedMessage)); captioned != nil {
			r.edit.ProtocolMessage.EditedMessage = captioned
		}
	}
}

// quotation is what a reply carries of r.
func (r *record) quotation() *waE2E.Message {
	if r.body == nil || r.stub != 0 {
		return nil
	}
	quoted := proto.CloneOf(cmp.Or(r.edit.GetProtocolMessage().GetEditedMessage(), r.body))
	quoted.MessageContextInfo = nil
	return quoted
}

// keyFor refers to r the way viewer's phone would: FromMe and RemoteJID are relative to viewer.
func (s *Server) keyFor(r *record, viewer *person, mode Addressing) *waCommon.MessageKey {
	key := &waCommon.MessageKey{ID: &r.id, FromMe: new(r.sender == viewer), RemoteJID: new(r.chat.jid(mode).String())}
	if r.chat.peer != nil && viewer != s.self {
		key.RemoteJID = new(s.self.address(mode).String())
	} else if r.chat.shared() && r.sender != viewer {
		key.Participant = new(r.sender.address(mode).String())
	}
	return key
}

func unwrap(m *waE2E.Message) *waE2E.Message {
	for {
		inner := cmp.Or(m.GetDeviceSentMessage().GetMessage(), m.GetEphemeralMessage().GetMessage(), m.GetViewOnceMessageV2().GetMessage(),
			m.GetDocumentWithCaptionMessage().GetMessage(), m.GetEditedMessage().GetMessage(), m.GetAssociatedChildMessage().GetMessage())
		if inner == nil {
			return m
		}
		m = inner
	}
}

// isRevoke looks for a key too, because REVOKE is the zero value of the type.
func isRevoke(m *waE2E.Message) bool {
	p := m.GetProtocolMessage()
	return p.GetKey() != nil && p.GetType() == waE2E.ProtocolMessage_REVOKE
}

func textOf(m *waE2E.Message) string {
	m = unwrap(m)
	return cmp.Or(m.GetConversation(), m.GetExtendedTextMessage().GetText(), m.GetReactionMessage().GetText(),
		m.GetImageMessage().GetCaption(), m.GetVideoMessage().GetCaption(), m.GetDocumentMessage().GetCaption())
}

// withCaption returns a copy of m with another caption, or nil if m cannot have one.
func withCaption(m *waE2E.Message, caption string) *waE2E.Message {
	switch m = proto.CloneOf(unwrap(m)); {
	case m.GetImageMessage() != nil:
		m.ImageMessage.Caption = &caption
	case m.GetVideoMessage() != nil:
		m.VideoMessage.Caption = &caption
	case m.GetDocumentMessage() != nil:
		m.DocumentMessage.Caption = &caption
	default:
		return nil
	}
	return m
}

// attached is what all kinds of attachment have in common.
type attached interface {
	GetDirectPath() string
	GetMediaKey() []byte
	GetFileSHA256() []byte
	GetFileEncSHA256() []byte
	GetFileLength() uint64
	GetMimetype() string
	GetContextInfo() *waE2E.ContextInfo
}

func attachment(m *waE2E.Message) (attached, MediaKind) {
	switch m = unwrap(m); {
	case m.GetImageMessage() != nil:
		return m.ImageMessage, Image
	case m.GetVideoMessage() != nil:
		return m.VideoMessage, Video
	case m.GetAudioMessage() != nil:
		return m.AudioMessage, Audio
	case m.GetDocumentMessage() != nil:
		return m.DocumentMessage, Document
	case m.GetStickerMessage() != nil:
		return m.StickerMessage, Sticker
	}
	return nil, ""
}

func stanzaType(m *waE2E.Message) string {
	if file, _ := attachment(m); file != nil {
		return "media"
	}
	if unwrap(m).GetReactionMessage() != nil {
		return "reaction"
	}
	return "text"
}

// extras is what a [Message] asks for besides its body.
type extras struct {
	stored       *waWeb.WebMessageInfo
	conversation *hist.Conversation
	bot          *BotChunk
	encType      string
}

func extrasOf(m Message) (e extras, err error) {
	e.bot, e.encType = m.Bot, m.EncType
	partial := protojson.UnmarshalOptions{AllowPartial: true}
	if m.Stored != nil {
		e.stored = &waWeb.WebMessageInfo{}
		err = partial.Unmarshal(m.Stored, e.stored)
	}
	if m.Conversation != nil {
		e.conversation = &hist.Conversation{}
		err = errors.Join(err, partial.Unmarshal(m.Conversation, e.conversation))
	}
	return e, err
}

// addTo completes a conversation and its last entry. A stub takes the place of the entry's body.
func (e extras) addTo(conv *hist.Conversation) {
	if e.conversation != nil {
		proto.Merge(conv, e.conversation)
	}
	if e.stored != nil {
		entry := conv.Messages[len(conv.Messages)-1].Message
		proto.Merge(entry, e.stored)
		if e.stored.MessageStubType != nil {
			entry.Message = nil
		}
	}
}
