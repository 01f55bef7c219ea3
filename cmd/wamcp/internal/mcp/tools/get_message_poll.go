package tools

import (
	"fmt"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

const (
	unknownVotersHint = "Who voted in this poll is not known, so it has no not_voted."
	rosterHint        = "The group's list of members may be incomplete or out of date, and so may not_voted. Tell the user."
	votesHint         = "The archive may lack votes cast since the poll was sent, so some in not_voted may have voted. Tell the user."
	unreadableHint    = "Whoever cast an unreadable vote is not in not_voted."
	namesOnlyHint     = "Only voters who share a name have a contact_id here. whatsapp_get_chat_info has all."
)

// maxPoll is the size above which a poll names its voters with no ID, as it does those who have not voted.
// It is what 3,000 tokens leave once the poll has been found, and shown with the messages around it.
const maxPoll = 7_200

// pollInFull is a poll as whatsapp_get_message gives it.
type pollInFull struct {
	domain.Poll
	Options []optionInFull `json:"options"`
	// NotVoted is names alone, since IDs would triple the cost of a large group. One that a voter has too is followed by its ID.
	NotVoted []string `json:"not_voted,omitzero"`
	// NotVotedCount spares a model the counting.
	NotVotedCount int `json:"not_voted_count,omitempty"`
	// NotVotedUncertain is set if the members or the votes may be incomplete.
	NotVotedUncertain bool `json:"not_voted_uncertain,omitempty"`
}

type optionInFull struct {
	domain.PollOption
	Voters []voterInFull `json:"voters,omitempty"`
}

type voterInFull struct {
	Name      string          `json:"name"`
	ContactID domain.PersonID `json:"contact_id,omitempty"`
}

// showPoll also returns a hint on how to read it.
func showPoll(poll domain.Poll, turnout *query.Turnout) (*pollInFull, string) {
	shown := &pollInFull{Poll: poll, Options: make([]optionInFull, len(poll.Options))}
	ofVoters := map[string]bool{}
	for i, option := range poll.Options {
		shown.Options[i].PollOption = option
		for _, voter := range option.Voters {
			shown.Options[i].Voters = append(shown.Options[i].Voters, voterInFull(voter))
			ofVoters[text.Fold(voter.Name)] = true
		}
	}
	if turnout == nil {
		return shown, unknownVotersHint
	}
	shown.NotVoted = make([]string, len(turnout.NotVoted))
	for i, member := range turnout.NotVoted {
		shown.NotVoted[i] = member.Name
		if ofVoters[text.Fold(member.Name)] {
			shown.NotVoted[i] = fmt.Sprintf("%s (%s)", member.Name, member.ID)
		}
	}
	shown.NotVotedCount = len(shown.NotVoted)
	shown.NotVotedUncertain = turnout.RosterInDoubt || turnout.VotesInDoubt
	var hints notes
	hints.flag(turnout.RosterInDoubt, rosterHint)
	hints.flag(turnout.VotesInDoubt, votesHint)
	hints.flag(poll.UnreadableVotes > 0, unreadableHint)
	if sizeOf(shown) > maxPoll {
		hints.flag(shown.dropSpareIDs(turnout.NotVoted), namesOnlyHint)
	}
	return shown, sentences(hints...)
}

// dropSpareIDs leaves an ID only to voters whose name does not say who they are. It reports whether any went.
func (p *pollInFull) dropSpareIDs(notVoted []domain.Person) (dropped bool) {
	all := names{holders: map[string][]string{}}
	for _, member := range notVoted {
		all.add(member.Name, bare(member.ID))
	}
	for _, option := range p.Options {
		for _, voter := range option.Voters {
			all.add(voter.Name, bare(voter.ContactID))
		}
	}
	for _, option := range p.Options {
		for i, voter := range option.Voters {
			if len(all.holders[text.Fold(voter.Name)]) == 1 {
				option.Voters[i].ContactID, dropped = "", true
			}
		}
	}
	return dropped
}
