package whatsapp

import (
	"context"
	"errors"

	"go.mau.fi/whatsmeow/appstate"

	"wamcp/domain"
)

// addressBook returns the owner's contacts as they are now, or fails: one that is behind may hold somebody who was deleted.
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
