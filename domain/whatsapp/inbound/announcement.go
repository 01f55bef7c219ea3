package inbound

import (
	"cmp"
	"fmt"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
)

var historyKinds = map[waE2E.HistorySyncType]domain.HistoryKind{
	waE2E.HistorySyncType_INITIAL_BOOTSTRAP: domain.HistoryBootstrap,
	waE2E.HistorySyncType_RECENT:            domain.HistoryRecent,
	waE2E.HistorySyncType_FULL:              domain.HistoryFull,
	waE2E.HistorySyncType_ON_DEMAND:         domain.HistoryOnDemand,
}

// announceHistory adds a blob if there is something to fetch, and a denied History if the phone refuses.
func (b *builder) announceHistory(from origin, n *waE2E.HistorySyncNotification) {
	access := n.GetMessageAccessStatus()
	if n.GetSyncType() == waE2E.HistorySyncType_NO_HISTORY ||
		n.GetSyncType() == waE2E.HistorySyncType_MESSAGE_ACCESS_STATUS && access != nil && !access.GetCompleteAccessGranted() {
		b.History = &domain.History{Denied: true}
	}
	if n.GetDirectPath() == "" && len(n.InitialHistBootstrapInlinePayload) == 0 {
		return
	}
	b.Blobs = append(b.Blobs, domain.HistoryBlob{
		ID:       from.ID,
		At:       from.Time,
		Replaces: n.GetOriginalMessageID(),
		Kind:     cmp.Or(historyKinds[n.GetSyncType()], domain.HistoryOther),
		Order:    int(n.GetChunkOrder()),
		Progress: int(min(n.GetProgress(), 100)),
		Request:  n.GetPeerDataRequestSessionID(),
		Ticket:   encode(n),
	})
}

// Notification reads a [domain.HistoryBlob.Ticket].
func Notification(ticket []byte) (*waE2E.HistorySyncNotification, error) {
	var n waE2E.HistorySyncNotification
	if err := proto.Unmarshal(ticket, &n); err != nil {
		return nil, fmt.Errorf("read a history ticket: %w", err)
	}
	return &n, nil
}
