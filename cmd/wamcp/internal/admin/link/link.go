// Package link links a profile to a WhatsApp account, and unlinks it.
package link

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/store/archive"
)

// Connection is what linking needs of the connection to WhatsApp.
type Connection interface {
	Link(context.Context, domain.Pairing) error
	Unlink(context.Context) (notified bool, err error)
	RecordedState(context.Context) (domain.State, error)
}

// Service links and unlinks one profile. Only the owner may use it.
type Service struct {
	Connection Connection
	Gate       archive.Gate
}

type Request struct {
	// Phone is the account's number as the owner typed it. With one, linking is by a code to type, and not by QR code.
	Phone string
	// Reset unlinks first.
	Reset bool
}

// Guide takes the owner through linking, in a terminal or on a page.
type Guide interface {
	// Pairing returns the steps of linking by a code to type on the phone that has number or, if that is empty, by QR code.
	Pairing(number string) domain.Pairing
}

// Link returns once the phone has linked the profile.
func (s Service) Link(ctx context.Context, request Request, guide Guide) error {
	number, err := s.parseNumber(ctx, request.Phone)
	if err != nil {
		return err
	}
	if request.Reset {
		if _, err := s.Unlink(ctx); err != nil {
			return err
		}
	}
	return s.Connection.Link(ctx, guide.Pairing(number))
}

// parseNumber puts a typed number in E.164, and leaves an empty one empty.
func (s Service) parseNumber(ctx context.Context, typed string) (number string, err error) {
	if typed == "" {
		return "", nil
	}
	err = s.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		readings := phone.Readings(typed, r.Country())
		if len(readings) == 0 {
			return domain.Errorf(domain.InvalidRequest, "that is not a whole phone number").
				WithHint("Give it with its country and area codes, such as +55 11 90000-0000.")
		}
		number = readings[0]
		return nil
	})
	return number, err
}

// Number returns the linked account's phone number.
func (s Service) Number(ctx context.Context) (number string, err error) {
	err = s.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		number = r.Me().Phone
		return nil
	})
	return number, err
}

// Outcome is how unlinking ended.
type Outcome int

// The outcomes. The archive stays after each.
const (
	WasNotLinked Outcome = iota
	Unlinked
	// KeysDeleted means that WhatsApp could not be told, so the phone still lists the device.
	KeysDeleted
)

// Unlink deletes the device's keys, and tells WhatsApp if it can. The outcome counts only if there is no error.
func (s Service) Unlink(ctx context.Context) (Outcome, error) {
	notified, err := s.Connection.Unlink(ctx)
	switch {
	case domain.HasCode(err, domain.NotLinked):
		return WasNotLinked, nil
	case notified:
		return Unlinked, err
	}
	return KeysDeleted, err
}
