package sandbox

import (
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"io"
	"sync"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waCert"
	"go.mau.fi/whatsmeow/proto/waWa6"
	"go.mau.fi/whatsmeow/util/keys"
	"google.golang.org/protobuf/proto"
)

// stream is one direction of AES-GCM with a counter nonce.
type stream struct {
	aead cipher.AEAD
	n    uint64
}

func (s *stream) nonce() []byte {
	s.n++
	return binary.BigEndian.AppendUint64(make([]byte, 4), s.n-1)
}

func (s *stream) seal(plain, ad []byte) []byte         { return s.aead.Seal(nil, s.nonce(), plain, ad) }
func (s *stream) open(data, ad []byte) ([]byte, error) { return s.aead.Open(nil, s.nonce(), data, ad) }

// transcript is Noise's symmetric state. The first failure sticks in err.
type transcript struct {
	hash, chain []byte
	key         stream
	err         error
}

func (t *transcript) absorb(data []byte) { t.hash = digest(t.hash, data) }

func (t *transcript) mix(own *keys.KeyPair, other []byte) {
	secret, err := agree(own, other)
	t.err = errors.Join(t.err, err)
	out := derive(secret, t.chain, "", 64)
	t.chain, t.key = out[:32], stream{aead: gcm(out[32:])}
}

func (t *transcript) seal(plain []byte) []byte {
	data := t.key.seal(plain, t.hash)
	t.absorb(data)
	return data
}

func (t *transcript) open(data []byte) []byte {
	plain, err := t.key.open(data, t.hash)
	t.err = errors.Join(t.err, err)
	t.absorb(data)
	return plain
}

func certChain(static *keys.KeyPair) []byte {
	issue := func(issuer, subject *keys.KeyPair, issuerSerial uint32) *waCert.CertChain_NoiseCertificate {
		details := encode(&waCert.CertChain_NoiseCertificate_Details{
			Serial: new(issuerSerial + 1), IssuerSerial: &issuerSerial, Key: subject.Pub[:],
			NotBefore: new(uint64(0)), NotAfter: new(uint64(time.Now().AddDate(10, 0, 0).Unix())),
		})
		return &waCert.CertChain_NoiseCertificate{Details: details, Signature: sign(issuer, details)}
	}
	middle := keys.NewKeyPair()
	return encode(&waCert.CertChain{Intermediate: issue(root(), middle, 0), Leaf: issue(middle, static, 1)})
}

// handshake runs the responder's half of Noise XX.
func (c *conn) handshake() error {
	prologue := make([]byte, 4)
	if _, err := io.ReadFull(c.pipe, prologue); err != nil {
		return err
	}
	name := make([]byte, 32)
	copy(name, "Noise_XX_25519_AESGCM_SHA256")
	t := transcript{hash: name, chain: name}
	t.absorb(prologue)

	hello, err := c.readHandshake()
	if err != nil {
		return err
	}
	theirs := hello.GetClientHello().GetEphemeral()
	ephemeral, static := keys.NewKeyPair(), keys.NewKeyPair()
	reply := &waWa6.HandshakeMessage_ServerHello{Ephemeral: ephemeral.Pub[:]}
	t.absorb(theirs)
	t.absorb(reply.Ephemeral)
	t.mix(ephemeral, theirs)
	reply.Static = t.seal(static.Pub[:])
	t.mix(static, theirs)
	reply.Payload = t.seal(certChain(static))
	if err := c.writeFrame(encode(&waWa6.HandshakeMessage{ServerHello: reply})); err != nil {
		return err
	}

	finish, err := c.readHandshake()
	if err != nil {
		return err
	}
	c.noiseKey = t.open(finish.GetClientFinish().GetStatic())
	t.mix(ephemeral, c.noiseKey)
	payload := t.open(finish.GetClientFinish().GetPayload())
	split := derive(nil, t.chain, "", 64)
	c.in, c.out = stream{aead: gcm(split[:32])}, stream{aead: gcm(split[32:])}
	return errors.Join(t.err, proto.Unmarshal(payload, &c.hello))
}

func (c *conn) readHandshake() (*waWa6.HandshakeMessage, error) {
	frame, err := c.readFrame()
	if err != nil {
		return nil, err
	}
	var m waWa6.HandshakeMessage
	return &m, proto.Unmarshal(frame, &m)
}

// root signs the Noise certificates of every Server. It never leaves this process.
var root = sync.OnceValue(keys.NewKeyPair)

var trustRoot sync.Once

// RootKey is the public key that a client must trust to talk to a Server. Each process has its own.
func RootKey() [32]byte { return *root().Pub }

// Trust makes whatsmeow trust RootKey in place of WhatsApp's key, for the rest of the process,
// which can then no longer talk to the real service. Call it before any client connects.
func Trust() { trustRoot.Do(func() { whatsmeow.WACertPubKey = RootKey() }) }
