package sandbox

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waServerSync"
	"go.mau.fi/whatsmeow/proto/waSyncAction"
	"go.mau.fi/whatsmeow/types"
	waLog "go.mau.fi/whatsmeow/util/log"
	"google.golang.org/protobuf/proto"
)

var appStateKeyID, appStateKey = []byte{0, 0, 0, 0, 0, 1}, digest([]byte("sandbox app state"))

// appState is the server's log of encrypted patches per collection.
type appState struct {
	codec   *appstate.Processor
	state   map[appstate.WAPatchName]appstate.HashState
	patches map[appstate.WAPatchName][]node
	names   map[*person]string // address book entries already in the log
}

func newAppState() *appState {
	return &appState{
		codec: appstate.NewProcessor(newDevice(), waLog.Noop), names: map[*person]string{},
		state: map[appstate.WAPatchName]appstate.HashState{}, patches: map[appstate.WAPatchName][]node{},
	}
}

// accept numbers an encoded patch, verifies it and appends it.
func (a *appState) accept(name appstate.WAPatchName, encoded []byte) ([]appstate.Mutation, error) {
	var patch waServerSync.SyncdPatch
	if err := proto.Unmarshal(encoded, &patch); err != nil {
		return nil, err
	}
	patch.Version = &waServerSync.SyncdVersion{Version: new(a.state[name].Version + 1)}
	list := &appstate.PatchList{Name: name, Patches: []*waServerSync.SyncdPatch{&patch}}
	mutations, next, err := a.codec.DecodePatches(context.Background(), list, a.state[name], true)
	if err == nil {
		a.state[name], a.patches[name] = next, append(a.patches[name], leaf("patch", encode(&patch)))
	}
	return mutations, err
}

func (a *appState) write(p appstate.PatchInfo) {
	must(a.accept(p.Type, must(a.codec.EncodePatch(context.Background(), appStateKeyID, a.state[p.Type], p))))
}

// publishContacts logs changed address book names and tells a client that has the key.
func (s *Server) publishContacts() {
	const name = appstate.WAPatchCriticalUnblockLow
	var changes []appstate.MutationInfo
	for _, p := range s.people {
		if p.Name == s.appState.names[p] {
			continue
		}
		s.appState.names[p] = p.Name
		first, _, _ := strings.Cut(p.Name, " ")
		entry := &waSyncAction.ContactAction{FullName: new(p.Name), FirstName: &first, LidJID: new(p.lid().String())}
		changes = append(changes, appstate.MutationInfo{
			Index: []string{appstate.IndexContact, p.publicAddress().String()}, Version: 2,
			Value: &waSyncAction.SyncActionValue{ContactAction: entry},
		})
	}
	for chunk := range slices.Chunk(changes, 500) {
		s.appState.write(appstate.PatchInfo{Type: name, Mutations: chunk})
	}
	if changes != nil && s.link != nil && s.link.introduced {
		s.enqueue(el("notification", attrs{"type": "server_sync", "id": randomID(), "from": types.ServerJID, "t": time.Now().Unix()},
			el("collection", attrs{"name": string(name), "version": s.appState.state[name].Version})))
	}
}

// shareAppState hands over the key, which makes the client fetch every collection.
func (s *Server) shareAppState() {
	s.appState.write(appstate.BuildSettingPushName(s.self.PushName))
	s.fromPhone(&waE2E.ProtocolMessage{
		Type: waE2E.ProtocolMessage_APP_STATE_SYNC_KEY_SHARE.Enum(),
		AppStateSyncKeyShare: &waE2E.AppStateSyncKeyShare{Keys: []*waE2E.AppStateSyncKey{{
			KeyID: &waE2E.AppStateSyncKeyId{KeyID: appStateKeyID},
			KeyData: &waE2E.AppStateSyncKeyData{KeyData: appStateKey, Timestamp: new(time.Now().UnixMilli()),
				Fingerprint: &waE2E.AppStateSyncKeyFingerprint{RawID: new(uint32(1)), CurrentIndex: new(uint32(1))}},
		}}},
	})
}

func (s *Server) syncAppState(collection node) node {
	name := appstate.WAPatchName(attr(collection, "name"))
	reply := attrs{"name": string(name)}
	have, _ := strconv.Atoi(attr(collection, "version"))
	all := s.appState.patches[name]
	return el("collection", reply, el("patches", nil, all[max(0, min(have, len(all))):]...))
}
