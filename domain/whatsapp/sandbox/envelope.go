package sandbox

import (
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"
	"google.golang.org/protobuf/proto"
)

// envelope is a message on its way to the client, before encryption.
type envelope struct {
	from     *person
	audience types.JID // the group or status list whose sender key is used; empty if pairwise
	attrs    attrs
	body     *waE2E.Message
	encType  string // in place of the true one
}

// source holds the attributes that name r's chat and sender, when that is a group or somebody else.
func (r *record) source() attrs {
	a := attrs{"from": r.chat.jid(r.mode)}
	if !r.chat.shared() {
		r.sender.addOtherAddress(a, "sender", r.mode)
		return a
	}
	a["participant"], a["addressing_mode"] = r.sender.address(r.mode), string(ByLID)
	if r.mode == ByNumber {
		a["addressing_mode"] = string(ByNumber)
	}
	r.sender.addOtherAddress(a, "participant", r.mode)
	return a
}

func (s *Server) envelopeOf(r *record) *envelope {
	e := &envelope{from: r.sender, body: r.body, attrs: r.source(), encType: r.extras.encType}
	if r.chat.shared() {
		e.audience = r.chat.jid(r.mode)
	} else if r.sender == s.self {
		to := r.chat.jid(r.mode)
		e.attrs = attrs{"from": s.self.address(r.mode), "recipient": to}
		r.chat.peer.addOtherAddress(e.attrs, "peer_recipient", r.mode)
		e.body = &waE2E.Message{
			DeviceSentMessage:  &waE2E.DeviceSentMessage{DestinationJID: new(to.String()), Message: r.body},
			MessageContextInfo: r.body.MessageContextInfo,
		}
	}
	e.attrs["id"] = r.id
	e.attrs["t"] = r.time.Unix()
	e.attrs["notify"] = r.sender.PushName
	e.attrs["type"], e.attrs["edit"] = stanzaType(r.body), string(editAttribute(unwrap(r.body)))
	return e
}

func editAttribute(m *waE2E.Message) types.EditAttribute {
	switch {
	case m.GetProtocolMessage().GetEditedMessage() != nil, m.GetSecretEncryptedMessage() != nil:
		return types.EditAttributeMessageEdit
	case isRevoke(m) && m.ProtocolMessage.Key.GetFromMe():
		return types.EditAttributeSenderRevoke
	case isRevoke(m):
		return types.EditAttributeAdminRevoke
	}
	return types.EditAttributeEmpty
}

func (s *Server) sendLive(r *record, corrupt bool) {
	switch {
	case s.link == nil:
	case r.chat.channel != nil:
		s.enqueue(s.channelPost(r))
	case r.extras.bot != nil:
		s.enqueue(s.botChunk(r, corrupt))
	default:
		s.post(s.envelopeOf(r), corrupt)
	}
}

func (s *Server) post(e *envelope, corrupt bool) {
	l := s.link
	var encs []node
	if e.audience.IsEmpty() {
		encs = []node{l.seal(e.from, e.body)}
	} else {
		encs = l.sealGroup(e.from, e.audience, e.body)
	}
	last := encs[len(encs)-1]
	_, kind := attachment(e.body)
	last.Attrs["mediatype"] = string(kind)
	if e.encType != "" {
		last.Attrs["type"] = e.encType
	}
	data := content(last)
	if corrupt {
		data[len(data)-20] ^= 0xff
	}
	stanza := el("message", e.attrs, encs...)
	if s.opts.StatusStanzas && e.audience == types.StatusBroadcastJID {
		stanza.Tag = "status"
	}
	l.resend[attr(stanza, "id")] = e
	s.enqueue(stanza)
}

// fromPhone sends a protocol message from the owner's phone to the client.
func (s *Server) fromPhone(p *waE2E.ProtocolMessage) {
	s.post(&envelope{
		from: s.self, body: &waE2E.Message{ProtocolMessage: p},
		attrs: attrs{"id": randomID(), "t": time.Now().Add(s.opts.ClockOffset).Unix(), "type": "text", "category": "peer", "from": s.self.pn()},
	}, false)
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
	if !e.audience.IsEmpty() {
		body.SenderKeyDistributionMessage = distribution(e.from, e.audience)
	}
	enc := l.seal(e.from, body)
	enc.Attrs["count"] = attr(child(receipt, "retry"), "count")
	s.enqueue(el("message", e.attrs, enc))
}

// MetaAI is the number under which WhatsApp's assistant answers. Seed it as a contact that is [NumberOnly].
const MetaAI = "13135550002"

// BotChunk makes a message one chunk of a bot's answer, encrypted under the secret of the question.
// With Corrupt, its nonce has the wrong length.
type BotChunk struct {
	Question string // the ID of the owner's message
	First    string // the ID of the answer's first chunk; empty in that chunk
}

func (s *Server) botChunk(r *record, corrupt bool) node {
	chunk, bot := r.extras.bot, r.sender.pn()
	answer, edit := r.id, attrs{"edit": "first"}
	if chunk.First != "" {
		answer = chunk.First
		edit = attrs{"edit": "inner", "edit_target_id": chunk.First, "sender_timestamp_ms": r.time.UnixMilli()}
	}
	key := derive(derive(secretOf(chunk.Question), nil, "Bot Message", 32), nil, answer+s.self.pn().String()+bot.String(), 32)
	iv := random(12)
	sealed := &waE2E.MessageSecretMessage{EncIV: iv, EncPayload: gcm(key).Seal(nil, iv, encode(r.body), []byte(answer+"\x00"+bot.String()))}
	if corrupt {
		sealed.EncIV = iv[1:]
	}
	return el("message", attrs{"from": bot, "id": r.id, "t": r.time.Unix(), "type": "text", "notify": r.sender.PushName},
		el("bot", edit), el("meta", attrs{"target_id": chunk.Question}), encNode("msmsg", encode(sealed)))
}
