package sandbox

import (
	"bytes"
	"compress/gzip"
	"crypto/hmac"
	"crypto/sha512"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"go.mau.fi/whatsmeow/appstate"
	"go.mau.fi/whatsmeow/appstate/lthash"
	"go.mau.fi/whatsmeow/proto/waServerSync"
	"go.mau.fi/whatsmeow/proto/waSyncAction"
	recovery "go.mau.fi/whatsmeow/proto/waSyncdSnapshotRecovery"
)

// StateLog names a log of app state.
type StateLog = appstate.WAPatchName

// The logs that tests have a reason to name.
const (
	ContactsLog = appstate.WAPatchCriticalUnblockLow
	MutesLog    = appstate.WAPatchRegularHigh // also stars and deletions
	PinsLog     = appstate.WAPatchRegularLow  // also archived chats
	LabelsLog   = appstate.WAPatchRegular
)

// Damage is how much of a log the server gives out with a wrong hash.
type Damage int

// The kinds of damage.
const (
	NoDamage      Damage = iota
	DamagedUpdate        // the last patch, unless the client asks for the whole log
	DamagedLog           // the last patch or else the snapshot, always: only the phone has a good copy
)

// The keys that the shared one expands to, after those of indexes and of encryption.
var valueMACKey, snapshotMACKey, patchMACKey = func() (value, snapshot, patch []byte) {
	keys := derive(appStateKey, nil, "WhatsApp Mutation Keys", 160)
	return keys[64:96], keys[96:128], keys[128:]
}()

// stateEntry is what a log holds under one index, as the server and as the phone have it.
type stateEntry struct {
	sealed *waServerSync.SyncdRecord
	plain  appstate.Mutation
}

// stateLog is the server's copy of one log.
type stateLog struct {
	state   appstate.HashState
	patches []*waServerSync.SyncdPatch
	entries map[string]stateEntry // by index, as JSON
	// snapshot, if set, stands for the patches up to its version when the client asks for the whole log.
	snapshot *waServerSync.SyncdSnapshot
	damage   Damage
}

func indexKey(index []string) string { return string(must(json.Marshal(index))) }

func versionBytes(version uint64) []byte { return binary.BigEndian.AppendUint64(nil, version) }

func snapshotMAC(name StateLog, state appstate.HashState) []byte {
	return mac(snapshotMACKey, state.Hash[:], versionBytes(state.Version), []byte(name))
}

// remove takes an entry out of a log, for which whatsmeow has no encoder.
func (a *appState) remove(name StateLog, index []string) {
	log := a.logs[name]
	entry, found := log.entries[indexKey(index)]
	if !found {
		return
	}
	sealed := bytes.TrimSuffix(entry.sealed.GetValue().GetBlob(), entry.plain.ValueMAC)
	signer := hmac.New(sha512.New, valueMACKey)
	signer.Write(slices.Concat([]byte{byte(waServerSync.SyncdMutation_REMOVE) + 1}, appStateKeyID, sealed, versionBytes(uint64(len(appStateKeyID)+1))))
	valueMAC := signer.Sum(nil)[:32]

	next := log.state
	next.Version++
	lthash.WAPatchIntegrity.SubtractThenAddInPlace(next.Hash[:], [][]byte{entry.plain.ValueMAC}, nil)
	patch := &waServerSync.SyncdPatch{KeyID: entry.sealed.KeyID, SnapshotMAC: snapshotMAC(name, next)}
	patch.PatchMAC = mac(patchMACKey, patch.SnapshotMAC, valueMAC, versionBytes(next.Version), []byte(name))
	patch.Mutations = []*waServerSync.SyncdMutation{{
		Operation: waServerSync.SyncdMutation_REMOVE.Enum(),
		Record:    &waServerSync.SyncdRecord{Index: entry.sealed.Index, KeyID: entry.sealed.KeyID, Value: &waServerSync.SyncdValue{Blob: slices.Concat(sealed, valueMAC)}},
	}}
	must(a.accept(name, encode(patch)))
}

func (log *stateLog) sortedEntries() (all []stateEntry) {
	for _, index := range slices.Sorted(maps.Keys(log.entries)) {
		all = append(all, log.entries[index])
	}
	return all
}

// CompactState has the server fold each log, as it stands, into a snapshot.
func (s *Server) CompactState() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, log := range s.appState.logs {
		if log.state.Version == 0 {
			continue
		}
		log.snapshot = &waServerSync.SyncdSnapshot{
			Version: &waServerSync.SyncdVersion{Version: new(log.state.Version)}, KeyID: &waServerSync.KeyId{ID: appStateKeyID}, Mac: snapshotMAC(name, log.state),
		}
		for _, entry := range log.sortedEntries() {
			log.snapshot.Records = append(log.snapshot.Records, entry.sealed)
		}
	}
}

// DamageState lasts until it is called again with NoDamage.
func (s *Server) DamageState(name StateLog, damage Damage) {
	s.locked(func() { s.appState.logs[name].damage = damage })
}

// syncAppState answers a client that asks for a log, whole or after a version.
func (s *Server) syncAppState(collection node) node {
	name := StateLog(attr(collection, "name"))
	log, whole := s.appState.logs[name], attr(collection, "return_snapshot") == "true"
	have, _ := strconv.Atoi(attr(collection, "version"))
	damaged := log.damage == DamagedLog || log.damage == DamagedUpdate && !whole
	var body, patches []node
	if whole {
		s.counters["whole "+string(name)]++
	}
	if snapshot := log.snapshot; whole && snapshot != nil {
		have = int(snapshot.GetVersion().GetVersion())
		if damaged && have == len(log.patches) {
			snapshot = &waServerSync.SyncdSnapshot{Version: snapshot.Version, KeyID: snapshot.KeyID, Records: snapshot.Records, Mac: random(32)}
		}
		u := s.encryptMedia(appStateMedia, encode(snapshot), false)
		body = append(body, leaf("snapshot", encode(&waServerSync.ExternalBlobReference{DirectPath: &u.path, MediaKey: u.key, FileSHA256: u.hash, FileEncSHA256: u.sealed})))
	}
	for i := max(have, 0); i < len(log.patches); i++ {
		patch := log.patches[i]
		if damaged && i == len(log.patches)-1 {
			patch = &waServerSync.SyncdPatch{Version: patch.Version, KeyID: patch.KeyID, Mutations: patch.Mutations, PatchMAC: patch.PatchMAC, SnapshotMAC: random(32)}
		}
		patches = append(patches, leaf("patch", encode(patch)))
	}
	return el("collection", attrs{"name": string(name)}, append(body, el("patches", nil, patches...))...)
}

// copyState is the phone's answer to a request for its own copy of a log.
func (s *Server) copyState(name string) *peerResult {
	log := s.appState.logs[StateLog(name)]
	copied := &recovery.SyncdSnapshotRecovery{CollectionName: &name, Version: &recovery.SyncdVersion{Version: new(log.state.Version)}, CollectionLthash: log.state.Hash[:]}
	for _, entry := range log.sortedEntries() {
		m := entry.plain
		copied.MutationRecords = append(copied.MutationRecords, &recovery.SyncdPlainTextRecord{
			KeyID: appStateKeyID, Mac: m.ValueMAC, Value: &waSyncAction.SyncActionData{Index: []byte(indexKey(m.Index)), Value: m.Action, Version: &m.Version},
		})
	}
	packed := pack(gzip.NewWriterLevel, encode(copied))
	s.counters["state copies"]++
	return &peerResult{SyncdSnapshotFatalRecoveryResponse: &stateCopy{CollectionSnapshot: packed, IsCompressed: new(true)}}
}
