package query

import (
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// Turnout is who has not voted in a poll, and how far that can be trusted.
type Turnout struct {
	archive.Turnout
	// VotesInDoubt is set unless the chat is known to be whole from the poll until now.
	VotesInDoubt bool
}

// turnoutOf returns nil unless m is a poll whose voters can be known.
func turnoutOf(r *archive.Reader, m domain.Message, at history.Moment) (*Turnout, error) {
	if m.Poll == nil {
		return nil, nil
	}
	turnout, err := r.Turnout(m.ID)
	if turnout == nil {
		return nil, err
	}
	// History vouches for a chat only after the second of its oldest message, which may be the poll.
	coverage, err := history.Coverage(r, m.ChatID, domain.Period{From: m.Time.Add(time.Second)}, at)
	return &Turnout{Turnout: *turnout, VotesInDoubt: !coverage.Complete || m.SharedHistory}, err
}
