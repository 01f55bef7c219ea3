package inbound

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

type nameKey struct {
	person domain.Address
	source domain.NameSource
}

// name keeps a person's latest name from a source. It never removes one.
func (b *builder) name(person domain.Address, source domain.NameSource, name string, at time.Time) {
	// WhatsApp sends a dash in the place of a name that it withholds.
	if name = clean(name); name == "" || name == "-" || person == "" || person.Kind() != domain.DirectChat {
		return
	}
	key, entry := nameKey{person, source}, domain.Name{Person: person, Source: source, Name: name, At: at}
	if i, ok := b.named[key]; !ok {
		b.named[key] = len(b.Names)
		b.Names = append(b.Names, entry)
	} else if !at.Before(b.Names[i].At) {
		b.Names[i] = entry
	}
}

func (b *builder) savedContact(e *events.Contact) {
	b.alias(e.JID, parseJID(e.Action.GetLidJID()))
	b.alias(e.JID, parseJID(e.Action.GetPnJID()))
	if person := b.person(e.JID); person != "" {
		name := clean(cmp.Or(e.Action.GetFullName(), e.Action.GetFirstName()))
		b.Names = append(b.Names, domain.Name{Person: person, Source: domain.SavedName, Name: name, At: orNow(e.Timestamp)})
	}
}

// businessName handles names found by a look-up. One found in a message comes with that message.
func (b *builder) businessName(e *events.BusinessName) {
	if e.Message == nil {
		b.name(b.person(e.JID), domain.BusinessName, e.NewBusinessName, now())
	}
}

// Contacts converts every contact in the key store, and the owner. Saved names are stamped now;
// the others are of unknown age and only fill blanks.
func (r *Reader) Contacts(ctx context.Context) (domain.Batch, error) {
	b := r.begin(ctx)
	var contacts map[types.JID]types.ContactInfo
	contacts, b.err = r.client.Store.Contacts.GetAllContacts(ctx)
	b.link(b.owner, b.ownerHidden)
	at := now()
	for _, jid := range slices.SortedFunc(maps.Keys(contacts), func(x, y types.JID) int { return cmp.Compare(Address(x), Address(y)) }) {
		person, contact := b.person(jid), contacts[jid]
		b.name(person, domain.SavedName, cmp.Or(contact.FullName, contact.FirstName), at)
		b.name(person, domain.BusinessName, contact.BusinessName, time.Time{})
		b.name(person, domain.ChosenName, contact.PushName, time.Time{})
	}
	b.name(b.owner, domain.ChosenName, r.client.Store.PushName, time.Time{})
	return b.finish()
}
