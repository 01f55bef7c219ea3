package whatsapp

import (
	"context"
	"errors"
	"slices"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// numbersPerQuery keeps a question about a whole address book to a few queries of ordinary size.
const numbersPerQuery = 500

// person is every address known for somebody. WhatsApp's lists name people either by number or by hidden address.
type person []types.JID

func (p person) with(jid types.JID) person {
	jid, err := jidOf(inbound.Address(jid)) // with no device, and on the usual server for its kind
	if err != nil || jid.Server != types.DefaultUserServer && jid.Server != types.HiddenUserServer || slices.Contains(p, jid) {
		return p
	}
	return append(p, jid)
}

// at is the person's address on a server, or the empty JID.
func (p person) at(server string) types.JID {
	if i := slices.IndexFunc(p, func(jid types.JID) bool { return jid.Server == server }); i >= 0 {
		return p[i]
	}
	return types.EmptyJID
}

func (p person) lacksNumber() bool { return p.at(types.DefaultUserServer).IsEmpty() }
func (p person) lacksHidden() bool { return p.at(types.HiddenUserServer).IsEmpty() }

type peopleSet struct {
	addresses                      map[types.JID]bool
	someLackNumber, someLackHidden bool
}

func setOf(people []person) peopleSet {
	c := peopleSet{
		addresses:      map[types.JID]bool{},
		someLackNumber: slices.ContainsFunc(people, person.lacksNumber), someLackHidden: slices.ContainsFunc(people, person.lacksHidden),
	}
	for _, jid := range slices.Concat(people...) {
		c.addresses[jid] = true
	}
	return c
}

func (c peopleSet) has(p person) bool {
	return slices.ContainsFunc(p, func(jid types.JID) bool { return c.addresses[jid] })
}

// cannotTell reports whether p may be in the set under an address of the other kind.
func (c peopleSet) cannotTell(p person) bool {
	return p.lacksHidden() && c.someLackNumber || p.lacksNumber() && c.someLackHidden
}

// Audience asks WhatsApp who may see a status now: the owner's contacts, as far as the phone's status privacy admits
// them and they are not blocked. Somebody who cannot be told apart from an excluded person is left out.
// known saves queries for addresses that the key store lacks.
func (s *Session) Audience(ctx context.Context, paced Paced, known []domain.AddressPair) (domain.Audience, error) {
	ctx, cancel := s.bind(ctx)
	defer cancel()
	privacy, listed, err := s.statusPrivacy(ctx)
	if err != nil {
		return domain.Audience{}, err
	}
	blocked, err := s.client.GetBlocklist(ctx)
	if err != nil {
		return domain.Audience{}, queryError(err)
	}
	contacts, err := s.addressBook(ctx)
	if err != nil {
		return domain.Audience{}, err
	}
	excluded, chosen := peopleAt(blocked.JIDs), peopleAt(listed)
	if privacy == domain.ContactsExcept {
		excluded, chosen = append(excluded, chosen...), nil
	}
	addAliases(known, contacts, excluded, chosen)
	if err := s.identify(ctx, paced, contacts, excluded, chosen); err != nil {
		return domain.Audience{}, err
	}
	audience := domain.Audience{Privacy: privacy}
	out, in := setOf(excluded), setOf(chosen)
	taken := setOf([]person{s.owner()})
	for _, contact := range contacts {
		if out.has(contact) || out.cannotTell(contact) || privacy == domain.OnlyChosen && !in.has(contact) || taken.has(contact) {
			continue
		}
		for _, jid := range contact { // the address book may have somebody under both addresses
			taken.addresses[jid] = true
		}
		number, hidden := contact.at(types.DefaultUserServer), contact.at(types.HiddenUserServer)
		audience.People = append(audience.People, domain.AddressPair{Phone: inbound.Address(number), Hidden: inbound.Address(hidden)})
	}
	return audience, nil
}

func (s *Session) owner() person {
	return person{}.with(s.client.Store.GetJID()).with(s.client.Store.GetLID())
}

// statusPrivacy refuses a setting that it does not know, which whatsmeow would take for "all contacts".
func (s *Session) statusPrivacy(ctx context.Context) (privacy domain.StatusPrivacy, listed []types.JID, err error) {
	lists, err := s.client.GetStatusPrivacy(ctx)
	if err != nil {
		return "", nil, queryError(err)
	}
	if current := lists[0]; current.IsDefault || len(lists) == 1 {
		switch current.Type {
		case types.StatusPrivacyTypeContacts:
			return domain.AllContacts, nil, nil
		case types.StatusPrivacyTypeBlacklist:
			return domain.ContactsExcept, current.List, nil
		case types.StatusPrivacyTypeWhitelist:
			return domain.OnlyChosen, current.List, nil
		}
	}
	return "", nil, domain.Errorf(domain.Forbidden, "the phone's status privacy is of a kind that wamcp does not know").
		WithHint("Nothing was posted. Post the status from the phone.")
}

func peopleAt(jids []types.JID) (people []person) {
	for _, jid := range jids {
		if p := (person{}).with(jid); len(p) > 0 {
			people = append(people, p)
		}
	}
	return people
}

func addAliases(known []domain.AddressPair, lists ...[]person) {
	others := map[types.JID][]types.JID{}
	for _, alias := range known {
		number, numberErr := jidOf(alias.Phone)
		hidden, hiddenErr := jidOf(alias.Hidden)
		if numberErr == nil && hiddenErr == nil {
			others[number] = append(others[number], hidden)
			others[hidden] = append(others[hidden], number)
		}
	}
	for _, people := range lists {
		for i, p := range people {
			for _, other := range others[p[0]] {
				people[i] = people[i].with(other)
			}
		}
	}
}

// identify gives contacts, and the people in some lists, their other address. It asks WhatsApp
// only if the known addresses are not enough to compare them.
func (s *Session) identify(ctx context.Context, paced Paced, contacts []person, lists ...[]person) error {
	everybody := append([][]person{contacts}, lists...)
	if err := s.addKnownAddresses(ctx, everybody); err != nil {
		return err
	}
	listed := slices.Concat(lists...)
	var numbers []types.JID
	for _, pair := range [][2][]person{{contacts, listed}, {listed, contacts}} {
		others := setOf(pair[1])
		for _, p := range pair[0] {
			if p.lacksHidden() && others.someLackNumber {
				numbers = append(numbers, p.at(types.DefaultUserServer))
			}
		}
	}
	for some := range slices.Chunk(numbers, numbersPerQuery) {
		err := paced(ctx, func() error {
			_, err := s.client.GetUserInfo(ctx, some) // stores the hidden addresses
			return queryError(err)
		})
		if err != nil {
			return err
		}
	}
	return s.addKnownAddresses(ctx, everybody)
}

func (s *Session) addKnownAddresses(ctx context.Context, lists [][]person) error {
	for _, people := range lists {
		for i, p := range people {
			for _, jid := range p {
				other, err := s.client.Store.GetAltJID(ctx, jid)
				if err != nil {
					return err
				}
				people[i] = people[i].with(other)
			}
		}
	}
	return nil
}

// addressBook returns the owner's current contacts, or fails: a stale copy may hold somebody who was deleted.
func (s *Session) addressBook(ctx context.Context) (contacts []person, err error) {
	switch err := s.appState.await(ctx, appstate.WAPatchCriticalUnblockLow); {
	case errors.Is(err, appstate.ErrKeyNotFound):
		return nil, domain.Errorf(domain.Offline, "the phone has not yet shared the key to the address book").
			WithHint("Nothing was posted. Open WhatsApp on the phone, then try again.")
	case errors.Is(err, errDamaged):
		return nil, domain.Errorf(domain.StateDamaged, "WhatsApp's copy of the address book fails its integrity check").
			WithHint("Nothing was posted. The phone has been asked for a good copy: open WhatsApp on it, then try again.")
	case err != nil:
		return nil, queryError(err)
	}
	known, err := s.client.Store.Contacts.GetAllContacts(ctx)
	for jid, contact := range known {
		if p := (person{}).with(jid); contact.FullName != "" && len(p) > 0 {
			contacts = append(contacts, p)
		}
	}
	return contacts, err
}
