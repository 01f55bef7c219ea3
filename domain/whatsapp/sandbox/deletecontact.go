package sandbox

import (
	"context"
	"crypto/hmac"
	"crypto/sha512"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/appstate/lthash"
	"go.mau.fi/whatsmeow/proto/waServerSync"
	"go.mau.fi/whatsmeow/proto/waSyncAction"
	"go.mau.fi/whatsmeow/types"
	"google.golang.org/protobuf/proto"
)

// DeleteContact takes somebody out of the owner's address book.
func (s *Server) DeleteContact(phone string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	const name = appstate.WAPatchCriticalUnblockLow
	p := s.byUser[userOf(phone)]
	if p == nil || p.Name == "" {
		return fmt.Errorf("%q is not in the address book", phone)
	}
	entry := appstate.MutationInfo{
		Index: []string{appstate.IndexContact, p.publicAddress().String()}, Version: 2,
		Value: &waSyncAction.SyncActionValue{ContactAction: &waSyncAction.ContactAction{FullName: new(p.Name)}},
	}
	if _, err := s.appState.accept(name, s.appState.encodeRemoval(name, entry)); err != nil {
		return err
	}
	p.Name = ""
	delete(s.appState.names, p)
	s.enqueue(el("notification", attrs{"type": "server_sync", "id": randomID(), "from": types.ServerJID, "t": time.Now().Unix()},
		el("collection", attrs{"name": string(name), "version": s.appState.state[name].Version})))
	return nil
}

// encodeRemoval makes the patch that removes an entry. whatsmeow encodes only one that sets it, so that is signed anew.
func (a *appState) encodeRemoval(name appstate.WAPatchName, entry appstate.MutationInfo) []byte {
	const macLength = 32
	ctx, state := context.Background(), a.state[name]
	var patch waServerSync.SyncdPatch
	check(proto.Unmarshal(must(a.codec.EncodePatch(ctx, appStateKeyID, state, appstate.PatchInfo{Type: name, Mutations: []appstate.MutationInfo{entry}})), &patch))
	keys := slices.Collect(slices.Chunk(derive(appStateKey, nil, "WhatsApp Mutation Keys", 5*macLength), macLength))
	valueKey, snapshotKey, patchKey := keys[2], keys[3], keys[4]

	mutation := patch.Mutations[0]
	mutation.Operation = waServerSync.SyncdMutation_REMOVE.Enum()
	blob := mutation.Record.Value.Blob
	encrypted, valueMAC := blob[:len(blob)-macLength], blob[len(blob)-macLength:]
	signer := hmac.New(sha512.New, valueKey)
	signer.Write(slices.Concat([]byte{byte(*mutation.Operation) + 1}, appStateKeyID, encrypted, binary.BigEndian.AppendUint64(nil, uint64(len(appStateKeyID)+1))))
	copy(valueMAC, signer.Sum(nil))

	previous := must(a.codec.Store.AppState.GetAppStateMutationMAC(ctx, string(name), mutation.Record.Index.Blob))
	lthash.WAPatchIntegrity.SubtractThenAddInPlace(state.Hash[:], [][]byte{previous}, nil)
	version := binary.BigEndian.AppendUint64(nil, state.Version+1)
	patch.SnapshotMAC = mac(snapshotKey, state.Hash[:], version, []byte(name))
	patch.PatchMAC = mac(patchKey, patch.SnapshotMAC, valueMAC, version, []byte(name))
	return encode(&patch)
}
