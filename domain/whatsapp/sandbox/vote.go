package sandbox

import (
	"bytes"

	"go.mau.fi/whatsmeow/proto/waE2E"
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
