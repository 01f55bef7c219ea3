package sandbox

import (
	"cmp"
	"errors"
	"maps"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/proto"
)

// envelope is a message on its way to the client, before encryption.
type envelope struct {
	from  *Contact
	group *Group
	attrs attrs
	body  *waE2E.Message
}

// Deliver stores m on the phone and sends it live, or queues it if the client is away.
func (s *Server) Deliver(m Message) (id string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link == nil {
		return "", errors.New("no device is linked; seed the message instead")
	}
	r, err := s.compose(m)
	if err != nil {
		return "", err
	}
	e := s.address(r, m.Addressing)
	s.archive(r)
	if m.Unavailable != "" {
		s.enqueue(el("message", e.attrs, el("unavailable", attrs{"type": m.Unavailable})))
	} else {
		s.post(e, m.Corrupt)
	}
	return r.id, nil
}

func (s *Server) address(r *record, mode Addressing) *envelope {
	e := &envelope{from: r.sender, group: s.group(r.chat), body: r.body,
		attrs: attrs{"id": r.id, "t": r.time.Unix(), "type": "text", "notify": r.sender.PushName}}
	if _, kind := attachment(r.body); kind != "" {
		e.attrs["type"] = "media"
	}
	switch p := unwrap(r.body); {
	case p.ReactionMessage != nil:
		e.attrs["type"] = "reaction"
	case p.GetProtocolMessage().GetEditedMessage() != nil, p.SecretEncryptedMessage != nil:
		e.attrs["edit"] = "1"
	case isRevoke(p):
		e.attrs["edit"] = "7"
	}
	// beside puts the other name of c under prefix_lid or prefix_pn.
	beside := func(prefix string, c *Contact, mode Addressing) {
		switch cmp.Or(mode, c.Addressing) {
		case ByNumber:
			e.attrs[prefix+"_lid"] = c.lid()
		case LIDOnly:
		default:
			e.attrs[prefix+"_pn"] = c.pn()
		}
	}
	switch peer := s.byUser[r.chat]; {
	case e.group != nil:
		if mode == "" && !r.sender.hidden() {
			mode = ByLID
		}
		e.attrs["from"], e.attrs["participant"], e.attrs["addressing_mode"] = e.group.jid(), r.sender.address(mode), "lid"
		if mode == ByNumber {
			e.attrs["addressing_mode"] = "pn"
		}
		beside("participant", r.sender, mode)
	case r.sender == s.self:
		mode = cmp.Or(mode, peer.Addressing)
		e.attrs["from"], e.attrs["recipient"] = s.self.address(mode), peer.address(mode)
		beside("peer_recipient", peer, mode)
		e.body = &waE2E.Message{
			DeviceSentMessage:  &waE2E.DeviceSentMessage{DestinationJID: new(peer.address(mode).String()), Message: r.body},
			MessageContextInfo: r.body.MessageContextInfo,
		}
	default:
		e.attrs["from"] = peer.address(mode)
		beside("sender", peer, mode)
	}
	return e
}

func (s *Server) post(e *envelope, corrupt bool) {
	l := s.link
	l.resend[e.attrs["id"].(string)] = e
	var encs []node
	if e.group != nil {
		encs = l.sealGroup(e.from, e.group.jid(), e.body)
	} else {
		encs = []node{l.seal(e.from, e.body)}
	}
	last := encs[len(encs)-1]
	_, last.Attrs["mediatype"] = attachment(e.body)
	if data := content(last); corrupt {
		data[len(data)-20] ^= 0xff
	}
	s.enqueue(el("message", e.attrs, encs...))
}

// fromPhone sends a protocol message from the owner's phone to the client.
func (s *Server) fromPhone(p *waE2E.ProtocolMessage) (id string) {
	id = randomID()
	s.post(&envelope{from: s.self, body: &waE2E.Message{ProtocolMessage: p},
		attrs: attrs{"id": id, "t": time.Now().Unix(), "type": "text", "category": "peer", "from": s.self.pn()}}, false)
	return id
}

// encryptAgain answers the client's "could not decrypt" over a new session.
func (s *Server) encryptAgain(receipt node) {
	l := s.link
	e := l.resend[attr(receipt, "id")]
	if e == nil || s.takeFault(IgnoreRetry) != nil {
		return
	}
	check(l.startSession(e.from.device()))
	body := proto.CloneOf(e.body)
	if e.group != nil {
		body.SenderKeyDistributionMessage = distribution(e.from, e.group.jid())
	}
	enc := l.seal(e.from, body)
	enc.Attrs["count"] = attr(child(receipt, "retry"), "count")
	s.enqueue(el("message", maps.Clone(e.attrs), enc))
}
