package inbound

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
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
	}
	switch m.GetSecretEncryptedMessage().GetSecretEncType() {
	case waE2E.SecretEncryptedMessage_MESSAGE_EDIT, waE2E.SecretEncryptedMessage_EVENT_EDIT, waE2E.SecretEncryptedMessage_POLL_EDIT:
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
	if vote := m.PollUpdateMessage; vote != nil && from.Sender != "" {
		// Dated just before the vote, which takes its place once it is opened or comes with history.
		at := refine(from.Time, vote.GetSenderTimestampMS()).Add(-time.Millisecond)
		b.Changes = append(b.Changes, domain.Change{Target: target, Kind: domain.ChangeVote, Actor: from.Sender, At: at, Value: domain.UnreadableVote})
	}
	if m.EncCommentMessage != nil {
		b.add(from, placeholder())
	}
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
	from := origin{Key: domain.Key{Chat: e.Chat, Sender: e.Sender, ID: sealed.ID}, Route: e.Route, Time: or(fromSeconds(e.Seconds), undated)}
	b := r.begin(ctx)
	opened = sealedPart(&m) != nil && b.open(from, unwrapped{Message: &m})
	if batch, err = b.finish(); err != nil || !opened {
		return domain.Batch{}, false, err
	}
	return batch, true, nil
}
