package whatsapp

import (
	"context"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/proto/waServerSync"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"
)

// addressBook reads the owner's contacts from WhatsApp as they are now. whatsmeow's own copy keeps those that were deleted.
// It stores nothing, and so skips the log's hashes, which can only be checked against a stored state.
func (s *Session) addressBook(ctx context.Context) ([]person, error) {
	decoder := appstate.NewProcessor(&store.Device{AppStateKeys: s.client.Store.AppStateKeys, AppState: &store.NoopStore{}}, s.client.Log)
	entries := map[types.JID]person{}
	var state appstate.HashState
	for first, more := true, true; more; first = false {
		patches, err := s.client.DangerousInternals().FetchAppStatePatches(ctx, appstate.WAPatchCriticalUnblockLow, state.Version, first) //nolint:staticcheck // the public call hides removals
		if err != nil {
			return nil, err
		}
		var mutations []appstate.Mutation
		if mutations, state, err = decoder.DecodePatches(ctx, patches, state, false); err != nil {
			return nil, err
		}
		for _, mutation := range mutations {
			applyToAddressBook(entries, mutation)
		}
		more = patches.HasMorePatches
	}
	var contacts []person
	for _, contact := range entries {
		contacts = append(contacts, contact)
	}
	return contacts, nil
}

func applyToAddressBook(entries map[types.JID]person, mutation appstate.Mutation) {
	if len(mutation.Index) < 2 || mutation.Index[0] != appstate.IndexContact {
		return
	}
	jid, err := types.ParseJID(mutation.Index[1])
	if err != nil {
		return
	}
	delete(entries, jid)
	entry := mutation.Action.GetContactAction()
	if mutation.Operation != waServerSync.SyncdMutation_SET || entry.GetFullName() == "" {
		return
	}
	contact := person{}.with(jid)
	for _, written := range []string{entry.GetPnJID(), entry.GetLidJID()} {
		if other, err := types.ParseJID(written); err == nil {
			contact = contact.with(other)
		}
	}
	if len(contact) > 0 {
		entries[jid] = contact
	}
}
