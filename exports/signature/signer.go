// Package signature signs a PDF with the certificate in a .pfx file (PAdES), and checks the signatures that a PDF has.
// It uses no network, so it never learns whether a certificate was revoked.
package signature

import (
	"bytes"
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"os"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
)

// MaxFileBytes is the most that a .pfx may have. Real ones take under 20 kB.
const MaxFileBytes = 1 << 20

// Signer is a private key with its certificates. It exists only in memory, and does not keep the password.
type Signer struct {
	key crypto.Signer
	// chain starts with the key's certificate, and each is followed by its issuer's.
	chain []*x509.Certificate
}

// ReadFile returns a file for [Open]. It refuses one that is no .pfx, so that nobody is asked for a password in vain.
func ReadFile(path string) ([]byte, error) {
	var pfx []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		pfx, err = io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	}
	if err != nil {
		return nil, domain.Errorf(domain.InvalidRequest, "the certificate's file cannot be read: %v", err).
			WithHint("Check its path, and that its disk is plugged in.")
	}
	if _, err := parsePFX(pfx); err != nil {
		return nil, err
	}
	return pfx, nil
}

// Open reads a .pfx whose certificate can sign at now. Its errors are for people, and one of them is [ErrPassword].
func Open(pfx []byte, password string, now time.Time) (*Signer, error) {
	file, err := parsePFX(pfx)
	if err != nil {
		return nil, err
	}
	ring, err := file.open(password)
	if err != nil {
		return nil, err
	}
	return ring.choose(now)
}

// Name returns whose certificate it is. That of an e-CPF is "NAME:CPF".
func (s *Signer) Name() string { return nameOf(s.chain[0].Subject) }

// nameOf returns a name from a certificate, which anybody may have made, as one line.
func nameOf(name pkix.Name) string {
	const longest = 200
	return text.Excerpt(text.OneLine(cmp.Or(name.CommonName, name.String())), longest)
}

// choose finds the certificate that signs. A file may also have expired ones, or one for encryption only.
func (r keyring) choose(now time.Time) (*Signer, error) {
	var chosen *Signer
	var refusal error
	latestFirst := func(a, b *x509.Certificate) int { return b.NotAfter.Compare(a.NotAfter) }
	for _, certificate := range slices.SortedStableFunc(slices.Values(r.certificates), latestFirst) {
		key := r.keyOf(certificate)
		if key == nil {
			continue
		}
		candidate := &Signer{key: key, chain: chainOf(certificate, r.certificates)}
		switch err := candidate.canSign(now); {
		case err != nil:
			refusal = cmp.Or(refusal, err)
		case chosen == nil:
			chosen = candidate
		case chosen.Name() != candidate.Name():
			return nil, errSeveral()
		}
	}
	switch {
	case chosen != nil:
		return chosen, nil
	case refusal != nil:
		return nil, refusal
	case len(r.keys) == 0:
		return nil, errNoKey()
	case r.unreadable > 0:
		return nil, withOwnSigner(domain.Errorf(domain.InvalidRequest, "the certificate is written in a way that wamcp does not read"))
	}
	return nil, withExportAgain(domain.Errorf(domain.InvalidRequest, "the file has a private key without its certificate"))
}

func (r keyring) keyOf(certificate *x509.Certificate) crypto.Signer {
	for _, key := range r.keys {
		if public, ok := key.Public().(interface{ Equal(crypto.PublicKey) bool }); ok && public.Equal(certificate.PublicKey) {
			return key
		}
	}
	return nil
}

// chainOf returns leaf and its issuers, as far as they are among the others.
func chainOf(leaf *x509.Certificate, others []*x509.Certificate) []*x509.Certificate {
	chain := []*x509.Certificate{leaf}
	for {
		last := chain[len(chain)-1]
		next := slices.IndexFunc(others, func(c *x509.Certificate) bool {
			sameKey := last.AuthorityKeyId == nil || c.SubjectKeyId == nil || bytes.Equal(last.AuthorityKeyId, c.SubjectKeyId)
			return sameKey && bytes.Equal(last.RawIssuer, c.RawSubject) && !slices.ContainsFunc(chain, c.Equal)
		})
		if next < 0 {
			return chain
		}
		chain = append(chain, others[next])
	}
}

// canSign says why the certificate cannot sign at a moment, if it cannot.
func (s *Signer) canSign(at time.Time) error {
	const minute = "2006-01-02 15:04"
	leaf := s.chain[0]
	rsaKey, isRSA := leaf.PublicKey.(*rsa.PublicKey)
	_, isECDSA := leaf.PublicKey.(*ecdsa.PublicKey)
	switch {
	case at.After(leaf.NotAfter):
		return domain.Errorf(domain.InvalidRequest, "the certificate expired on %s", leaf.NotAfter.In(at.Location()).Format(minute)).
			WithHint("Renew it with its issuer, and use the new file.")
	case at.Before(leaf.NotBefore):
		return domain.Errorf(domain.InvalidRequest, "the certificate is not valid until %s", leaf.NotBefore.In(at.Location()).Format(minute)).
			WithHint("Check this computer's date and time.")
	case !allowsSigning(leaf):
		return domain.Errorf(domain.InvalidRequest, "the certificate's issuer does not allow it to sign documents").
			WithHint("Use a certificate for signing, such as an e-CPF or e-CNPJ of type A1.")
	case !isECDSA && (!isRSA || rsaKey.N.BitLen() < 2048):
		return errKeyKind()
	case s.reserved(true) > maxString:
		return withOwnSigner(domain.Errorf(domain.TooLarge, "the certificate and its issuers are too large for a PDF/A"))
	}
	return nil
}

// allowsSigning reads the key usage. A certificate with none allows everything.
func allowsSigning(c *x509.Certificate) bool {
	return c.KeyUsage == 0 || c.KeyUsage&(x509.KeyUsageDigitalSignature|x509.KeyUsageContentCommitment) != 0
}
