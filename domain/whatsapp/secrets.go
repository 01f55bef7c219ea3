package whatsapp

import (
	"context"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/store"

	"wamcp/domain/whatsapp/inbound"
)

// historySecrets holds back the secrets of a blob's messages until the blob has been seen. whatsmeow would
// store them all, in as much room as the archive takes, and would only log a failure to store them.
// It serves one download at a time.
type historySecrets struct {
	store.MsgSecretStore
	held []store.MessageSecretInsert
}

// PutMessageSecrets is called by whatsmeow for history alone.
func (h *historySecrets) PutMessageSecrets(_ context.Context, secrets []store.MessageSecretInsert) error {
	h.held = append(h.held, secrets...)
	return nil
}

// keep stores the held secrets that can still be needed.
func (h *historySecrets) keep(ctx context.Context, blob *waHistorySync.HistorySync) error {
	settled := inbound.Settled(blob, time.Now())
	needed := slices.DeleteFunc(h.held, func(secret store.MessageSecretInsert) bool { return settled[secret.ID] })
	h.held = nil
	return h.MsgSecretStore.PutMessageSecrets(ctx, needed)
}
