package sandbox

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"

	"go.mau.fi/whatsmeow/util/keys"
)

// codePairing is linking by an eight-character code typed on the phone.
type codePairing struct {
	ref     []byte
	wrapped []byte // salt, IV and the client's ephemeral key under the code
	shared  []byte
}

// PairCode types code on the phone and waits for the client's signature.
func (s *Server) PairCode(code string) error {
	code = strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(code), "-", ""))
	return s.pairWith(func(c *conn) bool {
		p := c.pairing.code
		if p == nil {
			return false
		}
		own, header := keys.NewKeyPair(), random(48)
		p.shared, _ = agree(own, underCode(code, p.wrapped[:48], p.wrapped[48:])) // a wrong code fails in the next step
		c.send(notification("link_code_companion_reg", el("link_code_companion_reg", attrs{"stage": "primary_hello"},
			leaf("link_code_pairing_ref", p.ref),
			leaf("link_code_pairing_wrapped_primary_ephemeral_pub", slices.Concat(header, underCode(code, header, own.Pub[:]))),
			leaf("primary_identity_pub", s.self.device().IdentityKey.Pub[:]))))
		return true
	})
}

// underCode wraps or unwraps a key; header is 32 bytes of salt and 16 of IV.
func underCode(code string, header, data []byte) []byte {
	key := must(pbkdf2.Key(sha256.New, code, header[:32], 1<<17, 32))
	out := make([]byte, len(data))
	cipher.NewCTR(must(aes.NewCipher(key)), header[32:]).XORKeyStream(out, data)
	return out
}

func (s *Server) handleCodePairing(c *conn, iq node) {
	reg, p := child(iq, "link_code_companion_reg"), c.pairing
	wrapped := content(reg, "link_code_pairing_wrapped_companion_ephemeral_pub")
	bundle := content(reg, "link_code_pairing_wrapped_key_bundle")
	switch {
	case attr(reg, "jid") != s.self.pn().String():
		c.send(iqError(iq, 400))
	case len(wrapped) == 80:
		p.code = &codePairing{ref: []byte(randomID()), wrapped: wrapped}
		c.send(result(iq, el("link_code_companion_reg", nil, leaf("link_code_pairing_ref", p.code.ref))))
	case len(bundle) > 44 && p.code != nil:
		c.send(result(iq))
		key := derive(p.code.shared, bundle[:32], "link_code_pairing_key_bundle_encryption_key", 32)
		plain, err := gcm(key).Open(nil, bundle[32:44], bundle[44:], nil)
		if err != nil || len(plain) != 96 {
			p.finish(errors.New("wrong pairing code"))
			return
		}
		identities, _ := agree(s.self.device().IdentityKey, plain[:32]) // on failure the client rejects the HMAC
		s.refresh(c, RefreshInFlight)
		s.proposeLink(c, derive(slices.Concat(p.code.shared, identities, plain[64:]), nil, "adv_secret", 32))
	default:
		c.send(iqError(iq, 400))
	}
}
