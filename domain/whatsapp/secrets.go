package whatsapp

import (
	"context"
	"slices"

	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/store"
)

// historySecrets collects the secrets that whatsmeow finds in history. Left to itself it would store them all,
// which takes as much room as the archive, and would only log a failure. It serves one download at a time.
type historySecrets struct {
	store.MsgSecretStore
	held []store.MessageSecretInsert
}

// PutMessageSecrets is called by whatsmeow for history alone.
func (h *historySecrets) PutMessageSecrets(_ context.Context, secrets []store.MessageSecretInsert) error {
	h.held = append(h.held, secrets...)
	return nil
}

// storeSecrets stores the privacy tokens and the needed secrets of some conversations. A failure ends the session.
func (s *Session) storeSecrets(ctx context.Context, conversations []*waHistorySync.Conversation, unneeded map[string]bool) error {
	s.findSecrets(ctx, conversations)
	needed := slices.DeleteFunc(s.secrets.held, func(secret store.MessageSecretInsert) bool { return unneeded[secret.ID] })
	s.secrets.held = nil
	err := s.secrets.MsgSecretStore.PutMessageSecrets(ctx, needed)
	if err != nil {
		s.End(StorageFailure(err))
	}
	return err
}
