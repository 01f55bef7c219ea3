package archive

import (
	"slices"

	"wamcp/domain"
)

// Turnout is who has not voted in a poll.
type Turnout struct {
	// NotVoted are the present members whose latest vote is none, or was withdrawn. One that cannot be read counts as a vote.
	NotVoted []domain.Person
	// RosterInDoubt is set if the group's whole list of members was never stored, or the owner has left and is not told of changes.
	RosterInDoubt bool
}

// Turnout returns nil unless the message is a poll whose voters the archive can know.
// A channel hides them, and an imported file has only their number.
func (r *Reader) Turnout(id domain.MessageID) (*Turnout, error) {
	m, err := r.message(id)
	if err != nil {
		return nil, err
	}
	chat := r.party(m.chat)
	hasMembers := chat.kind == domain.GroupChat || chat.kind == domain.DirectChat
	if !hasMembers || r.extraOf(&m).Poll == nil || m.flags.has(flagDeleted) || m.flags.has(flagImported) {
		return nil, nil
	}
	voted := map[domain.PersonID]bool{}
	for _, vote := range r.latest(r.changesTo(&m), domain.ChangeVote) {
		voted[r.showPerson(r.party(vote.actor)).ID] = vote.value != ""
	}
	var turnout Turnout
	members := r.participants(chat, nil)
	for _, member := range members {
		if !voted[member.ID] {
			turnout.NotVoted = append(turnout.NotVoted, member.Person)
		}
	}
	if chat.kind == domain.GroupChat {
		_, wholeAt := r.fact(chat.id, factRoster)
		turnout.RosterInDoubt = wholeAt == 0 || !slices.ContainsFunc(members, func(p domain.Participant) bool { return p.IsMe })
	}
	return &turnout, nil
}
