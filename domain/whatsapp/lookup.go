package whatsapp

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// Paced makes a query when its turn comes. The query reports a 429 as [domain.RateLimited].
type Paced func(ctx context.Context, query func() error) error

// unreachable is nil for nil.
func unreachable(err error) error {
	if err == nil {
		return nil
	}
	return domain.Errorf(domain.Offline, "WhatsApp did not answer: %s", redacted(err)).WithHint("Check the network and try again.")
}

// queryError tells WhatsApp's "slow down" from its other failures. It is nil for nil.
func queryError(err error) error {
	answer, isAnswer := errors.AsType[*whatsmeow.IQError](err)
	isRefusal := errors.Is(err, whatsmeow.ErrServerReturnedError)
	if isAnswer && answer.Code == http.StatusTooManyRequests || isRefusal && refusalCode(err) == "429" {
		return domain.Errorf(domain.RateLimited, "WhatsApp is being asked too often").WithHint("Nothing was sent. Try again in a few minutes.")
	}
	return unreachable(err)
}

// Lookup asks which of some spellings of a number has an account, and returns the first that does
// as WhatsApp spells it. The zero AddressPair means that WhatsApp answered "none"; no answer is an error.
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

const (
	// timelockQuery is the ID of WhatsApp Web's query. whatsmeow has only the notice of a change.
	timelockQuery = "23983697327930364"
	// clockSlack backdates an answer, so that a notice sent at the same time wins, though that is dated by WhatsApp's clock.
	clockSlack = time.Minute
)

// FetchTimelock stores whether a timelock is in force, and reports whether it could. No notice tells of one that began before the link.
func (s *Session) FetchTimelock() (stored bool) {
	var answer struct {
		Lock *events.NotifyAccountReachoutTimelock `json:"xwa2_fetch_account_reachout_timelock"`
	}
	asked := time.Now()
	data, err := internalsOf(s.client).SendMexIQ(s.ctx, timelockQuery, struct{}{})
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	s.logFailure("the timelock was not fetched", err)
	if err != nil || answer.Lock == nil {
		return false
	}
	answer.Lock.Mex.Timestamp = asked.Add(-clockSlack)
	s.whileOpen(func() { stored = s.store(s.reader.Event(s.ctx, answer.Lock)) })
	return stored
}
