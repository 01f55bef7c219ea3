package inbound

import (
	"cmp"
	"math"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waSyncAction"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

func call(video, missed bool, seconds int64) domain.Incoming {
	details := &domain.Call{Video: video, Missed: missed, Seconds: int(min(max(seconds, 0), math.MaxInt32))}
	return domain.Incoming{Type: domain.CallMessage, Details: domain.Details{Call: details}}
}

// callOffer records that a call rang. The offer cannot tell how it ended.
func (b *builder) callOffer(meta types.BasicCallMeta, video bool) {
	b.alias(meta.CallCreator, meta.CallCreatorAlt)
	caller := cmp.Or(meta.CallCreator, meta.From)
	b.add(b.origin(cmp.Or(meta.GroupJID, caller), caller, false, meta.CallID, orNow(meta.Timestamp)), call(video, false, 0))
}

func offersVideo(e *events.CallOffer) bool {
	if e.Data == nil {
		return false
	}
	_, video := e.Data.GetOptionalChildByTag("video")
	return video
}

func callLogContent(m *waE2E.CallLogMessage) content {
	outcome := m.GetCallOutcome()
	missed := outcome == waE2E.CallLogMessage_MISSED ||
		outcome == waE2E.CallLogMessage_SILENCED_BY_DND || outcome == waE2E.CallLogMessage_SILENCED_UNKNOWN_CALLER
	return content{Incoming: call(m.GetIsVideo(), missed, m.GetDurationSecs())}
}

// callRecord converts an entry of the phone's call list, under the ID that its offer had.
func (b *builder) callRecord(record *waSyncAction.CallLogRecord) {
	caller := parseJID(record.GetCallCreatorJID())
	peer := caller
	if !record.GetIsIncoming() {
		peer = types.EmptyJID
		for _, participant := range record.GetParticipants() {
			if jid := parseJID(participant.GetUserJID()); b.person(jid) != b.owner {
				peer = cmp.Or(peer, jid)
			}
		}
	}
	id := record.GetCallID()
	if id == "" {
		id = syntheticID(string(encode(record)))
	}
	from := b.origin(cmp.Or(parseJID(record.GetGroupJID()), peer), caller, !record.GetIsIncoming(), id, or(fromSeconds(record.GetStartTime()), undated))
	b.add(from, call(record.GetIsVideo(), record.GetCallResult() == waSyncAction.CallLogRecord_MISSED, record.GetDuration()))
}
