package inbound

import (
	"cmp"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waWeb"

	"wamcp/domain"
)

// endOf is when a timer of some seconds ends. It is zero for no timer.
func endOf(start time.Time, seconds uint32) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return start.Add(time.Duration(seconds) * time.Second)
}

// keepValues are the values of a [domain.ChangeKeep].
var keepValues = map[waE2E.KeepType]string{waE2E.KeepType_KEEP_FOR_ALL: domain.MarkOn, waE2E.KeepType_UNDO_KEEP_FOR_ALL: ""}

// keep records that somebody kept a disappearing message in the chat, or undid that.
func (b *builder) keep(from origin, m unwrapped) {
	keep := m.GetKeepInChatMessage()
	if value, known := keepValues[keep.GetKeepType()]; known && keep.GetKey().GetID() != "" && from.Sender != "" {
		b.change(from, m, keep.Key, domain.ChangeKeep, keep.GetTimestampMS(), value)
	}
}

// storedTimer adds what the phone knows of a message's timer, and of its being kept.
func (b *builder) storedTimer(row *domain.Incoming, web *waWeb.WebMessageInfo) {
	start := timeOr(fromSeconds(web.GetEphemeralStartTimestamp()), row.Time)
	stated := timeOr(endOf(start, web.GetEphemeralDuration()), fromSeconds(web.GetEphemeralExpirationTimestamp()))
	row.Ends = timeOr(stated, row.Ends)
	row.Details.Disappearing = row.Details.Disappearing || !row.Ends.IsZero()

	keep := web.GetKeepInChat()
	if value, known := keepValues[keep.GetKeepType()]; known {
		at := timeOr(fromMillis(cmp.Or(keep.GetClientTimestampMS(), keep.GetServerTimestampMS())), timeOr(fromSeconds(keep.GetServerTimestamp()), row.Time))
		b.Changes = append(b.Changes, domain.Change{Target: row.Key, Kind: domain.ChangeKeep, Actor: b.owner, At: earlier(at, time.Now()), Value: value})
	}
}
