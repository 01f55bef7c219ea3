package whatsapp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/proto/waServerSync"
	"go.mau.fi/whatsmeow/proto/waSyncdSnapshotRecovery"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/waits"
)

// logReading is what has been decoded of a log, and is not stored yet.
type logReading struct {
	*stagedStore
	decoder   *appstate.Processor
	mutations []appstate.Mutation
}

func (a *appState) newReading(from appstate.HashState) *logReading {
	staged := &stagedStore{AppStateStore: a.keys.AppStateStore, whole: from.Version == 0, state: from, macs: map[string][]byte{}}
	device := &store.Device{AppState: staged, AppStateKeys: a.client.Store.AppStateKeys}
	return &logReading{stagedStore: staged, decoder: appstate.NewProcessor(device, a.client.Log)}
}

// decode reports any failure as damage, except a missing key, a failure of the key store and the end of ctx.
func (r *logReading) decode(ctx context.Context, patches *appstate.PatchList) (err error) {
	defer func() {
		if recover() != nil { // whatsmeow does not check the lengths of a record
			err = errDamaged
		}
	}()
	mutations, _, err := r.decoder.DecodePatches(ctx, patches, r.state, true)
	if err != nil && ctx.Err() == nil && !errors.Is(err, appstate.ErrKeyNotFound) && !sqlite.IsFailure(err) {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	r.mutations = append(r.mutations, mutations...)
	return err
}

// fetch reads a log from a state, or from its start, to its end. It stores all of that or nothing.
func (a *appState) fetch(ctx context.Context, log *stateLog, from appstate.HashState) error {
	client := internalsOf(a.client)
	r := a.newReading(from)
	for first, more := true, true; more; first = false {
		before := r.state.Version
		patches, err := client.FetchAppStatePatches(ctx, appstate.WAPatchName(log.Name), before, first && r.whole)
		if err != nil {
			return err
		}
		err = r.decode(ctx, patches)
		if errors.Is(err, appstate.ErrKeyNotFound) {
			client.RequestMissingAppStateKeys(a.ctx, patches)
		}
		if err != nil {
			return err
		}
		more = patches.HasMorePatches && r.state.Version > before
	}
	switch {
	case r.state.Version < log.Version: // whatsmeow reads a refusal as an empty log
		return errDamaged
	case log.Fetched && !log.Damaged && r.state.Version == from.Version:
		return nil
	}
	return a.commit(log, r, time.Time{})
}

// takeCopy replaces a damaged log with the phone's copy, and then looks for what has happened since.
func (a *appState) takeCopy(copied *waSyncdSnapshotRecovery.SyncdSnapshotRecovery) (err error) {
	name, version := appstate.WAPatchName(copied.GetCollectionName()), copied.GetVersion().GetVersion()
	log := a.logs[name]
	if log == nil || !log.Damaged || version == 0 || version < log.Version {
		return nil
	}
	r := a.newReading(appstate.HashState{})
	if r.mutations, err = r.decoder.ProcessRecovery(a.ctx, copied); err != nil {
		return err
	}
	// A copy that brings nothing new may not get past the damage, and is no reason to ask again at once.
	askedAt := log.AskedAt
	if version > log.Version {
		askedAt = time.Time{}
	}
	if err := a.commit(log, r, askedAt); err != nil {
		return err
	}
	a.want(name)
	waits.Wake(a.repaired)
	return nil
}

// commit stores a reading: in the archive, and only then in the key store. A failure ends the session.
func (a *appState) commit(log *stateLog, r *logReading, askedAt time.Time) error {
	next := domain.StateLog{Name: log.Name, Fetched: true, Version: r.state.Version, AskedAt: askedAt}
	wasEmpty := log.Fetched && log.Version == 0 // so all that it holds is new
	mutations := lastOfEach(r.mutations)
	isAddressBook := log.Name == string(appstate.WAPatchCriticalUnblockLow)
	contacts, err := a.contactsOf(mutations, isAddressBook && r.whole && next.Version > 0)
	var batch domain.Batch
	if err == nil {
		batch, err = a.reader.AppState(a.ctx, domain.StateUpdate{StateLog: next, Whole: r.whole && !wasEmpty}, mutations, contacts)
	}
	if !a.store(batch, err) {
		return context.Cause(a.ctx)
	}
	log.StateLog = next

	err = a.saveKeys(log.Name, r, mutations, contacts)
	a.EndOnStorageError(err)
	return err
}

// saveKeys gives the key store what whatsmeow needs of a reading. The version comes last.
func (a *appState) saveKeys(name string, r *logReading, mutations []appstate.Mutation, contacts []store.ContactEntry) error {
	// A status's audience comes from the key store's contacts.
	if err := a.client.Store.Contacts.PutAllContactNames(a.ctx, contacts); err != nil {
		return err
	}
	for _, m := range mutations {
		if kind := m.Index[0]; kind == appstate.IndexSettingPushName || kind == appstate.IndexNCTSaltSync {
			internalsOf(a.client).DispatchAppState(a.ctx, appstate.WAPatchName(name), m, r.whole)
		}
		if m.Index[0] == appstate.IndexSettingPushName {
			a.announceAway()
		}
	}
	// Despite its name, this is the key store's one way to a transaction.
	return a.client.Store.EventBuffer.DoDecryptionTxn(a.ctx, func(ctx context.Context) error { return r.save(ctx, name) })
}

// eventIndexes are the entries that record a deletion. Removing such an entry from the log does not undo it.
var eventIndexes = []string{appstate.IndexDeleteMessageForMe, appstate.IndexClearChat, appstate.IndexDeleteChat}

// lastOfEach keeps the last mutation of each entry, in order. It ignores the removal of one of eventIndexes.
func lastOfEach(mutations []appstate.Mutation) (last []appstate.Mutation) {
	seen := map[string]bool{}
	for _, m := range slices.Backward(mutations) {
		if len(m.Index) == 0 || m.Operation == waServerSync.SyncdMutation_REMOVE && slices.Contains(eventIndexes, m.Index[0]) {
			continue
		}
		if !seen[string(m.IndexMAC)] {
			seen[string(m.IndexMAC)] = true
			last = append(last, m)
		}
	}
	slices.Reverse(last)
	return last
}

// contactsOf lists the changes that mutations make to the address book, with no name for a removal.
// If they are the whole of it, everybody else has been removed.
func (a *appState) contactsOf(mutations []appstate.Mutation, whole bool) ([]store.ContactEntry, error) {
	entries := map[types.JID]store.ContactEntry{}
	if whole {
		known, err := a.client.Store.Contacts.GetAllContacts(a.ctx)
		if err != nil {
			return nil, err
		}
		for jid, contact := range known {
			if contact.FullName != "" || contact.FirstName != "" {
				entries[jid] = store.ContactEntry{JID: jid}
			}
		}
	}
	for _, m := range mutations {
		if m.Index[0] != appstate.IndexContact || len(m.Index) < 2 {
			continue
		}
		jid, err := types.ParseJID(m.Index[1])
		if err != nil {
			continue
		}
		// A change of keys removes an entry and sets it again, in either order.
		entry := entries[jid]
		entry.JID = jid
		if m.Operation == waServerSync.SyncdMutation_SET {
			entry.FirstName = m.Action.GetContactAction().GetFirstName()
			entry.FullName = m.Action.GetContactAction().GetFullName()
		}
		entries[jid] = entry
	}
	return slices.Collect(maps.Values(entries)), nil
}
