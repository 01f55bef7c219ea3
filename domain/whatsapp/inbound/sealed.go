package inbound

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"time"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
)

// envelope is the JSON in a [domain.Sealed], which the archive stores.
type envelope struct {
	Chat    domain.Address `json:"chat"`
	Route   domain.Address `json:"route"`
	Sender  domain.Address `json:"sender"`
	Seconds int64          `json:"seconds"`
	Message []byte         `json:"message"`
}

// seal is the part of a message that is encrypted under the secret of another.
type seal struct {
	key *waCommon.MessageKey
	iv  []byte
}

// sealedPart is nil unless m is a sealed message of a kind that we can open.
func sealedPart(m *waE2E.Message) *seal {
	switch {
	case m.GetPollUpdateMessage() != nil:
		return &seal{m.PollUpdateMessage.PollCreationMessageKey, m.PollUpdateMessage.Vote.GetEncIV()}
	case m.GetEncReactionMessage() != nil:
		return &seal{m.EncReactionMessage.TargetMessageKey, m.EncReactionMessage.EncIV}
	case m.GetEncCommentMessage() != nil:
		return &seal{m.EncCommentMessage.TargetMessageKey, m.EncCommentMessage.EncIV}
	case m.GetEncEventResponseMessage() != nil:
		return &seal{m.EncEventResponseMessage.EventCreationMessageKey, m.EncEventResponseMessage.EncIV}
	}
	switch m.GetSecretEncryptedMessage().GetSecretEncType() {
	case waE2E.SecretEncryptedMessage_MESSAGE_EDIT, waE2E.SecretEncryptedMessage_EVENT_EDIT,
		waE2E.SecretEncryptedMessage_POLL_EDIT, waE2E.SecretEncryptedMessage_POLL_ADD_OPTION:
		return &seal{m.SecretEncryptedMessage.TargetMessageKey, m.SecretEncryptedMessage.EncIV}
	}
	return nil
}

func (b *builder) sealed(from origin, m unwrapped) {
	target := b.target(from, sealedPart(m.Message).key)
	if target.ID == "" || m.viewOnce {
		b.add(from, malformed(m))
		return
	}
	if b.open(from, m) {
		return
	}
	data, _ := json.Marshal(envelope{from.Chat, from.Route, from.Sender, from.Time.Unix(), rawForm(m.Message)}) // strings and numbers
	b.Sealed = append(b.Sealed, domain.Sealed{ID: from.ID, Target: target, Envelope: data})
	if change, counted := standIn(from, m.Message); counted && from.Sender != "" {
		change.Target = target
		change.Actor = from.Sender
		change.At = change.At.Add(-domain.SealedLead)
		b.Changes = append(b.Changes, change)
	}
	if m.EncCommentMessage != nil {
		b.add(from, placeholder())
	}
}

// standIn gives the kind, time and value under which the archive notes a change that it cannot read.
// The change takes its place once it is opened or comes with history.
func standIn(from origin, m *waE2E.Message) (change domain.Change, counted bool) {
	switch {
	case m.PollUpdateMessage != nil:
		return domain.Change{Kind: domain.ChangeVote, At: preciseTime(from.Time, m.PollUpdateMessage.GetSenderTimestampMS()), Value: domain.UnreadableVote}, true
	case m.EncEventResponseMessage != nil:
		return domain.Change{Kind: domain.ChangeEventAnswer, At: from.Time, Value: domain.UnreadableVote}, true
	case addsOption(m):
		return domain.Change{Kind: domain.ChangePollOption, At: preciseTime(from.Time, optionMillis(from))}, true
	case m.SecretEncryptedMessage.GetSecretEncType() == waE2E.SecretEncryptedMessage_MESSAGE_EDIT:
		return domain.Change{Kind: domain.ChangeSealedEdit, At: from.Time}, true
	}
	return domain.Change{}, false
}

func addsOption(m *waE2E.Message) bool {
	return m.SecretEncryptedMessage.GetSecretEncType() == waE2E.SecretEncryptedMessage_POLL_ADD_OPTION
}

// Unseal tries a sealed change again. Unless opened is set, the batch is zero and the change should be kept.
// It also fails for an envelope that did not come from this package.
func (r *Reader) Unseal(ctx context.Context, sealed domain.Sealed) (batch domain.Batch, opened bool, err error) {
	var e envelope
	var m waE2E.Message
	if err = json.Unmarshal(sealed.Envelope, &e); err == nil {
		err = proto.Unmarshal(e.Message, &m)
	}
	if err != nil {
		return domain.Batch{}, false, fmt.Errorf("read a sealed change: %w", err)
	}
	from := origin{Key: domain.Key{Chat: e.Chat, Sender: e.Sender, ID: sealed.ID}, Route: e.Route, Time: timeOr(fromSeconds(e.Seconds), undated)}
	b := r.begin(ctx)
	opened = true // also after a panic, which leaves an unsupported row
	b.guarded(from, &m, func() { opened = sealedPart(&m) != nil && b.open(from, unwrapped{Message: &m}) })
	if batch, err = b.finish(); err != nil || !opened {
		return domain.Batch{}, false, err
	}
	return batch, true, nil
}

// secretLife is far beyond the 15 minutes in which a message can be edited, and the two weeks that an edit may be queued.
const secretLife = 30 * 24 * time.Hour

// unneededSecrets returns the IDs of the messages under whose secrets nothing is left to decrypt: old texts and files.
// Polls, events and the messages of a community get encrypted answers at any age.
// sealedTargets collects the IDs that sealed changes name, over all the parts of a blob.
func unneededSecrets(conversations []*waHistorySync.Conversation, sealedTargets map[string]bool) map[string]bool {
	unneeded, needed := map[string]bool{}, map[string]bool{}
	for _, conversation := range conversations {
		inCommunity := conversation.GetIsDefaultSubgroup() || conversation.GetParentGroupID() != ""
		for _, entry := range conversation.GetMessages() {
			m := entry.GetMessage()
			switch seal := sealedPart(m.GetMessage()); {
			case seal != nil:
				sealedTargets[seal.key.GetID()] = true
			case !inCommunity && isTextOrFile(m.GetMessage()) && time.Since(timeOf(entry)) > secretLife:
				unneeded[m.GetKey().GetID()] = true
			default:
				needed[m.GetKey().GetID()] = true // an ID may recur in another chat
			}
		}
	}
	maps.DeleteFunc(unneeded, func(id string, _ bool) bool { return needed[id] || sealedTargets[id] })
	return unneeded
}

func isTextOrFile(m *waE2E.Message) bool {
	return m.GetConversation() != "" || m.GetExtendedTextMessage() != nil || m.GetImageMessage() != nil || m.GetVideoMessage() != nil ||
		m.GetAudioMessage() != nil || m.GetDocumentMessage() != nil || m.GetStickerMessage() != nil
}
