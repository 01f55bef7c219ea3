package inbound

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

type nameKey struct {
	person domain.Address
	source domain.NameSource
}

// name keeps a person's latest name from a source. It never removes one.
func (b *builder) name(person domain.Address, source domain.NameSource, name string, at time.Time) {
	// WhatsApp sends a dash in the place of a name that it withholds.
	if name = plainName(name); name == "" || name == "-" || person == "" || person.Kind() != domain.DirectChat {
		return
	}
	key := nameKey{person, source}
	entry := domain.Name{Person: person, Source: source, Name: name, At: at}
	if i, ok := b.named[key]; !ok {
		b.named[key] = len(b.Names)
		b.Names = append(b.Names, entry)
	} else if !at.Before(b.Names[i].At) {
		b.Names[i] = entry
	}
}

// savedContacts converts changes to the address book, in which an empty name is a removal. They are stamped
// with our own clock, because they come in the log's order and a removal repeats the time of what it removes.
func (b *builder) savedContacts(contacts []store.ContactEntry) {
	at, changed := time.Now(), map[domain.Address]string{}
	for _, contact := range contacts {
		changed[b.person(contact.JID)] = plainName(cmp.Or(contact.FullName, contact.FirstName))
	}
	for _, contact := range contacts {
		person := b.person(contact.JID)
		if person == "" {
			continue
		}
		name := changed[person]
		if name == "" {
			name = b.savedElsewhere(person, changed)
		}
		b.Names = append(b.Names, domain.Name{Person: person, Source: domain.SavedName, Name: name, At: at})
	}
}

// savedElsewhere is the name that the address book has under a person's other address.
func (b *builder) savedElsewhere(person domain.Address, changed map[domain.Address]string) string {
	other := b.otherAddress(person)
	if other == "" || b.err != nil {
		return ""
	}
	if name, ok := changed[other]; ok {
		return name
	}
	contact, err := b.client.Store.Contacts.GetContact(b.ctx, parseJID(other))
	b.err = err
	return plainName(cmp.Or(contact.FullName, contact.FirstName))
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

// usernames records what the phone calls people who have no other name: a username, or else
// a display name, which for somebody whose number is hidden is that number with most digits masked.
func (b *builder) usernames(blob *waHistorySync.HistorySync) {
	for _, c := range blob.GetConversations() {
		if c.Username == nil && c.DisplayName == nil {
			continue
		}
		person, shown := b.person(parseJID(c.GetID())), c.GetDisplayName()
		if strings.HasPrefix(shown, "+") && strings.Contains(shown, "∙") {
			b.name(person, domain.NumberAsName, shown, time.Time{})
			shown = ""
		}
		b.name(person, domain.Username, cmp.Or(c.GetUsername(), shown), time.Time{})
	}
	for _, contact := range blob.GetInlineContacts() {
		b.name(b.person(parseJID(cmp.Or(contact.GetPnJID(), contact.GetLidJID()))), domain.Username, contact.GetUsername(), time.Time{})
	}
}
