package sandbox

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/subtle"
	"crypto/x509"
	"encoding/base32"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"go.mau.fi/whatsmeow/proto/waCompanionReg"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/util/keys"
	"google.golang.org/protobuf/proto"
)

// ErrPasskeyDemanded is what PairQR and PairCode return when DemandPasskey applies.
// The client links once it has presented [SignPasskey]'s answer.
var ErrPasskeyDemanded = errors.New("the service demanded a passkey")

// passkeyExchange is linking by passkey. The client presents a signed challenge and commits to a nonce.
// The phone answers with a key of its own, and under the key that they share the client sends a new secret.
type passkeyExchange struct {
	challenge []byte
	// handoff is the key by which the client proves that it showed the code that the phone used.
	handoff []byte
	ref     string

	prologue waCompanionReg.ProloguePayload
	client   waCompanionReg.CompanionEphemeralIdentity
	phone    *keys.KeyPair // nil until the passkey is accepted
	nonce    []byte        // the phone's
	key      []byte        // nil until the client has revealed its nonce
	code     string        // what the phone shows
}

var codeAlphabet = base32.NewEncoding("123456789ABCDEFGHJKLMNPQRSTVWXYZ")

func demandPasskey(c *conn, advSecret []byte) {
	x := &passkeyExchange{challenge: random(32), handoff: derive(advSecret, nil, "shortcake-passkey-handoff-v1", 32), ref: randomID()}
	c.pairing.passkey = x
	options := types.WebAuthnPublicKey{Challenge: x.challenge, Timeout: 600_000, RelyingPartID: PasskeySite, UserVerification: "required"}
	c.send(notification("passkey_prologue_request", leaf("passkey_request_options", must(json.Marshal(options)))))
	c.pairing.finish(ErrPasskeyDemanded)
}

// PasskeyCode is the code that the phone shows during a passkey exchange, or "".
func (s *Server) PasskeyCode() (code string) {
	s.locked(func() {
		for c := range s.conns {
			if !c.closed && c.pairing != nil && c.pairing.passkey != nil {
				code = c.pairing.passkey.code
			}
		}
	})
	return code
}

// handlePasskey answers the client's requests. With PhoneSilent, the phone ignores a passkey that was accepted.
func (s *Server) handlePasskey(c *conn, iq node) {
	x := c.pairing.passkey
	switch {
	case child(iq, "ref").Tag != "":
		c.send(result(iq, leaf("ref", []byte(x.ref))))
	case x.takePrologue(child(iq, "passkey_prologue")):
		c.send(result(iq))
		if s.takeFault(PhoneSilent) == nil {
			identity := encode(&waCompanionReg.PrimaryEphemeralIdentity{PublicKey: x.phone.Pub[:], Nonce: x.nonce})
			c.send(notification("crsc_continuation", leaf("primary_ephemeral_identity", identity)))
		}
	case x.takeNonce(content(iq, "companion_nonce")):
		c.send(result(iq))
	default:
		secret := x.openRequest(c, content(iq, "encrypted_pairing_request"))
		if secret == nil {
			c.send(iqError(iq, 403))
			return
		}
		c.send(result(iq))
		s.refresh(c, RefreshInFlight)
		s.proposeLink(c, secret)
	}
}

func (x *passkeyExchange) takePrologue(n node) bool {
	payload := content(n, "prologue_payload")
	proof := content(n, "pairing_handoff_proof")
	ok := signedByPasskey(content(n, "webauthn_assertion"), content(n, "credential_id"), x.challenge) &&
		(proof == nil || hmac.Equal(proof, mac(x.handoff, payload))) &&
		proto.Unmarshal(payload, &x.prologue) == nil &&
		proto.Unmarshal(x.prologue.GetCompanionEphemeralIdentity(), &x.client) == nil &&
		x.client.GetRef() == x.ref
	if ok {
		x.phone = keys.NewKeyPair()
		x.nonce = random(32)
	}
	return ok
}

