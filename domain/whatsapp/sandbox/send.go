package sandbox

import (
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
)

// handleSend is the service taking a message frame from the client.
func (s *Server) handleSend(c *conn, frame node) {
	ack := el("ack", attrs{"class": "message", "id": frame.Attrs["id"], "from": frame.Attrs["to"], "t": time.Now().Unix()})
	if attr(frame, "category") == "peer" {
		c.send(ack)
		s.handlePeerRequest(frame)
		return
	}
	m, sum := s.track(frame), string(digest(ciphertexts(frame)))
	m.Frames++
	if m.seen[sum] {
		m.Replays++
	}
	m.seen[sum] = true

	fault := s.faultFor(m, frame)
	switch fault.Kind {
	case Swallow:
		return
	case CloseBefore:
		c.drop()
		return
	case AckError:
		ack.Attrs["error"] = fault.code(400)
		c.send(ack)
		return
	case CloseAfter:
		c.drop()
	case DropAck:
	default:
		m.Acks++
		c.send(ack)
	}
	replay := m.accepted[sum]
	m.accepted[sum] = true
	if !replay && fault.Kind != AckOnly {
		s.fanOut(m, frame, fault.Kind)
	}
}

// faultFor is the fault that applies to a frame of m, or the zero Fault.
func (s *Server) faultFor(m *outgoing, frame node) *Fault {
	if m.chat == nil || m.chat.channel != nil {
		return &Fault{Kind: AckError}
	}
	if g := m.chat.group; g != nil && !g.mayWrite(s.self, attr(frame, "type") == "reaction") {
		return &Fault{Kind: AckError, Code: 403}
	}
	if f := s.takeFault(sendFaults...); f != nil {
		return f
	}
	return &Fault{}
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

// addressees are the <to> nodes of a frame, each with one device's ciphertext.
func addressees(frame node) []node {
	enc := child(frame, "enc")
	if enc.Tag == "" || attr(enc, "type") == "skmsg" {
		return children(frame, "participants")
	}
	to, inGroup := frame.Attrs["participant"] // an answer to a retry receipt
	if !inGroup {
		to = frame.Attrs["to"]
	}
	return []node{el("to", attrs{"jid": to}, enc)}
}

// fanOut hands every addressed phone its ciphertext.
func (s *Server) fanOut(m *outgoing, frame node, fault FaultKind) {
	served := map[*person]bool{} // whatsmeow lists the phone twice in a note to self
	for _, to := range addressees(frame) {
		who := s.byUser[userOf(attr(to, "jid"))]
		if who == nil {
			s.problem("message %s names unknown device %s", m.ID, attr(to, "jid"))
			continue
		}
		if fault == AskRetry && who != s.self {
			s.receipt(m.chat, m.ID, who, "retry", el("retry", attrs{"id": m.ID, "t": time.Now().Unix(), "count": 1, "v": 1}))
			continue
		}
		body, err := s.link.open(who, m.chat.jid(ByLID), child(to, "enc"))
		if shared := child(frame, "enc"); err == nil && attr(shared, "type") == "skmsg" {
			body, err = s.link.open(who, m.chat.jid(ByLID), shared)
		}
		if err != nil {
			s.problem("%s could not decrypt %s: %v", who.Phone, m.ID, err)
		} else if !served[who] {
			served[who] = true
			s.receive(m, who, body, fault != NoReceipt)
		}
	}
}

// receive is one phone getting its copy of m.
func (s *Server) receive(m *outgoing, who *person, body *waE2E.Message, confirm bool) {
	if inner := body.GetDeviceSentMessage().GetMessage(); inner != nil {
		if inner.MessageContextInfo == nil {
			inner.MessageContextInfo = body.MessageContextInfo
		}
		body = inner
	}
	s.describe(m, body)
	body = s.openReaction(m, body)
	m.Reaction = body.GetReactionMessage().GetText()
	kind := ""
	if who == s.self {
		m.OnPhone, kind = true, "sender"
		r := s.newRecord(m.ID, m.chat, s.self, time.Now(), ByLID)
		r.body, r.vote = body, m.vote
		s.fileOnPhone(r, false)
	}
	if who != s.self || m.chat.peer == who {
		m.Received[who.Phone]++
	}
	if confirm {
		s.receipt(m.chat, m.ID, who, kind)
	}
}
