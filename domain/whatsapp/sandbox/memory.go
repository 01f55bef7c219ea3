package sandbox

import (
	"context"

	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/util/keys"
)

// memory is the key store of one simulated phone. Methods not written here do nothing.
type memory struct {
	store.NoopStore
	data       map[[3]string][]byte
	preKeys    map[uint32]*keys.PreKey
	lastPreKey uint32
}

func newDevice() *store.Device {
	m := &memory{data: map[[3]string][]byte{}, preKeys: map[uint32]*keys.PreKey{}}
	id := keys.NewKeyPair()
	return &store.Device{
		IdentityKey: id, SignedPreKey: id.CreateSignedPreKey(1), RegistrationID: 1,
		Identities: m, Sessions: m, PreKeys: m, SenderKeys: m, AppStateKeys: m, AppState: m,
	}
}

func (m *memory) IsTrustedIdentity(context.Context, string, [32]byte) (bool, error) { return true, nil }

func (m *memory) GetSession(_ context.Context, address string) ([]byte, error) {
	return m.data[[3]string{"session", address}], nil
}

func (m *memory) HasSession(_ context.Context, address string) (bool, error) {
	return m.data[[3]string{"session", address}] != nil, nil
}

func (m *memory) PutSession(_ context.Context, address string, state []byte) error {
	m.data[[3]string{"session", address}] = state
	return nil
}

func (m *memory) GetPreKey(_ context.Context, id uint32) (*keys.PreKey, error) {
	return m.preKeys[id], nil
}

func (m *memory) RemovePreKey(_ context.Context, id uint32) error {
	delete(m.preKeys, id)
	return nil
}

func (m *memory) GetSenderKey(_ context.Context, group, user string) ([]byte, error) {
	return m.data[[3]string{"sender", group, user}], nil
}

func (m *memory) PutSenderKey(_ context.Context, group, user string, state []byte) error {
	m.data[[3]string{"sender", group, user}] = state
	return nil
}

func (m *memory) GetAppStateSyncKey(context.Context, []byte) (*store.AppStateSyncKey, error) {
	return &store.AppStateSyncKey{Data: appStateKey}, nil
}

func (m *memory) GetAppStateMutationMAC(_ context.Context, name string, index []byte) ([]byte, error) {
	return m.data[[3]string{"mac", name, string(index)}], nil
}

func (m *memory) PutAppStateMutationMACs(_ context.Context, name string, _ uint64, macs []store.AppStateMutationMAC) error {
	for _, entry := range macs {
		m.data[[3]string{"mac", name, string(entry.IndexMAC)}] = entry.ValueMAC
	}
	return nil
}

func (m *memory) DeleteAppStateMutationMACs(_ context.Context, name string, indexes [][]byte) error {
	for _, index := range indexes {
		delete(m.data, [3]string{"mac", name, string(index)})
	}
	return nil
}
