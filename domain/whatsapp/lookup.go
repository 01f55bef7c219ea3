package whatsapp

import (
	"context"
	"errors"
	"net/http"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// Paced makes a query when its turn comes. The query reports a 429 as [domain.RateLimited].
type Paced func(ctx context.Context, query func() error) error

// queryError tells WhatsApp's "slow down" from its other failures. It is nil for nil.
func queryError(err error) error {
	if err == nil {
		return nil
	}
	if answer, ok := errors.AsType[*whatsmeow.IQError](err); ok && answer.Code == http.StatusTooManyRequests {
		return domain.Errorf(domain.RateLimited, "WhatsApp is being asked too often").WithHint("Nothing was sent. Try again in a few minutes.")
	}
	return unreachable(err)
}

// Lookup asks which of some spellings of a number has an account, and returns the first that does
// as WhatsApp spells it. The zero Alias means that WhatsApp answered "none"; no answer is an error.
func (s *Session) Lookup(ctx context.Context, paced Paced, spellings []string) (domain.AddressPair, error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	for _, spelling := range spellings {
		var answers []types.IsOnWhatsAppResponse
		err := paced(ctx, func() (err error) {
			if answers, err = s.client.IsOnWhatsApp(ctx, []string{spelling}); err == nil && len(answers) == 0 {
				err = errors.New("the answer was empty")
			}
			return queryError(err)
		})
		if err != nil {
			return domain.AddressPair{}, err
		}
		switch answer := answers[0]; {
		case !answer.IsIn:
		case answer.JID.Server == types.DefaultUserServer:
			return domain.AddressPair{Phone: inbound.Address(answer.JID)}, nil
		case answer.PhoneNumber.IsEmpty():
			return domain.AddressPair{Phone: domain.PhoneAddress(spelling), Hidden: inbound.Address(answer.JID)}, nil
		default:
			return domain.AddressPair{Phone: inbound.Address(answer.PhoneNumber), Hidden: inbound.Address(answer.JID)}, nil
		}
	}
	return domain.AddressPair{}, nil
}

// Profile is what WhatsApp says of a person.
type Profile struct {
	OnWhatsApp bool
	About      string
}

// Profile asks about the person at an address.
func (s *Session) Profile(ctx context.Context, paced Paced, address domain.Address) (Profile, error) {
	jid, err := jidOf(address)
	if err != nil {
		return Profile{}, err
	}
	ctx, cancel := s.bind(ctx)
	defer cancel()
	var answers map[types.JID]types.UserInfo
	err = paced(ctx, func() (err error) {
		answers, err = s.client.GetUserInfo(ctx, []types.JID{jid})
		return queryError(err)
	})
	if err != nil {
		return Profile{}, err
	}
	for _, info := range answers {
		return Profile{OnWhatsApp: len(info.Devices) > 0, About: domain.Plain(info.Status)}, nil
	}
	return Profile{}, unreachable(errors.New("the answer was empty"))
}
