package inbound

import (
	"strconv"

	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

func eventContent(m *waE2E.EventMessage) content {
	c := newContent(domain.EventMessage, m.ContextInfo, lines(m.GetName(), m.GetDescription(), m.GetJoinLink()))
	c.Details.Event = &domain.Event{
		Start:     fromSeconds(m.GetStartTime()),
		End:       fromSeconds(m.GetEndTime()),
		Place:     join(", ", plainName(m.Location.GetName()), plainName(m.Location.GetAddress())),
		Cancelled: m.GetIsCanceled(),
	}
	return c
}

func eventInviteContent(m *waE2E.EventInviteMessage) content {
	c := newContent(domain.EventMessage, m.ContextInfo, lines(m.GetEventTitle(), m.GetCaption(), m.GetCallLink()))
	c.Details.Event = &domain.Event{Start: fromSeconds(m.GetStartTime()), End: fromSeconds(m.GetEndTime()), Cancelled: m.GetIsCanceled()}
	return c
}

func scheduledCallContent(m *waE2E.ScheduledCallCreationMessage) content {
	c := newContent(domain.EventMessage, nil, m.GetTitle())
	c.Details.Event = &domain.Event{Start: fromMillis(m.GetScheduledTimestampMS())}
	return c
}

var attendances = map[waE2E.EventResponseMessage_EventResponseType]domain.Attendance{
	waE2E.EventResponseMessage_GOING:     domain.Going,
	waE2E.EventResponseMessage_MAYBE:     domain.Maybe,
	waE2E.EventResponseMessage_NOT_GOING: domain.NotGoing,
}

// eventAnswer is the value of a [domain.ChangeEventAnswer].
func eventAnswer(m *waE2E.EventResponseMessage) string {
	switch attendance, known := attendances[m.GetResponse()]; {
	case known:
		return string(attendance) + " " + strconv.Itoa(int(max(m.GetExtraGuestCount(), 0)))
	case m.GetResponse() == waE2E.EventResponseMessage_UNKNOWN:
		return ""
	}
	return domain.UnreadableVote
}
