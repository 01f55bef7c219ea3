package sandbox

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"regexp"
	"sync"

	"go.mau.fi/whatsmeow/types"
)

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
