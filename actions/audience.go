package actions

import (
	"context"
	"slices"

	"wamcp/domain"
)

// audience fixes who may see a status, and says so. Without a connection that is left to the confirmation.
func (p *plan) audience() error {
	if p.link.Connection != domain.Connected && p.link.Connection != domain.Connecting {
		return nil
	}
	audience, err := p.ledger.cfg.Connection.Audience(p.ctx)
	if err != nil {
		return err
	}
	if len(audience.People) == 0 {
		return errNoViewers()
	}
	for _, person := range audience.People {
		p.record.Audience = append(p.record.Audience, person.Phone, person.Hidden)
	}
	p.record.Audience = slices.DeleteFunc(p.record.Audience, func(address domain.Address) bool { return address == "" })
	switch count := len(audience.People); audience.Privacy {
	case domain.ContactsExcept:
		p.say("Meus contatos, exceto…: %d pessoa(s)", "My contacts except…: %d recipient(s)", count)
	case domain.OnlyChosen:
		p.say("Compartilhar somente com…: %d pessoa(s)", "Only share with…: %d recipient(s)", count)
	default:
		p.say("Meus contatos: %d pessoa(s)", "My contacts: %d recipient(s)", count)
	}
	return nil
}

// viewers are those whom the owner admits now, and admitted at the preview.
func (l *Ledger) viewers(ctx context.Context, r *record) ([]domain.AddressPair, error) {
	now, err := l.cfg.Connection.Audience(ctx)
	if err != nil {
		return nil, err
	}
	previewed := map[domain.Address]bool{}
	for _, address := range r.Audience {
		previewed[address] = true
	}
	viewers := slices.DeleteFunc(now.People, func(person domain.AddressPair) bool {
		return r.Audience != nil && !previewed[person.Phone] && !previewed[person.Hidden]
	})
	if len(viewers) == 0 {
		return nil, errNoViewers()
	}
	return viewers, nil
}

func errNoViewers() error {
	return domain.Errorf(domain.Forbidden, "the status privacy and the address book leave nobody to see this status").
		WithHint("Nothing was posted. Check the status privacy on the phone, and prepare the status again.")
}
