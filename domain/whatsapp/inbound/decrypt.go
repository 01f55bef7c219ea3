package inbound

import (
	"cmp"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"
	"go.mau.fi/whatsmeow/util/gcmutil"
	"go.mau.fi/whatsmeow/util/hkdfutil"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
)

// ivLength is GCM's. whatsmeow panics on any other.
const ivLength = 12

// open converts a sealed message, and reports false if it has to stay sealed.
//
// The key is derived from the addresses of the actor and of the target's author, and nothing says
// whether the sender used their phone or their hidden ones, so each pair is tried.
func (b *builder) open(from origin, m unwrapped) bool {
	from.stored = false // a sealed entry is a change, even in history
	part := sealedPart(m.Message)
	authors := b.bothAddresses(b.target(from, part.key).Sender)
	secret := b.secretOf(from.Route, authors, part.key.GetID())
	if secret == nil {
		return false
	}
	if len(part.iv) == ivLength {
		for _, actor := range b.bothAddresses(from.Sender) {
			for _, author := range authors {
				if b.decryptOwn(from, m, secretKey{secret, part.key.GetID(), author, actor}) || b.decrypt(from, m, attempt(from, m, actor, author)) {
					return true
				}
			}
		}
	}
	b.err = cmp.Or(b.err, b.ctx.Err())
	// An edit that its secret does not open gets a row, since one made in time would otherwise go unseen.
	if change, counted := standIn(from, m.Message); counted && change.Kind != domain.ChangeSealedEdit {
		return false
	}
	b.add(from, malformed(m))
	return true
}

func (b *builder) bothAddresses(person domain.Address) (jids []types.JID) {
	for _, address := range []domain.Address{person, b.otherAddress(person)} {
		if address != "" {
			jids = append(jids, parseJID(address))
		}
	}
	return jids
}

// secretOf asks the key store itself, because whatsmeow's errors do not tell its failure from a bad ciphertext.
func (b *builder) secretOf(chat domain.Address, authors []types.JID, id string) []byte {
	for _, author := range authors {
		if b.err != nil {
			return nil
		}
		var secret []byte
		if secret, _, b.err = b.client.Store.MsgSecrets.GetMessageSecret(b.ctx, parseJID(chat), author, id); secret != nil {
			return secret
		}
	}
	return nil
}

// secretKey is all that goes into the key of a sealed change, besides its purpose.
type secretKey struct {
	secret        []byte
	target        string
	author, actor types.JID
}

// open decrypts payload into out, and reports whether it could.
func (k secretKey) open(purpose whatsmeow.MsgSecretType, payload, iv, associated []byte, out proto.Message) bool {
	info := k.target + k.author.String() + k.actor.String() + string(purpose)
	plain, err := gcmutil.Decrypt(hkdfutil.SHA256(k.secret, nil, []byte(info), 32), iv, payload, associated)
	return err == nil && proto.Unmarshal(plain, out) == nil
}

// decryptOwn converts the two kinds that whatsmeow cannot open: it has no call for an answer
// to an event, and derives the key of an added option as that of a poll's edit.
func (b *builder) decryptOwn(from origin, m unwrapped, k secretKey) bool {
	key := sealedPart(m.Message).key
	var answer waE2E.EventResponseMessage
	var body waE2E.Message
	response := m.EncEventResponseMessage
	option := m.SecretEncryptedMessage
	switch {
	case response != nil && k.open(whatsmeow.EncSecretEventResponse, response.EncPayload, response.EncIV, []byte(k.target+"\x00"+k.actor.String()), &answer):
		// It must not be dated before its [standIn].
		b.change(from, m, key, domain.ChangeEventAnswer, max(answer.GetTimestampMS(), from.Time.UnixMilli()), eventAnswer(&answer))
	case addsOption(m.Message) && k.open(whatsmeow.EncSecretPollAddOption, option.EncPayload, option.EncIV, nil, &body):
		b.addedOption(from, m, key, unwrap(&body).GetPollAddOptionMessage())
	default:
		return false
	}
	return true
}

// attempt rewrites m so that whatsmeow derives the key from these two addresses.
func attempt(from origin, m unwrapped, actor, author types.JID) *events.Message {
	e := &events.Message{Message: proto.CloneOf(m.Message)}
	e.Info.Chat = parseJID(from.Route)
	e.Info.Sender = actor
	e.Info.ID = from.ID
	key := sealedPart(e.Message).key
	*key = waCommon.MessageKey{ID: key.ID, RemoteJID: new(author.String()), Participant: new(author.String())}
	return e
}

// decrypt converts m, and reports true, if whatsmeow can decrypt e, an [attempt] at it.
func (b *builder) decrypt(from origin, m unwrapped, e *events.Message) bool {
	key := sealedPart(m.Message).key
	switch {
	case m.PollUpdateMessage != nil:
		vote, err := b.client.DecryptPollVote(b.ctx, e)
		if err == nil {
			b.change(from, m, key, domain.ChangeVote, m.PollUpdateMessage.GetSenderTimestampMS(), choices(vote))
		}
		return err == nil
	case m.EncReactionMessage != nil:
		reaction, err := b.client.DecryptReaction(b.ctx, e)
		if err == nil {
			b.change(from, m, key, domain.ChangeReaction, reaction.GetSenderTimestampMS(), domain.Plain(reaction.GetText()))
		}
		return err == nil
	case m.EncCommentMessage != nil:
		comment, err := b.client.DecryptComment(b.ctx, e)
		if err == nil {
			b.answer(from, key, unwrap(comment))
		}
		return err == nil
	}
	plain, err := b.client.DecryptSecretEncryptedMessage(b.ctx, e)
	if err != nil {
		return false
	}
	// The new body comes bare, or inside an ordinary edit, whose own key counts for nothing.
	body := unwrap(plain)
	if addsOption(m.Message) {
		b.addedOption(from, m, key, body.GetPollAddOptionMessage())
		return true
	}
	edit := body.GetProtocolMessage()
	if edit != nil {
		body = body.enclosed(edit.EditedMessage)
	}
	b.edit(from, m, key, body, edit.GetTimestampMS())
	return true
}
