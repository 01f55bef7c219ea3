package inbound

import (
	"go.mau.fi/whatsmeow/proto/waE2E"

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
