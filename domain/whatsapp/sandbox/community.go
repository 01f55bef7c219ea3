package sandbox

import (
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"
	"google.golang.org/protobuf/proto"
)

// communityJID is the parent of every announcement group.
var communityJID = types.NewJID("120363000000000999", types.GroupServer)

// communityOf is the community itself, which is listed among the groups though nobody can write in it.
func communityOf(announcements *group) node {
	parts := []node{el("parent", nil)}
	for _, p := range announcements.members() {
		parts = append(parts, participantNode(p))
	}
	return el("group", attrs{"id": communityJID.User, "subject": "Comunidade", "addressing_mode": "lid", "creation": groupsCreated}, parts...)
}

// openReaction returns the owner's reaction as a phone reads it, and any other message as it is.
// Reactions are encrypted in a community's announcements, and nowhere else.
func (s *Server) openReaction(m *outgoing, body *waE2E.Message) *waE2E.Message {
	encrypted := body.GetEncReactionMessage()
	if encrypted == nil && body.GetReactionMessage() == nil {
		return body
	}
	if inCommunity := m.chat.group != nil && m.chat.group.community; inCommunity != (encrypted != nil) {
		s.problem("reaction %s: in a community's announcements: %t, encrypted: %t", m.ID, inCommunity, encrypted != nil)
	}
	if encrypted == nil {
		return body
	}
	target := s.records[encrypted.GetTargetMessageKey().GetID()]
	if target == nil || len(encrypted.EncIV) != 12 {
		s.problem("reaction %s names no known message", m.ID)
		return body
	}
	key := derive(target.secret(), nil, target.id+target.sender.lid().String()+s.self.lid().String()+"Enc Reaction", 32)
	plain, err := gcm(key).Open(nil, encrypted.EncIV, encrypted.EncPayload, nil)
	var reaction waE2E.ReactionMessage
	if err != nil || proto.Unmarshal(plain, &reaction) != nil {
		s.problem("reaction %s could not be decrypted", m.ID)
		return body
	}
	reaction.Key = encrypted.TargetMessageKey
	return &waE2E.Message{ReactionMessage: &reaction}
}