func (x *passkeyExchange) takeNonce(nonce []byte) bool {
	if x.phone == nil || !bytes.Equal(digest(x.prologue.GetCompanionEphemeralIdentity(), nonce), x.prologue.GetCommitment().GetHash()) {
		return false
	}
	shared, err := agree(x.phone, x.client.GetPublicKey())
	if err != nil {
		return false
	}
	salt := fmt.Appendf(nil, "Companion Pairing %d with ref %s", x.client.GetDeviceType(), x.ref)
	x.key = derive(shared, salt, "Pairing Information Encryption Key", 32)
	mixed := digest(nonce, x.phone.Pub[:])[:5]
	subtle.XORBytes(mixed, mixed, x.nonce)
	code := codeAlphabet.EncodeToString(mixed)
	x.code = code[:4] + "-" + code[4:]
	return true
}

// openRequest returns the client's new secret, or nil if the request is not that client's.
func (x *passkeyExchange) openRequest(c *conn, data []byte) []byte {
	var sealed waCompanionReg.EncryptedPairingRequest
	if x.key == nil || proto.Unmarshal(data, &sealed) != nil || len(sealed.GetIV()) != 12 {
		return nil
	}
	plain, err := gcm(x.key).Open(nil, sealed.GetIV(), sealed.GetEncryptedPayload(), nil)
	var request waCompanionReg.PairingRequest
	if err != nil || proto.Unmarshal(plain, &request) != nil || !bytes.Equal(request.GetCompanionPublicKey(), c.noiseKey) ||
		!bytes.Equal(request.GetCompanionIdentityKey(), c.hello.GetDevicePairingData().GetEIdent()) {
		return nil
	}
	return request.GetAdvSecret()
}

// PasskeySite is the site to which the owner's passkey belongs. It cannot exist in DNS.
const PasskeySite = "sandbox.invalid"

var (
	passkeyID  = []byte("the owner's passkey")
	passkeyKey = sync.OnceValue(func() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) })
)

// userVerified are the flags of an authenticator whose user was present, and unlocked it.
const userVerified = 0b101

// clientData is what a browser has an authenticator sign.
type clientData struct {
	Type      string `json:"type"`
	Challenge string `json:"challenge"`
	Origin    string `json:"origin"`
}

// Passkey is the owner's passkey, with its key in PKCS #8, to be put into a real browser. Each process has its own.
func Passkey() (id, key []byte) {
	return passkeyID, must(x509.MarshalPKCS8PrivateKey(passkeyKey()))
}

var challengePattern = regexp.MustCompile(`"challenge":"([\w-]+)"`)

// SignPasskey plays a browser that has the owner's passkey. It signs the last challenge found in text,
// and returns the credential as JSON of several lines.
func SignPasskey(text string) (string, error) {
	all := challengePattern.FindAllStringSubmatch(text, -1)
	if all == nil {
		return "", errors.New("no challenge in the text")
	}
	client := must(json.Marshal(clientData{Type: "webauthn.get", Challenge: all[len(all)-1][1], Origin: "https://" + PasskeySite}))
	authenticator := append(digest([]byte(PasskeySite)), userVerified, 0, 0, 0, 1)
	signature := must(ecdsa.SignASN1(rand.Reader, passkeyKey(), digest(authenticator, digest(client))))
	answer, err := json.MarshalIndent(&types.WebAuthnResponse{
		ID: base64.RawURLEncoding.EncodeToString(passkeyID), RawID: passkeyID, Type: "public-key",
		Response: types.WebAuthnResponseData{ClientDataJSON: client, AuthenticatorData: authenticator, Signature: signature},
	}, "", " ")
	return string(answer), err
}

// signedByPasskey checks an assertion as WebAuthn has a site do.
func signedByPasskey(assertion, id, challenge []byte) bool {
	var answer types.WebAuthnResponse
	var client clientData
	if json.Unmarshal(assertion, &answer) != nil || json.Unmarshal(answer.Response.ClientDataJSON, &client) != nil {
		return false
	}
	wanted := clientData{Type: "webauthn.get", Challenge: base64.RawURLEncoding.EncodeToString(challenge), Origin: "https://" + PasskeySite}
	authenticator := answer.Response.AuthenticatorData
	return client == wanted && bytes.Equal(id, passkeyID) &&
		len(authenticator) > 32 && bytes.HasPrefix(authenticator, digest([]byte(PasskeySite))) && authenticator[32]&userVerified == userVerified &&
		ecdsa.VerifyASN1(&passkeyKey().PublicKey, digest(authenticator, digest(answer.Response.ClientDataJSON)), answer.Response.Signature)
}
