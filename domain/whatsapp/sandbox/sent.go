package sandbox

import (
	"encoding/json"
	"maps"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/encoding/protojson"
)

// Sent is everything seen under one message ID from the client.
type Sent struct {
	ID      string
	To      string // as written in the stanza
	Chat    string // phone number or group ID; empty if there is no such chat
	Frames  int
	Replays int // frames that repeated the ciphertext of an earlier one
	Acks    int // successful acks written
	// Received counts the copies that each phone number decrypted. A replayed ciphertext
	// adds none; sending again under the same ID adds one.
	Received map[string]int
	OnPhone  bool   // the owner's phone got its copy
	Token    string // "tctoken" or "cstoken", if the frame had one

	// These are empty until somebody has decrypted the message.
	Text     string
	ReplyTo  string
	Reaction string
	Votes    []string // the options chosen in a poll
	Media    *SentMedia
	Message  json.RawMessage // the waE2E.Message as protobuf JSON
}

// Sent lists the client's messages in order of first arrival. A frame's whole effect, faults
// included, shows at once, and before the client can act on the answer to it.
func (s *Server) Sent() (list []Sent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.sent {
		snapshot := m.Sent
		snapshot.Received = maps.Clone(m.Received)
		list = append(list, snapshot)
	}
	return list
}

// outgoing is a Sent and the digests of the ciphertexts that came under its ID.
type outgoing struct {
	Sent
	chat           *chat
	seen, accepted map[string]bool
	vote           *waE2E.PollVoteMessage
}

// track returns the entry for a message frame, which it starts if need be.
func (s *Server) track(frame node) *outgoing {
	id := attr(frame, "id")
	if m := s.sentByID[id]; m != nil {
		return m
	}
	m := &outgoing{
		Sent: Sent{ID: id, To: attr(frame, "to"), Received: map[string]int{}, Token: child(frame, "tctoken").Tag + child(frame, "cstoken").Tag},
		seen: map[string]bool{}, accepted: map[string]bool{},
	}
	m.chat = s.findChat(m.To)
	if m.chat != nil {
		m.Chat = m.chat.key
	}
	s.sent, s.sentByID[id] = append(s.sent, m), m
	return m
}

func (s *Server) describe(m *outgoing, body *waE2E.Message) {
	if m.Message != nil {
		return
	}
	m.Message, m.Text = must(protojson.Marshal(body)), textOf(body)
	m.ReplyTo = unwrap(body).GetExtendedTextMessage().GetContextInfo().GetStanzaID()
	if update := body.GetPollUpdateMessage(); update != nil {
		m.vote, m.Votes = s.openVote(update)
	}
	if file, kind := attachment(body); file != nil {
		m.Media = s.fetch(file, kind)
		m.Media.Name = unwrap(body).GetDocumentMessage().GetFileName()
		m.ReplyTo = file.GetContextInfo().GetStanzaID()
	}
}
