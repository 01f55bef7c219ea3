package signature

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"math/big"

	"wamcp/domain"
)

// The types of CMS (RFC 5652). Go's libraries for it add a signingTime, which PAdES forbids.
type (
	signedData struct {
		Version      int
		Digests      []pkix.AlgorithmIdentifier `asn1:"set"`
		Content      contentInfo
		Certificates asn1.RawValue `asn1:"optional,tag:0"`
		Revocations  asn1.RawValue `asn1:"optional,tag:1"`
		Signers      []signerInfo  `asn1:"set"`
	}
	signerInfo struct {
		Version int
		// ID is an issuerAndSerial, or the identifier of a key.
		ID        asn1.RawValue
		Digest    pkix.AlgorithmIdentifier
		Signed    asn1.RawValue `asn1:"optional,tag:0"`
		Algorithm pkix.AlgorithmIdentifier
		Signature []byte
		Unsigned  asn1.RawValue `asn1:"optional,tag:1"`
	}
	issuerAndSerial struct {
		Issuer asn1.RawValue
		Serial *big.Int
	}
	attribute struct {
		Type   asn1.ObjectIdentifier
		Values []asn1.RawValue `asn1:"set"`
	}
	// signingCertificate binds a signature to one certificate of its key (RFC 5035).
	signingCertificate struct {
		Certificates []certificateID
	}
	certificateID struct {
		Algorithm pkix.AlgorithmIdentifier `asn1:"optional"`
		Digest    []byte
		Issued    issuerSerial `asn1:"optional"`
	}
	issuerSerial struct {
		Names  []asn1.RawValue
		Serial *big.Int
	}
)

// encoder writes DER, and keeps its first error.
type encoder struct{ err error }

func (e *encoder) encode(v any, params string) (raw asn1.RawValue) {
	var der []byte
	if e.err == nil {
		der, e.err = asn1.MarshalWithParams(v, params)
	}
	if e.err == nil {
		_, e.err = asn1.Unmarshal(der, &raw)
	}
	return raw
}

func (e *encoder) attribute(name string, v any) attribute {
	return attribute{Type: oid(name), Values: []asn1.RawValue{e.encode(v, "")}}
}

// tagged is a constructed value with a tag of its context.
func tagged(tag int, content []byte) asn1.RawValue {
	return asn1.RawValue{Class: asn1.ClassContextSpecific, Tag: tag, IsCompound: true, Bytes: content}
}

// signDigest returns the detached CAdES signature of a content with that SHA-256.
func (s *Signer) signDigest(ctx context.Context, digest []byte, stamp Stamp) ([]byte, error) {
	var e encoder
	leaf := s.chain[0]
	signed := e.encode([]attribute{
		e.attribute(oidContentType, oid(oidData)),
		e.attribute(oidMessageDigest, digest),
		e.attribute(oidSigningCertificateV2, signingCertificate{[]certificateID{identify(leaf)}}),
	}, "set")
	value, err := s.key.Sign(rand.Reader, sum(crypto.SHA256, signed.FullBytes), crypto.SHA256)
	if err != nil {
		return nil, err
	}
	info := signerInfo{
		Version:   1,
		ID:        e.encode(issuerAndSerial{asn1.RawValue{FullBytes: leaf.RawIssuer}, leaf.SerialNumber}, ""),
		Digest:    pkix.AlgorithmIdentifier{Algorithm: oid(oidSHA256)},
		Signed:    tagged(0, signed.Bytes),
		Algorithm: pkix.AlgorithmIdentifier{Algorithm: oid(oidSHA256WithECDSA)},
		Signature: value,
	}
	if _, isRSA := leaf.PublicKey.(*rsa.PublicKey); isRSA {
		info.Algorithm = pkix.AlgorithmIdentifier{Algorithm: oid(oidSHA256WithRSA), Parameters: asn1.NullRawValue}
	}
	if stamp != nil {
		token, err := stamp(ctx, sum(crypto.SHA256, value))
		if err != nil {
			return nil, err
		}
		if len(token) > maxToken {
			return nil, domain.Errorf(domain.TooLarge, "the timestamp takes %d bytes, and a signature has room for %d", len(token), maxToken).
				WithHint("Use another timestamp authority.")
		}
		info.Unsigned = tagged(1, e.encode(e.attribute(oidTimestampToken, asn1.RawValue{FullBytes: token}), "").FullBytes)
	}
	data := e.encode(signedData{
		Version:      1,
		Digests:      []pkix.AlgorithmIdentifier{info.Digest},
		Content:      contentInfo{Type: oid(oidData)},
		Certificates: tagged(0, s.certificates()),
		Signers:      []signerInfo{info},
	}, "")
	whole := e.encode(contentInfo{Type: oid(oidSignedData), Content: tagged(0, data.FullBytes)}, "")
	return whole.FullBytes, e.err
}

func identify(c *x509.Certificate) certificateID {
	const directoryName = 4
	return certificateID{
		Digest: sum(crypto.SHA256, c.Raw),
		Issued: issuerSerial{Names: []asn1.RawValue{tagged(directoryName, c.RawIssuer)}, Serial: c.SerialNumber},
	}
}

// certificates returns the chain, encoded.
func (s *Signer) certificates() (der []byte) {
	for _, c := range s.chain {
		der = append(der, c.Raw...)
	}
	return der
}

// reserved returns a size that [Signer.signDigest] stays within.
func (s *Signer) reserved(stamped bool) int {
	// The issuer's name is written twice. The value is no longer than the public key, but for a few bytes that framing covers.
	const framing = 512
	leaf := s.chain[0]
	size := len(s.certificates()) + 2*len(leaf.RawIssuer) + len(leaf.RawSubjectPublicKeyInfo) + framing
	if stamped {
		size += maxToken
	}
	return size
}
