package whatsapp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// viewers are the only people to whom a status is encrypted. whatsmeow takes no list of recipients: it asks WhatsApp
// for the privacy setting, and then goes by its store of contacts or by WhatsApp's "only share with" list.
// So the send's context carries the viewers to two stores, which know nobody else for that send.
type viewers struct {
	contacts map[types.JID]types.ContactInfo
	// users holds the digits of all their addresses, and of the owner's.
	users map[string]bool
}

type viewersKey struct{}

func (s *Session) withViewers(ctx context.Context, audience []domain.AddressPair) (context.Context, error) {
	if len(audience) == 0 {
		return ctx, errors.New("the status has no audience")
	}
	v := viewers{contacts: map[types.JID]types.ContactInfo{}, users: map[string]bool{}}
	people := []person{s.owner()}
	for _, viewer := range audience {
		jid, err := jidOf(cmp.Or(viewer.Phone, viewer.Hidden)) // by number, as whatsmeow names the owner in a status
		if err != nil {
			return ctx, err
		}
		v.contacts[jid] = types.ContactInfo{Found: true, FullName: jid.User} // whatsmeow skips those without a name
		addresses := person{jid}
		if hidden, err := jidOf(viewer.Hidden); err == nil {
			addresses = addresses.with(hidden)
		}
		people = append(people, addresses)
	}
	err := s.addKnownAddresses(ctx, [][]person{people})
	for _, jid := range slices.Concat(people...) {
		v.users[jid.User] = true
	}
	return context.WithValue(ctx, viewersKey{}, v), err
}

type viewerContacts struct{ store.ContactStore }

func (c viewerContacts) GetAllContacts(ctx context.Context) (map[types.JID]types.ContactInfo, error) {
	if v, isStatus := ctx.Value(viewersKey{}).(viewers); isStatus {
		return v.contacts, nil
	}
	return c.ContactStore.GetAllContacts(ctx)
}

// viewerSessions hides the devices of people who are not viewers. whatsmeow starts a session only with those that
// GetManySessions reports on, and skips any other with which HasSession finds none.
type viewerSessions struct{ store.SessionStore }

func (s viewerSessions) GetManySessions(ctx context.Context, addresses []string) (map[string][]byte, error) {
	return s.SessionStore.GetManySessions(ctx, slices.DeleteFunc(slices.Clone(addresses), func(address string) bool { return isExcluded(ctx, address) }))
}

func (s viewerSessions) HasSession(ctx context.Context, address string) (bool, error) {
	if isExcluded(ctx, address) {
		return false, nil
	}
	return s.SessionStore.HasSession(ctx, address)
}

// isExcluded reports whether a status must not reach a Signal address, such as "123:0" or "123_1:4".
func isExcluded(ctx context.Context, address string) bool {
	v, isStatus := ctx.Value(viewersKey{}).(viewers)
	if !isStatus {
		return false
	}
	user, _, _ := strings.Cut(address, ":")
	user, _, _ = strings.Cut(user, "_")
	return !v.users[user]
}
