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
