package query

import (
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// Arrival is an incoming message, with the owner of the account.
type Arrival struct {
	*archive.Arrival
	Self domain.Person
}

// FeedAt is the place in the feed of arrivals that a moment has.
func (s *Service) FeedAt(ctx context.Context, moment time.Time) (place int64, err error) {
	err = s.cfg.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		place = r.FeedAt(moment)
		return nil
	})
	return place, err
}

// NextArrival returns the first arrival after a place that may be read, or nil, and the place to go on from.
func (s *Service) NextArrival(ctx context.Context, after int64) (arrival *Arrival, next int64, err error) {
	err = s.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		var stored *archive.Arrival
		if stored, next = r.NextArrival(after); stored != nil {
			arrival = &Arrival{stored, r.Me()}
		}
		return nil
	})
	return arrival, next, err
}

// AttachmentSize is how many bytes a message's file is said to have.
func (s *Service) AttachmentSize(ctx context.Context, id domain.MessageID) (size int64, err error) {
	err = s.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		m, _, err := r.Attachment(id)
		if m.Media != nil {
			size = m.Media.Bytes
		}
		return err
	})
	return size, err
}

// CheckAnswerable fails unless a message is in a chat that one of the approvers is in too.
func (s *Service) CheckAnswerable(ctx context.Context, chat domain.ChatID, id domain.MessageID, approvers []domain.PersonID) error {
	return s.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		subject, err := r.Subject(id)
		if err != nil {
			return err
		}
		if subject.ChatID != chat {
			return errors.New("meta.thread is not a message of meta.session")
		}
		if answerable, err := r.HasAnyOf(chat, approvers); answerable || err != nil {
			return err
		}
		return errors.New("nobody of relay_approvers is in that chat")
	})
}

// IsAmong reports whether a person is one of a list, whether or not their chats may be read.
func (s *Service) IsAmong(ctx context.Context, person domain.PersonID, list []domain.PersonID) (found bool, err error) {
	err = s.cfg.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		found = r.IsAmong(person, list)
		return nil
	})
	return found, err
}
