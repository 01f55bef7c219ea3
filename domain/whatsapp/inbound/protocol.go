package inbound

import (
	"cmp"
	"fmt"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
)

func (b *builder) protocol(from origin, m unwrapped) {
	p := m.ProtocolMessage
	if p.HistorySyncNotification != nil {
		if from.Sender == b.owner && !from.stored {
			b.announceHistory(from, p.HistorySyncNotification)
		}
		return
	}
	switch kind := p.GetType(); kind {
	case waE2E.ProtocolMessage_REVOKE:
		if p.Type == nil { // REVOKE is also what an absent type reads as
			b.add(from, malformed(m))
			return
		}
		b.revoke(from, m, p.Key)
	case waE2E.ProtocolMessage_MESSAGE_EDIT:
		b.edit(from, m, p.Key, m.enclosed(p.EditedMessage), p.GetTimestampMS())
	case waE2E.ProtocolMessage_EPHEMERAL_SETTING:
		b.setTimer(from, p.GetEphemeralExpiration(), 0)
		b.notice(from, timerNotice(p.GetEphemeralExpiration()))
	case waE2E.ProtocolMessage_EPHEMERAL_SYNC_RESPONSE:
		b.setTimer(from, p.GetEphemeralExpiration(), p.GetEphemeralSettingTimestamp())
	case waE2E.ProtocolMessage_STATUS_MENTION_MESSAGE, waE2E.ProtocolMessage_LIMIT_SHARING,
		waE2E.ProtocolMessage_SHARE_PHONE_NUMBER, waE2E.ProtocolMessage_CHAT_THEME_SETTING:
		b.add(from, system(domain.Notice{Kind: domain.NoticeOther, Value: kind.String()}))
	default:
		// The other known types pass between devices and show nowhere.
		if _, known := waE2E.ProtocolMessage_Type_name[int32(kind)]; !known {
			b.add(from, malformed(m))
		}
	}
}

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
