package whatsapp

import (
	"context"
	"errors"

	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// Lookup asks which of some spellings of a number has an account, and returns the first that does
// as WhatsApp spells it. The zero Alias means that WhatsApp answered "none"; no answer is an error.
func (s *Session) Lookup(ctx context.Context, spellings []string) (domain.Alias, error) {
	ctx, cancel := s.within(ctx)
	defer cancel()
	for _, spelling := range spellings {
		answers, err := s.client.IsOnWhatsApp(ctx, []string{spelling})
		if err == nil && len(answers) == 0 {
			err = errors.New("the answer was empty")
		}
		if err != nil {
			return domain.Alias{}, unreachable(err)
		}
		switch answer := answers[0]; {
		case !answer.IsIn:
		case answer.JID.Server == types.DefaultUserServer:
			return domain.Alias{Phone: inbound.Address(answer.JID)}, nil
		case answer.PhoneNumber.IsEmpty():
			return domain.Alias{Phone: domain.PhoneAddress(spelling), Hidden: inbound.Address(answer.JID)}, nil
		default:
			return domain.Alias{Phone: inbound.Address(answer.PhoneNumber), Hidden: inbound.Address(answer.JID)}, nil
		}
	}
	return domain.Alias{}, nil
}

// Profile is what WhatsApp says of a person.
type Profile struct {
	OnWhatsApp bool
	About      string
}

// Profile asks about the person at an address.
func (s *Session) Profile(ctx context.Context, address domain.Address) (Profile, error) {
	jid, err := jidOf(address)
	if err != nil {
		return Profile{}, err
	}
	ctx, cancel := s.within(ctx)
	defer cancel()
	answers, err := s.client.GetUserInfo(ctx, []types.JID{jid})
	if err != nil {
		return Profile{}, unreachable(err)
	}
	for _, info := range answers {
		return Profile{OnWhatsApp: len(info.Devices) > 0, About: domain.Plain(info.Status)}, nil
	}
	return Profile{}, unreachable(errors.New("the answer was empty"))
}
