package importer

import (
	"errors"
	"strings"

	"wamcp/domain"
	"wamcp/domain/service/importer/chatfile"
)

// Topic is the part of a [Request] that a refusal is about.
type Topic string

// The topics.
const (
	AboutDateOrder Topic = "date_order"
	AboutZone      Topic = "zone"
	AboutChat      Topic = "chat"
	AboutSenders   Topic = "senders"
)

// Owner is the selector, in [Request.Senders], of the account's owner.
const Owner = "me"

// Question is what a refusal asks of the person who imports. The zero value asks nothing.
type Question struct {
	Topic Topic
	// Sender, if set, is a name in the file that seems to be somebody else's. The person may say that it was
	// the [Owner]'s or, if Contact is set, that person's, who is called ContactName.
	Sender      string
	Contact     domain.PersonID
	ContactName string
}

var topics = map[domain.RemedyKind]Topic{
	chatfile.GiveDateOrder: AboutDateOrder, chatfile.ChangeDateOrder: AboutDateOrder, RepeatDateOrder: AboutDateOrder,
	GiveZone: AboutZone, GiveEitherZone: AboutZone, MoveToZone: AboutZone, CheckIntoAndTimes: AboutZone,
	CheckInto: AboutChat, CheckIntoOrRename: AboutChat, GiveInto: AboutChat,
	CheckSender: AboutSenders, SpellSender: AboutSenders, ClaimOwnName: AboutSenders, ClaimFormerName: AboutSenders,
}

// QuestionOf returns what an error of [Service.Import] asks.
func QuestionOf(err error) Question {
	refusal, isRefusal := errors.AsType[*domain.Error](err)
	if !isRefusal || len(refusal.Remedies) == 0 {
		return Question{}
	}
	remedy := refusal.Remedies[0]
	question := Question{Topic: topics[remedy.Kind]}
	switch remedy.Kind {
	case ClaimOwnName:
		question.Sender = strings.TrimSuffix(remedy.Args[0], "="+Owner)
	case ClaimFormerName:
		question.Sender = strings.TrimSuffix(remedy.Args[2], "="+Owner)
		question.Contact = domain.PersonID(strings.TrimPrefix(remedy.Args[1], question.Sender+"="))
		question.ContactName = remedy.Args[0]
	}
	return question
}
