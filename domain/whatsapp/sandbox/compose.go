package sandbox

import (
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waGroupHistory"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// store writes m as its sender's phone would, and files it on the owner's.
func (s *Server) store(m Message) (*record, error) {
	if err := m.Addressing.validate(); err != nil {
		return nil, err
	}
	c, err := s.openChat(m.Chat)
	if err != nil {
		return nil, err
	}
	sender, err := s.author(m, c)
	if err != nil {
		return nil, err
	}
	r := s.newRecord(m.ID, c, sender, m.Time, m.Addressing)
	if r.body, err = s.compose(m, r); err != nil {
		return nil, err
	}
	if r.extras, err = extrasOf(m); err != nil {
		return nil, err
	}
	if m.ViewOnce {
		r.body = &waE2E.Message{ViewOnceMessageV2: &waE2E.FutureProofMessage{Message: r.body}}
	}
	if m.Ephemeral {
		r.body = &waE2E.Message{EphemeralMessage: &waE2E.FutureProofMessage{Message: r.body}}
	}
	if r.body.MessageContextInfo == nil && c.channel == nil {
		r.body.MessageContextInfo = &waE2E.MessageContextInfo{MessageSecret: secretOf(r.id)}
	}
	if m.HDCopyOf != "" {
		s.markHDCopy(r, m.HDCopyOf)
	}
	if m.Wire != nil && proto.Unmarshal(m.Wire, &waE2E.Message{}) != nil {
		r.stub = waWeb.WebMessageInfo_FUTUREPROOF
	}
	r.readAt = m.ReadAt
	s.fileOnPhone(r, m.Unread)
	return r, nil
}

func (s *Server) author(m Message, c *chat) (*person, error) {
	phone := m.Sender
	switch {
	case c.channel != nil:
		if m.FromMe || cmp.Or(m.SecretEdit, m.Revoke, m.React, m.Vote, m.ReplyTo) != "" {
			return nil, errors.New("a channel takes only its own posts and their edits")
		}
		return c.channel.author, nil
	case m.FromMe:
		phone = s.self.Phone
	case c.peer != nil:
		phone = c.peer.Phone
	}
	p, err := s.addContact(Contact{Phone: phone, PushName: m.PushName})
	if err != nil {
		return nil, fmt.Errorf("sender: %w", err)
	}
	if g := c.group; g != nil {
		if _, known := g.ranks[p]; !known { // an old message does not bring back someone who left
			g.admit(p)
		}
	}
	return p, nil
}

func (s *Server) compose(m Message, r *record) (*waE2E.Message, error) {
	if m.Raw != nil {
		var raw waE2E.Message
		return &raw, protojson.Unmarshal(m.Raw, &raw)
	}
	target := s.target(cmp.Or(m.Edit, m.SecretEdit, m.Revoke, m.React, m.Vote, m.AddOption, m.Answer), r)
	key, at := s.keyFor(target, r.sender, r.mode), new(r.time.UnixMilli())
	switch {
	case m.Wire != nil:
		body := &waE2E.Message{}
		body.ProtoReflect().SetUnknown(m.Wire) // which is encoded as it is
		return body, nil
	case m.Share != nil:
		return s.bundle(m, r)
	case m.AddOption != "":
		return addOption(target, r, key, m.Text), nil
	case m.Answer != "":
		return answerEvent(target, r, key, m.Text)
	case m.Revoke != "":
		return &waE2E.Message{ProtocolMessage: &waE2E.ProtocolMessage{Type: waE2E.ProtocolMessage_REVOKE.Enum(), Key: key}}, nil
	case m.React != "":
		return &waE2E.Message{ReactionMessage: &waE2E.ReactionMessage{Key: key, Text: &m.Text, SenderTimestampMS: at}}, nil
	case m.Vote != "":
		r.vote = &waE2E.PollVoteMessage{}
		for option := range strings.Lines(m.Text) {
			r.vote.SelectedOptions = append(r.vote.SelectedOptions, digest([]byte(strings.TrimSuffix(option, "\n"))))
		}
		payload, iv := underSecret(target, r, "Poll Vote", encode(r.vote), []byte(target.id+"\x00"+r.sender.address(r.mode).String()))
		return &waE2E.Message{PollUpdateMessage: &waE2E.PollUpdateMessage{
			PollCreationMessageKey: key, Vote: &waE2E.PollEncValue{EncPayload: payload, EncIV: iv}, SenderTimestampMS: at,
		}}, nil
	}
	body, err := s.textOrMedia(m, r)
	if err != nil || m.Edit == "" && m.SecretEdit == "" {
		return body, err
	}
	edit := &waE2E.Message{ProtocolMessage: &waE2E.ProtocolMessage{
		Type: waE2E.ProtocolMessage_MESSAGE_EDIT.Enum(), Key: key, EditedMessage: body, TimestampMS: at,
	}}
	if m.Edit != "" {
		return &waE2E.Message{EditedMessage: &waE2E.FutureProofMessage{Message: edit}}, nil
	}
	r.secretEdit = edit
	payload, iv := underSecret(target, r, "Message Edit", encode(edit), nil)
	return &waE2E.Message{SecretEncryptedMessage: &waE2E.SecretEncryptedMessage{
		TargetMessageKey: key, EncPayload: payload, EncIV: iv, SecretEncType: waE2E.SecretEncryptedMessage_MESSAGE_EDIT.Enum(),
	}}, nil
}

// target is the message that r refers to by id, or a stand-in if the phone lacks it.
func (s *Server) target(id string, r *record) *record {
	if known := s.records[id]; known != nil {
		return known
	}
	return &record{id: id, chat: r.chat, sender: r.sender}
}

func (s *Server) textOrMedia(m Message, r *record) (*waE2E.Message, error) {
	switch info, err := s.contextOf(&m, r); {
	case err != nil:
		return nil, err
	case m.Media != nil:
		return s.mediaMessage(m.Media, m.Text, info)
	case m.Text == "":
		return nil, errors.New("the message has no content")
	case info != nil:
		return &waE2E.Message{ExtendedTextMessage: &waE2E.ExtendedTextMessage{Text: &m.Text, ContextInfo: info}}, nil
	}
	return &waE2E.Message{Conversation: &m.Text}, nil
}

// contextOf is nil for a message that needs none. It also rewrites the mentions in m's text.
func (s *Server) contextOf(m *Message, r *record) (*waE2E.ContextInfo, error) {
	mentioned, err := s.addContacts(m.Mentions)
	if err != nil || m.ReplyTo == "" && len(mentioned) == 0 && !m.Forwarded && m.Expiration <= 0 {
		return nil, err
	}
	info := &waE2E.ContextInfo{}
	for _, p := range mentioned {
		address := p.address(r.mode)
		info.MentionedJID = append(info.MentionedJID, address.String())
		m.Text = regexp.MustCompile(`@`+p.Phone+`\b`).ReplaceAllLiteralString(m.Text, "@"+address.User)
	}
	if m.ReplyTo != "" {
		quoted := s.target(m.ReplyTo, r)
		info.StanzaID = &m.ReplyTo
		info.Participant = new(quoted.sender.address(r.mode).String())
		info.QuotedMessage = quoted.quotation()
	}
	if m.Forwarded {
		info.IsForwarded, info.ForwardingScore = new(true), new(uint32(1))
	}
	if m.Expiration > 0 {
		info.Expiration = new(seconds(m.Expiration))
	}
	return info, nil
}

// bundle uploads the messages of m.Share as r's sender would, with keys written from that side.
func (s *Server) bundle(m Message, r *record) (*waE2E.Message, error) {
	var history waGroupHistory.GroupHistory
	for _, shared := range m.Share {
		author, err := s.author(shared, r.chat)
		if err != nil {
			return nil, err
		}
		entry := s.newRecord(shared.ID, r.chat, author, shared.Time, r.mode)
		if entry.body, err = s.compose(shared, entry); err != nil {
			return nil, err
		}
		history.Messages = append(history.Messages, &waWeb.WebMessageInfo{
			Key: s.keyFor(entry, r.sender, r.mode), Message: entry.body, MessageTimestamp: new(uint64(entry.time.Unix())), PushName: &shared.PushName,
		})
	}
	plain := pack(zlib.NewWriterLevel, encode(&history))
	if m.Media != nil && m.Media.Data != nil {
		plain = m.Media.Data
	}
	u := s.encryptMedia(bundleMedia, plain, m.Media != nil && m.Media.Expired)
	return &waE2E.Message{MessageHistoryBundle: &waE2E.MessageHistoryBundle{
		DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed,
		MessageHistoryMetadata: &waE2E.MessageHistoryMetadata{HistoryReceivers: []string{s.self.lid().String()}, MessageCount: new(int64(len(m.Share)))},
	}}, nil
}
