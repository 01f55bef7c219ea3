package sandbox

import (
	"bytes"
	"context"
	"errors"

	"go.mau.fi/libsignal/ecc"
	"go.mau.fi/libsignal/groups"
	"go.mau.fi/libsignal/keys/identity"
	"go.mau.fi/libsignal/keys/prekey"
	"go.mau.fi/libsignal/protocol"
	"go.mau.fi/libsignal/session"
	"go.mau.fi/libsignal/util/optional"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/util/keys"
	"google.golang.org/protobuf/proto"
)

var codec = store.SignalProtobufSerializer

// clientKeys is what the client published so that others can write to it.
type clientKeys struct {
	registration, identity []byte
	signed                 node
	oneTime                []node
}

func keyNode(tag string, id, public, signature []byte) node {
	parts := []node{leaf("id", id), leaf("value", public)}
	if signature != nil {
		parts = append(parts, leaf("signature", signature))
	}
	return el(tag, nil, parts...)
}

func number(bigEndian []byte) (n uint32) {
	for _, b := range bigEndian {
		n = n<<8 | uint32(b)
	}
	return n
}

func point(b []byte) ecc.ECPublicKeyable { return ecc.NewDjbECPublicKey([32]byte(b)) }

// publish returns a fresh prekey bundle of d, as the server hands it out.
func publish(d *store.Device) []node {
	m := d.PreKeys.(*memory)
	m.lastPreKey++
	id := m.lastPreKey
	m.preKeys[id] = keys.NewPreKey(id)
	return []node{
		leaf("registration", []byte{0, 0, 0, 1}), leaf("type", []byte{ecc.DjbType}), leaf("identity", d.IdentityKey.Pub[:]),
		keyNode("key", []byte{byte(id >> 16), byte(id >> 8), byte(id)}, m.preKeys[id].Pub[:], nil),
		keyNode("skey", []byte{0, 0, 1}, d.SignedPreKey.Pub[:], d.SignedPreKey.Signature[:]),
	}
}

// startSession spends one of the client's one-time prekeys, if any is left.
func (l *link) startSession(d *store.Device) error {
	k := &l.bundle
	id, key := optional.NewEmptyUint32(), ecc.ECPublicKeyable(nil)
	if len(k.oneTime) > 0 {
		id = optional.NewOptionalUint32(number(content(k.oneTime[0], "id")))
		key = point(content(k.oneTime[0], "value"))
		k.oneTime = k.oneTime[1:]
	}
	return session.NewBuilderFromSignal(d, l.lid.SignalAddress(), codec).ProcessBundle(context.Background(), prekey.NewBundle(
		number(k.registration), uint32(l.lid.Device), id, number(content(k.signed, "id")),
		key, point(content(k.signed, "value")), [64]byte(content(k.signed, "signature")), identity.NewKey(point(k.identity))))
}

func (l *link) cipher(d *store.Device) *session.Cipher {
	return session.NewCipher(session.NewBuilderFromSignal(d, l.lid.SignalAddress(), codec), l.lid.SignalAddress())
}

func groupCipher(d *store.Device, group, sender types.JID) *groups.GroupCipher {
	return groups.NewGroupCipher(groups.NewGroupSessionBuilder(d, codec), senderKey(group, sender), d)
}

func senderKey(group, sender types.JID) *protocol.SenderKeyName {
	return protocol.NewSenderKeyName(group.String(), sender.SignalAddress())
}

func padded(m *waE2E.Message) []byte {
	n := random(1)[0]%15 + 1
	return append(encode(m), bytes.Repeat([]byte{n}, int(n))...)
}

func encNode(kind string, data []byte) node {
	return node{Tag: "enc", Attrs: attrs{"v": "2", "type": kind}, Content: data}
}

// seal encrypts m from a participant's phone to the client.
func (l *link) seal(from *person, m *waE2E.Message) node {
	d := from.device()
	if !must(d.ContainsSession(context.Background(), l.lid.SignalAddress())) {
		check(l.startSession(d))
	}
	out := must(l.cipher(d).Encrypt(context.Background(), padded(m)))
	if out.Type() == protocol.PREKEY_TYPE {
		return encNode("pkmsg", out.Serialize())
	}
	return encNode("msg", out.Serialize())
}

func distribution(from *person, group types.JID) *waE2E.SenderKeyDistributionMessage {
	key := must(groups.NewGroupSessionBuilder(from.device(), codec).Create(context.Background(), senderKey(group, from.lid())))
	return &waE2E.SenderKeyDistributionMessage{GroupID: new(group.String()), AxolotlSenderKeyDistributionMessage: key.Serialize()}
}

// sealGroup prefixes the sender key the first time from writes in group.
func (l *link) sealGroup(from *person, group types.JID, m *waE2E.Message) (encs []node) {
	if pair := group.User + "/" + from.Phone; !l.hasKey[pair] {
		l.hasKey[pair] = true
		encs = append(encs, l.seal(from, &waE2E.Message{SenderKeyDistributionMessage: distribution(from, group)}))
	}
	out := must(groupCipher(from.device(), group, from.lid()).Encrypt(context.Background(), padded(m)))
	return append(encs, encNode("skmsg", out.SignedSerialize()))
}

// open decrypts one <enc> of the client's as the phone of to would.
func (l *link) open(to *person, chat types.JID, enc node) (*waE2E.Message, error) {
	d := to.device()
	plain, err := l.decrypt(d, chat, attr(enc, "type"), content(enc))
	if err != nil {
		return nil, err
	}
	if len(plain) == 0 || int(plain[len(plain)-1]) > len(plain) {
		return nil, errors.New("bad padding")
	}
	var m waE2E.Message
	if err := proto.Unmarshal(plain[:len(plain)-int(plain[len(plain)-1])], &m); err != nil {
		return nil, err
	}
	if raw := m.GetSenderKeyDistributionMessage().GetAxolotlSenderKeyDistributionMessage(); raw != nil {
		key, err := protocol.NewSenderKeyDistributionMessageFromBytes(raw, codec.SenderKeyDistributionMessage)
		if err != nil {
			return nil, err
		}
		m.SenderKeyDistributionMessage = nil
		return &m, groups.NewGroupSessionBuilder(d, codec).Process(context.Background(), senderKey(chat, l.lid), key)
	}
	return &m, nil
}

func (l *link) decrypt(d *store.Device, chat types.JID, kind string, data []byte) ([]byte, error) {
	switch kind {
	case "pkmsg":
		m, err := protocol.NewPreKeySignalMessageFromBytes(data, codec.PreKeySignalMessage, codec.SignalMessage)
		if err != nil {
			return nil, err
		}
		return l.cipher(d).DecryptMessage(context.Background(), m)
	case "msg":
		m, err := protocol.NewSignalMessageFromBytes(data, codec.SignalMessage)
		if err != nil {
			return nil, err
		}
		return l.cipher(d).Decrypt(context.Background(), m)
	case "skmsg":
		m, err := protocol.NewSenderKeyMessageFromBytes(data, codec.SenderKeyMessage)
		if err != nil {
			return nil, err
		}
		return groupCipher(d, chat, l.lid).Decrypt(context.Background(), m)
	}
	return nil, errors.New("unknown enc type " + kind)
}
