package whatsapp

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/store"
)

var errIntercepted = errors.New("wamcp fetches app state itself")

// interceptingStore is the key store as whatsmeow's client sees it. The client asks for a log's version whenever it
// is about to read that log: on WhatsApp's notice, on a new key, after a patch of ours, and on the phone's copy.
// The request is refused, and makes [appState] fetch the log instead.
type interceptingStore struct {
	store.AppStateStore
	state *appState
}

type oneVersionKey struct{}

// allowOneVersion lets the client have one version, which it needs to write a patch.
func allowOneVersion(ctx context.Context) context.Context {
	return context.WithValue(ctx, oneVersionKey{}, new(atomic.Bool))
}

func (g *interceptingStore) GetAppStateVersion(ctx context.Context, name string) (uint64, [128]byte, error) {
	used, allowed := ctx.Value(oneVersionKey{}).(*atomic.Bool)
	if allowed && !used.Swap(true) {
		return g.AppStateStore.GetAppStateVersion(ctx, name)
	}
	if !allowed { // the writer of a patch reads it back itself
		g.state.want(appstate.WAPatchName(name))
	}
	return 0, [128]byte{}, errIntercepted
}

// stagedStore holds back what whatsmeow's decoder writes about one log.
type stagedStore struct {
	store.AppStateStore
	// whole is set when the log is read from its start, so that nothing stored counts.
	whole bool
	state appstate.HashState
	macs  map[string][]byte // each value's MAC by its index's MAC; nil for a removed one
}

func (s *stagedStore) DeleteAppStateVersion(context.Context, string) error { return nil } // only called when whole

func (s *stagedStore) PutAppStateVersion(_ context.Context, _ string, version uint64, hash [128]byte) error {
	s.state = appstate.HashState{Version: version, Hash: hash}
	return nil
}

func (s *stagedStore) PutAppStateMutationMACs(_ context.Context, _ string, _ uint64, macs []store.AppStateMutationMAC) error {
	for _, mac := range macs {
		if len(mac.IndexMAC) != 32 || len(mac.ValueMAC) != 32 { // which the key store would refuse at every login
			return errDamaged
		}
		s.macs[string(mac.IndexMAC)] = mac.ValueMAC
	}
	return nil
}

func (s *stagedStore) DeleteAppStateMutationMACs(_ context.Context, _ string, indexes [][]byte) error {
	for _, index := range indexes {
		s.macs[string(index)] = nil
	}
	return nil
}

func (s *stagedStore) GetAppStateMutationMAC(ctx context.Context, name string, index []byte) ([]byte, error) {
	if mac, staged := s.macs[string(index)]; staged || s.whole {
		return mac, nil
	}
	return s.AppStateStore.GetAppStateMutationMAC(ctx, name, index)
}

// save writes what was held back. It belongs in a transaction.
func (s *stagedStore) save(ctx context.Context, name string) error {
	keys := s.AppStateStore
	if s.whole {
		if err := keys.DeleteAppStateVersion(ctx, name); err != nil || s.state.Version == 0 { // an empty log has no row
			return err
		}
	}
	if err := keys.PutAppStateVersion(ctx, name, s.state.Version, s.state.Hash); err != nil {
		return err
	}
	var replaced [][]byte
	var added []store.AppStateMutationMAC
	for index, value := range s.macs {
		if !s.whole {
			replaced = append(replaced, []byte(index))
		}
		if value != nil {
			added = append(added, store.AppStateMutationMAC{IndexMAC: []byte(index), ValueMAC: value})
		}
	}
	for some := range slices.Chunk(replaced, 500) { // each is a parameter of one statement
		if err := keys.DeleteAppStateMutationMACs(ctx, name, some); err != nil {
			return err
		}
	}
	return keys.PutAppStateMutationMACs(ctx, name, s.state.Version, added)
}
