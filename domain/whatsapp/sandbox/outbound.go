package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// Sent is everything seen under one message ID from the client.
type Sent struct {
	ID      string
	To      string // as written in the stanza
	Chat    string // phone number or group ID
	Frames  int
	Replays int // frames repeating the ciphertext of an earlier one
	Acks    int // successful acks written
	// Received counts the copies each phone number decrypted. A replayed
	// ciphertext adds none; sending again with the same ID adds one.
	Received map[string]int
	OnPhone  bool   // the owner's phone got its copy
	Token    string // "tctoken" or "cstoken"
	Text     string
	ReplyTo  string
	Media    *SentMedia
	Message  json.RawMessage

	seen, accepted [][]byte // ciphertext digests
}

// Sent lists the client's messages in order of first arrival.
func (s *Server) Sent() (list []Sent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.sent {
		snapshot := *m
		snapshot.Received = maps.Clone(m.Received)
		list = append(list, snapshot)
	}
	return list
}

func (s *Server) findSent(id string) *Sent {
	if i := slices.IndexFunc(s.sent, func(m *Sent) bool { return m.ID == id }); i >= 0 {
		return s.sent[i]
	}
	return nil
}

func ciphertexts(n node) (all []byte) {
	if n.Tag == "enc" {
		return content(n)
	}
	for _, c := range children(n) {
		all = append(all, ciphertexts(c)...)
	}
	return all
}

// remember adds sum to the list and reports whether it was there already.
func remember(list *[][]byte, sum []byte) bool {
	known := slices.ContainsFunc(*list, func(b []byte) bool { return bytes.Equal(b, sum) })
	*list = append(*list, sum)
	return known
}

func (s *Server) handleSend(c *conn, n node) {
	ack := el("ack", attrs{"class": "message", "id": n.Attrs["id"], "from": n.Attrs["to"], "t": time.Now().Unix()})
	if attr(n, "category") == "peer" {
		c.send(ack)
		s.handlePeerRequest(n)
		return
	}
	m := s.findSent(attr(n, "id"))
	if m == nil {
		m = &Sent{ID: attr(n, "id"), To: attr(n, "to"), Chat: s.chatKey(attr(n, "to")), Received: map[string]int{}}
		m.Token = child(n, "tctoken").Tag + child(n, "cstoken").Tag
		s.sent = append(s.sent, m)
	}
	sum := digest(ciphertexts(n))
	m.Frames++
	if remember(&m.seen, sum) {
		m.Replays++
	}

	f := s.takeFault(sendFaults...)
	if f == nil {
		f = &Fault{}
	}
	switch {
	case f.Kind == Swallow:
		return
	case f.Kind == CloseBefore:
		c.drop()
		return
	case f.Kind == AckError || m.Chat == "":
		ack.Attrs["error"] = f.code(400)
		c.send(ack)
		return
	case f.Kind == CloseAfter:
		c.drop()
	case f.Kind != DropAck:
		m.Acks++
		c.send(ack)
	}
	if !remember(&m.accepted, sum) && f.Kind != AckOnly {
		s.fanOut(m, n, f.Kind)
	}
}

// fanOut hands every addressed phone its ciphertext.
func (s *Server) fanOut(m *Sent, n node, fault FaultKind) {
	chat, group := s.chatJID(m.Chat, ByLID), s.group(m.Chat)
	targets := children(n, "participants")
	if enc := child(n, "enc"); enc.Tag != "" && attr(enc, "type") != "skmsg" { // an answer to a retry receipt
		to := n.Attrs["to"]
		if group != nil {
			to = n.Attrs["participant"]
		}
		targets = []node{el("to", attrs{"jid": to}, enc)}
	}
	served := map[*Contact]bool{}
	for _, t := range targets {
		who := s.byUser[userOf(attr(t, "jid"))]
		if who == nil {
			s.problem("message %s names unknown device %s", m.ID, attr(t, "jid"))
			continue
		}
		if fault == AskRetry && who != s.self {
			s.receipt(m, who, "retry", el("retry", attrs{"id": m.ID, "t": time.Now().Unix(), "count": 1, "v": 1}))
			continue
		}
		body, err := s.link.open(who, chat, child(t, "enc"))
		if shared := child(n, "enc"); err == nil && attr(shared, "type") == "skmsg" {
			body, err = s.link.open(who, chat, shared)
		}
		if err != nil {
			s.problem("%s could not decrypt %s: %v", who.Phone, m.ID, err)
			continue
		}
		if served[who] { // whatsmeow lists the phone twice in a note to self
			continue
		}
		served[who] = true
		if inner := body.GetDeviceSentMessage().GetMessage(); inner != nil {
			body = inner
		}
		s.describe(m, body)
		kind := ""
		if who == s.self {
			m.OnPhone, kind = true, "sender"
			s.archive(&record{id: m.ID, chat: m.Chat, sender: s.self, time: time.Now(), body: proto.CloneOf(body)})
		}
		if who != s.self || m.Chat == who.Phone {
			m.Received[who.Phone]++
		}
		if fault != NoReceipt {
			s.receipt(m, who, kind)
		}
	}
}

func (s *Server) describe(m *Sent, body *waE2E.Message) {
	if m.Message != nil {
		return
	}
	m.Message = must(protojson.Marshal(body))
	p := unwrap(body)
	m.Text = p.GetConversation() + p.GetExtendedTextMessage().GetText() + p.GetReactionMessage().GetText() +
		p.GetImageMessage().GetCaption() + p.GetVideoMessage().GetCaption() + p.GetDocumentMessage().GetCaption()
	m.ReplyTo = p.GetExtendedTextMessage().GetContextInfo().GetStanzaID()
	if file, kind := attachment(p); file != nil {
		m.Media = s.fetch(file, kind)
		m.Media.Name, m.ReplyTo = p.GetDocumentMessage().GetFileName(), file.GetContextInfo().GetStanzaID()
	}
}

func (s *Server) receipt(m *Sent, from *Contact, kind string, body ...node) {
	a := attrs{"id": m.ID, "t": time.Now().Unix(), "type": kind, "from": from.lid()}
	if g := s.group(m.Chat); g != nil {
		a["from"], a["participant"] = g.jid(), from.lid()
	} else if from == s.self {
		a["recipient"] = s.chatJID(m.Chat, ByLID)
	}
	s.enqueue(el("receipt", a, body...))
}

// Receipt makes everyone who received message id send a receipt: "" (delivered), "read" or "played".
func (s *Server) Receipt(id, kind string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.findSent(id)
	if s.link == nil {
		return errors.New("no device is linked")
	} else if m == nil || len(m.Received) == 0 {
		return fmt.Errorf("nobody received %q", id)
	}
	for phone := range m.Received {
		s.receipt(m, s.byUser[phone], kind)
	}
	return nil
}
