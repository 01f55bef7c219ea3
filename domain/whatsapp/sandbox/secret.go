package sandbox

import (
	"bytes"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// openVote decrypts the owner's vote as a phone would, with the addresses that the poll travelled under.
// It returns the vote and the names of the options chosen.
func (s *Server) openVote(update *waE2E.PollUpdateMessage) (vote *waE2E.PollVoteMessage, names []string) {
	poll := s.records[update.GetPollCreationMessageKey().GetID()]
	if poll == nil || len(update.GetVote().GetEncIV()) != 12 {
		s.problem("a vote names no known poll")
		return nil, nil
	}
	voter, vote := s.self.address(poll.mode).String(), &waE2E.PollVoteMessage{}
	key := derive(poll.secret(), nil, poll.id+poll.sender.address(poll.mode).String()+voter+"Poll Vote", 32)
	plain, err := gcm(key).Open(nil, update.Vote.EncIV, update.Vote.EncPayload, []byte(poll.id+"\x00"+voter))
	if err != nil || proto.Unmarshal(plain, vote) != nil {
		s.problem("the vote in poll %s could not be decrypted", poll.id)
		return nil, nil
	}
	for _, chosen := range vote.SelectedOptions {
		for _, option := range unwrap(poll.body).GetPollCreationMessage().GetOptions() {
			if bytes.Equal(chosen, digest([]byte(option.GetOptionName()))) {
				names = append(names, option.GetOptionName())
			}
		}
	}
	return vote, names
}

func addOption(poll, r *record, key *waCommon.MessageKey, name string) *waE2E.Message {
	added := &waE2E.PollAddOptionMessage{PollCreationMessageKey: key, AddOption: &waE2E.PollCreationMessage_Option{OptionName: &name}}
	payload, iv := underSecret(poll, r, "Poll Add Option", encode(&waE2E.Message{PollAddOptionMessage: added}), nil)
	return &waE2E.Message{SecretEncryptedMessage: &waE2E.SecretEncryptedMessage{
		TargetMessageKey: key, EncPayload: payload, EncIV: iv, SecretEncType: waE2E.SecretEncryptedMessage_POLL_ADD_OPTION.Enum(),
	}}
}

func answerEvent(event, r *record, key *waCommon.MessageKey, answerJSON string) (*waE2E.Message, error) {
	var answer waE2E.EventResponseMessage
	if err := protojson.Unmarshal([]byte(answerJSON), &answer); err != nil {
		return nil, err
	}
	answer.TimestampMS = new(r.time.UnixMilli())
	payload, iv := underSecret(event, r, "Event Response", encode(&answer), []byte(event.id+"\x00"+r.sender.address(r.mode).String()))
	return &waE2E.Message{EncEventResponseMessage: &waE2E.EncEventResponseMessage{EventCreationMessageKey: key, EncPayload: payload, EncIV: iv}}, nil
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

// underSecret encrypts data of r's with a key derived from the target's secret.
func underSecret(target, r *record, purpose string, data, ad []byte) (payload, iv []byte) {
	secret := secretOf(target.id)
	if target.body != nil {
		secret = target.secret()
	}
	iv = random(12)
	info := target.id + target.sender.address(r.mode).String() + r.sender.address(r.mode).String() + purpose
	return gcm(derive(secret, nil, info, 32)).Seal(nil, iv, data, ad), iv
}

// secretOf depends on the ID alone, so that a change can be composed before its target.
func secretOf(id string) []byte { return digest([]byte("message secret " + id)) }
