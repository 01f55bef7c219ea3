package inbound_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/util/gcmutil"
	"go.mau.fi/whatsmeow/util/hkdfutil"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
)

var (
	secret = bytes.Repeat([]byte{7}, 32)
	iv     = make([]byte, 12)
	yes    = sha256.Sum256([]byte("Sim"))
)

// encrypt seals what Ana does to the message T, with hidden addresses in the key whatever the stanza uses.
func encrypt(t *testing.T, purpose, author string, plain proto.Message) []byte {
	t.Helper()
	data, err := proto.Marshal(plain)
	check(t, err)
	var associated []byte
	if purpose == "Poll Vote" {
		associated = []byte("T\x00" + anaLID)
	}
	payload, err := gcmutil.Encrypt(hkdfutil.SHA256(secret, nil, []byte("T"+author+anaLID+purpose), 32), iv, data, associated)
	check(t, err)
	return payload
}

func vote(payload, iv []byte) *waE2E.Message {
	return &waE2E.Message{PollUpdateMessage: &waE2E.PollUpdateMessage{
		PollCreationMessageKey: &waCommon.MessageKey{ID: new("T")}, Vote: &waE2E.PollEncValue{EncPayload: payload, EncIV: iv},
	}}
}

func secretEdit(payload, iv []byte) *waE2E.Message {
	return &waE2E.Message{SecretEncryptedMessage: &waE2E.SecretEncryptedMessage{
		TargetMessageKey: &waCommon.MessageKey{ID: new("T"), FromMe: new(true)}, EncPayload: payload, EncIV: iv,
		SecretEncType: waE2E.SecretEncryptedMessage_MESSAGE_EDIT.Enum(),
	}}
}

func TestSealedChangesOpenBeforeOrAfterTheirTarget(t *testing.T) {
	reaction := &waE2E.Message{EncReactionMessage: &waE2E.EncReactionMessage{
		TargetMessageKey: &waCommon.MessageKey{ID: new("T"), Participant: new(biaLID)},
		EncPayload:       encrypt(t, "Enc Reaction", biaLID, &waE2E.ReactionMessage{Text: new("👍")}), EncIV: iv,
	}}
	wrapped := encrypt(t, "Message Edit", anaLID, parse[waE2E.Message](edit(hello)))
	for _, c := range []struct {
		name, route, author string
		message             *waE2E.Message
		want                domain.Change
	}{
		{"vote", ana, owner, vote(encrypt(t, "Poll Vote", ownerLID, &waE2E.PollVoteMessage{SelectedOptions: [][]byte{yes[:], {1}}}), iv),
			domain.Change{Target: key(ana, owner, "T"), Kind: domain.ChangeVote, Value: hex.EncodeToString(yes[:])}},
		{"reaction", group, biaLID, reaction, domain.Change{Target: key(group, biaLID, "T"), Kind: domain.ChangeReaction, Value: "👍"}},
		{"edit", ana, ana, secretEdit(wrapped, iv), domain.Change{Target: key(ana, ana, "T"), Kind: domain.ChangeEdit, Value: "Oi"}},
		{"edit through a list", list, ana, secretEdit(wrapped, iv), domain.Change{Target: key(ana, ana, "T"), Kind: domain.ChangeEdit, Value: "Oi"}},
		{"bare edit", group, ana, secretEdit(encrypt(t, "Message Edit", anaLID, parse[waE2E.Message](hello)), iv),
			domain.Change{Target: key(group, ana, "T"), Kind: domain.ChangeEdit, Value: "Oi"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, e := newRig(t), liveProto(c.route, ana, c.message)
			c.want.Actor, c.want.At = ana, sent
			early := r.event(t, e)
			sealed := only(t, early.Sealed)
			same(t, sealed, domain.Sealed{ID: "M1", Target: c.want.Target, Envelope: sealed.Envelope})
			same(t, early.Messages, nil)
			switch c.want.Kind {
			case domain.ChangeVote:
				same(t, only(t, early.Changes).Value, domain.UnreadableVote)
			case domain.ChangeEdit:
				same(t, only(t, early.Changes).Kind, domain.ChangeSealedEdit)
			default:
				same(t, early.Changes, nil)
			}
			_, opened, err := r.Unseal(t.Context(), sealed)
			check(t, err)
			same(t, opened, false)

			check(t, r.client.Store.MsgSecrets.PutMessageSecret(t.Context(), jid(c.route), jid(c.author), "T", secret))
			batch, opened, err := r.Unseal(t.Context(), sealed)
			check(t, err)
			same(t, opened, true)
			same(t, only(t, batch.Changes), c.want)
			late := r.event(t, e)
			same(t, only(t, late.Changes), c.want)
			same(t, late.Sealed, nil)
		})
	}
}

func TestSealedCommentHoldsItsPlace(t *testing.T) {
	r := newRig(t)
	early := r.event(t, liveProto(group, anaLID, &waE2E.Message{EncCommentMessage: &waE2E.EncCommentMessage{
		TargetMessageKey: &waCommon.MessageKey{ID: new("T"), Participant: new(ownerLID)},
		EncPayload:       encrypt(t, "Enc Comment", ownerLID, parse[waE2E.Message](hello)), EncIV: iv,
	}}))
	same(t, only(t, early.Messages).Missing, true)
	check(t, r.client.Store.MsgSecrets.PutMessageSecret(t.Context(), jid(group), jid(ownerLID), "T", secret))
	batch, _, err := r.Unseal(t.Context(), only(t, early.Sealed))
	check(t, err)
	same(t, only(t, batch.Messages), domain.Incoming{
		Key: key(group, anaLID, "M1"), Time: sent, Type: domain.TextMessage, Text: "Oi", Reply: &domain.Reply{ID: "T", Sender: owner}, ToMe: true,
	})
}

func TestCiphertextThatNeverOpens(t *testing.T) {
	r := newRig(t)
	for _, author := range []string{owner, ana} {
		check(t, r.client.Store.MsgSecrets.PutMessageSecret(t.Context(), jid(ana), jid(author), "T", secret))
	}
	for _, iv := range [][]byte{iv, {1}, nil} {
		sealed := only(t, r.event(t, liveProto(ana, ana, vote(secret, iv))).Sealed)
		batch, opened, err := r.Unseal(t.Context(), sealed)
		check(t, err)
		same(t, opened, false)
		same(t, batch, domain.Batch{})

		same(t, only(t, r.event(t, liveProto(ana, ana, secretEdit(secret, iv))).Messages).Details.Unsupported, "secretEncryptedMessage")
	}
}
