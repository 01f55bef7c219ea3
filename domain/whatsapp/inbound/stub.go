package inbound

import (
	"cmp"
	"encoding/json"
	"strconv"

	"go.mau.fi/whatsmeow/proto/waWeb"

	"wamcp/domain"
)

// isStub reports whether a stored entry is described by its stub type and not by its content.
func isStub(web *waWeb.WebMessageInfo, m unwrapped) bool {
	switch web.GetMessageStubType() {
	case waWeb.WebMessageInfo_UNKNOWN:
		return m.Message == nil
	case waWeb.WebMessageInfo_REVOKE, waWeb.WebMessageInfo_ADMIN_REVOKE:
		return m.GetProtocolMessage().GetKey().GetID() == ""
	case waWeb.WebMessageInfo_VIEWED_ONCE:
		return !m.viewOnce
	}
	return m.Message == nil || fieldName(m.Message) == ""
}

// rosterStubs have people as their parameters.
var rosterStubs = map[waWeb.WebMessageInfo_StubType]domain.NoticeKind{
	waWeb.WebMessageInfo_GROUP_PARTICIPANT_ADD:               domain.NoticeAdded,
	waWeb.WebMessageInfo_GROUP_PARTICIPANT_INVITE:            domain.NoticeJoined,
	waWeb.WebMessageInfo_GROUP_PARTICIPANT_ADD_REQUEST_JOIN:  domain.NoticeJoined,
	waWeb.WebMessageInfo_GROUP_PARTICIPANT_LINKED_GROUP_JOIN: domain.NoticeJoined,
	waWeb.WebMessageInfo_GROUP_PARTICIPANT_REMOVE:            domain.NoticeRemoved,
	waWeb.WebMessageInfo_GROUP_PARTICIPANT_LEAVE:             domain.NoticeLeft,
	waWeb.WebMessageInfo_GROUP_PARTICIPANT_PROMOTE:           domain.NoticePromoted,
	waWeb.WebMessageInfo_GROUP_PARTICIPANT_DEMOTE:            domain.NoticeDemoted,
}

func (b *builder) stub(from origin, web *waWeb.WebMessageInfo) {
	switch stub := web.GetMessageStubType(); stub {
	case waWeb.WebMessageInfo_REVOKE, waWeb.WebMessageInfo_ADMIN_REVOKE:
		b.add(from, deleted())
	case waWeb.WebMessageInfo_CIPHERTEXT, waWeb.WebMessageInfo_PAYMENT_CIPHERTEXT:
		b.add(from, placeholder())
	case waWeb.WebMessageInfo_VIEWED_ONCE:
		b.add(from, viewOnce(domain.UnsupportedMessage))
	case waWeb.WebMessageInfo_UNKNOWN, waWeb.WebMessageInfo_FUTUREPROOF, waWeb.WebMessageInfo_PAYMENT_FUTUREPROOF, waWeb.WebMessageInfo_OVERSIZED:
		b.add(from, unsupported(stub.String()))
	case waWeb.WebMessageInfo_CALL_MISSED_VOICE, waWeb.WebMessageInfo_CALL_MISSED_GROUP_VOICE, waWeb.WebMessageInfo_SILENCED_UNKNOWN_CALLER_AUDIO:
		b.endedCall(from, call(false, true, 0))
	case waWeb.WebMessageInfo_CALL_MISSED_VIDEO, waWeb.WebMessageInfo_CALL_MISSED_GROUP_VIDEO, waWeb.WebMessageInfo_SILENCED_UNKNOWN_CALLER_VIDEO:
		b.endedCall(from, call(true, true, 0))
	case waWeb.WebMessageInfo_E2E_ENCRYPTED, waWeb.WebMessageInfo_E2E_ENCRYPTED_NOW:
		// The banner at the top of every chat.
	default:
		notice := b.stubNotice(stub, web.MessageStubParameters)
		if notice.Kind == domain.NoticeOther && from.Chat.Kind() == domain.DirectChat {
			from.Sender = ""
		} else if author := b.person(parseJID(web.GetParticipant())); author != "" {
			from.Sender = author // a notice's key need not say who acted
		}
		b.notice(from, notice)
	}
}

func (b *builder) stubNotice(stub waWeb.WebMessageInfo_StubType, parameters []string) domain.Notice {
	if kind, ok := rosterStubs[stub]; ok {
		return domain.Notice{Kind: kind, People: b.stubPeople(parameters)}
	}
	var first string
	if len(parameters) > 0 {
		first = plainName(parameters[0])
	}
	switch stub {
	case waWeb.WebMessageInfo_GROUP_CREATE:
		return domain.Notice{Kind: domain.NoticeCreated, Value: first}
	case waWeb.WebMessageInfo_GROUP_CHANGE_SUBJECT:
		return domain.Notice{Kind: domain.NoticeRenamed, Value: first}
	case waWeb.WebMessageInfo_GROUP_CHANGE_DESCRIPTION:
		return domain.Notice{Kind: domain.NoticeDescription}
	case waWeb.WebMessageInfo_GROUP_CHANGE_ICON:
		return domain.Notice{Kind: domain.NoticePicture}
	case waWeb.WebMessageInfo_GROUP_CHANGE_ANNOUNCE:
		return adminsOnlyNotice(first == "on" || first == "true")
	case waWeb.WebMessageInfo_PINNED_MESSAGE_IN_CHAT:
		return domain.Notice{Kind: domain.NoticePinned}
	case waWeb.WebMessageInfo_CHANGE_EPHEMERAL_SETTING:
		if seconds, err := strconv.ParseUint(first, 10, 32); err == nil {
			return timerNotice(uint32(seconds))
		}
	}
	return otherNotice(stub)
}

// otherNotice leaves the parameters out, since they may hold addresses.
func otherNotice(stub waWeb.WebMessageInfo_StubType) domain.Notice {
	return domain.Notice{Kind: domain.NoticeOther, Value: stub.String()}
}

// stubPeople reads parameters that are addresses, bare or in a JSON object.
func (b *builder) stubPeople(parameters []string) (people []domain.Address) {
	for _, parameter := range parameters {
		var object struct{ ID, PhoneNumber string }
		if json.Unmarshal([]byte(parameter), &object) == nil {
			b.alias(parseJID(object.ID), parseJID(object.PhoneNumber))
		}
		if person := b.person(parseJID(cmp.Or(object.ID, parameter))); person != "" {
			people = append(people, person)
		}
	}
	return people
}
