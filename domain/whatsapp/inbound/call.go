package inbound

import (
	"cmp"
	"math"
	"strconv"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waSyncAction"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

func call(video, missed bool, seconds int64) domain.Incoming {
	details := &domain.Call{Video: video, Missed: missed, Seconds: int(min(max(seconds, 0), math.MaxInt32))}
	return domain.Incoming{Type: domain.CallMessage, Details: domain.Details{Call: details}}
}

func (b *builder) callOrigin(meta types.BasicCallMeta) origin {
	b.alias(meta.CallCreator, meta.CallCreatorAlt)
	caller := cmp.Or(meta.CallCreator, meta.From)
	return b.origin(cmp.Or(meta.GroupJID, caller), caller, false, meta.CallID, orNow(meta.Timestamp))
}

// endedCall adds the phone's record of a call, whose offer may have made the row already.
func (b *builder) endedCall(from origin, row domain.Incoming) {
	b.add(from, row)
	if call := row.Details.Call; call.Seconds > 0 {
		b.callEnded(from, strconv.Itoa(call.Seconds))
	} else if call.Missed {
		b.callEnded(from, domain.MissedCall)
	}
}

func (b *builder) callEnded(from origin, outcome string) {
	if from.Sender != "" && from.ID != "" {
		b.Changes = append(b.Changes, domain.Change{Target: from.Key, Kind: domain.ChangeCallEnded, Actor: from.Sender, At: from.Time, Value: outcome})
	}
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
	from := b.origin(cmp.Or(parseJID(record.GetGroupJID()), peer), caller, !record.GetIsIncoming(), id, timeOr(fromSeconds(record.GetStartTime()), undated))
	b.endedCall(from, call(record.GetIsVideo(), record.GetCallResult() == waSyncAction.CallLogRecord_MISSED, record.GetDuration()))
}
