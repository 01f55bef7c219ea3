package whatsapp

import (
	"context"

	"go.mau.fi/whatsmeow/proto/waHistorySync"
)

// storeHistoryHead gives the key store what DownloadHistorySync would, except for what [Session.findSecrets] finds.
func (s *Session) storeHistoryHead(ctx context.Context, head *waHistorySync.HistorySync) {
	client := s.client.DangerousInternals()
	if err := client.StoreNCTSalt(ctx, head.GetNctSalt()); err != nil {
		s.note("the salt in history was not stored", err)
	}
	if len(head.PhoneNumberToLidMappings) > 0 {
		client.StoreHistoricalPNLIDMappings(ctx, head.PhoneNumberToLidMappings)
	}
	if head.GetSyncType() == waHistorySync.HistorySync_PUSH_NAME {
		client.HandleHistoricalPushNames(ctx, head.Pushnames)
	}
	if head.GlobalSettings != nil {
		client.StoreGlobalSettings(ctx, head.GlobalSettings)
	}
	if head.CompanionMetaNonce != nil {
		client.StoreCompanionMetaNonce(ctx, *head.CompanionMetaNonce)
	}
}

// findSecrets stores the privacy tokens of some conversations, and hands their messages' secrets to [historySecrets].
func (s *Session) findSecrets(ctx context.Context, conversations []*waHistorySync.Conversation) {
	s.client.DangerousInternals().StoreHistoricalMessageSecrets(ctx, conversations)
}
