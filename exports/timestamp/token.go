package timestamp

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"fmt"
	"strings"

	"github.com/digitorus/pkcs7"
	rfc3161 "github.com/digitorus/timestamp"

	"wamcp/domain/text"
)

var (
	oidTimestampInfo        = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 1, 4}
	oidSigningCertificate   = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 2, 12}
	oidSigningCertificateV2 = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 2, 47}
)

// token is a timestamp whose signature matches the certificate that it carries.
type token struct {
	info   *rfc3161.Timestamp
	signer *x509.Certificate
}

// tokenIn returns the token of a reply that grants one. The library's reader would refuse one "granted with modifications".
func tokenIn(der []byte) ([]byte, error) {
	var reply struct {
		Status struct {
			Code    rfc3161.Status
			Reasons []string       `asn1:"optional"`
			Failure asn1.BitString `asn1:"optional"`
		}
		Token asn1.RawValue `asn1:"optional"`
	}
	if rest, err := asn1.Unmarshal(der, &reply); err != nil || len(rest) > 0 || len(der) > MaxReplySize {
		return nil, errNotATimestamp
	}
	if status := reply.Status; status.Code != rfc3161.Granted && status.Code != rfc3161.GrantedWithMods {
		reason := text.Excerpt(text.OneLine(strings.Join(status.Reasons, " ")), longestName)
		if reason == "" {
			return nil, fmt.Errorf("the authority refused to stamp, with status %d", status.Code)
		}
		return nil, fmt.Errorf("the authority refused to stamp, saying %q", reason)
	}
	return reply.Token.FullBytes, nil
}

// parseToken reads a token and checks its signature. The library alone takes one with no certificate unchecked,
// and asks neither what kind of content was signed nor which certificate the signature names.
func parseToken(der []byte) (t token, err error) {
	defer func() {
		if recover() != nil { // pkcs7 reads past the end of some truncated input
			t, err = token{}, errNotATimestamp
		}
	}()
	if len(der) > MaxReplySize {
		return t, errNotATimestamp
	}
	der = withPlainCertificates(der)
	signed, err := pkcs7.Parse(der)
	if err != nil {
		return t, errNotATimestamp
	}
	var kind asn1.ObjectIdentifier
	if signed.UnmarshalSignedAttribute(pkcs7.OIDAttributeContentType, &kind) != nil || !kind.Equal(oidTimestampInfo) {
		return t, errNotATimestamp
	}
	if t.signer = signed.GetOnlySigner(); t.signer == nil {
		return t, errNoCertificate
	}
	if err := signed.Verify(); err != nil {
		return t, signatureProblem(err)
	}
	if !namesCertificate(signed, t.signer) {
		return t, errBadSignature
	}
	if t.info, err = rfc3161.Parse(der); err != nil {
		return t, errNotATimestamp
	}
	return t, nil
}

// signatureProblem words an error of pkcs7, which tells these cases apart only in its text.
func signatureProblem(err error) error {
	switch {
	case strings.Contains(err.Error(), "outside of certificate validity"):
		return errOutsideValidity
	case errors.Is(err, pkcs7.ErrUnsupportedAlgorithm) || strings.Contains(err.Error(), "unsupported"):
		return errUnknownSignature
	}
	return errBadSignature
}

// namesCertificate reports whether the signed attributes hold the hash of this certificate. Nothing else signs the one in a token.
func namesCertificate(signed *pkcs7.PKCS7, certificate *x509.Certificate) bool {
	var attribute struct {
		Certificates []struct {
			Algorithm pkix.AlgorithmIdentifier `asn1:"optional"`
			Hash      []byte
		}
	}
	if signed.UnmarshalSignedAttribute(oidSigningCertificateV2, &attribute) != nil &&
		signed.UnmarshalSignedAttribute(oidSigningCertificate, &attribute) != nil || len(attribute.Certificates) == 0 {
		return false
	}
	for _, algorithm := range []crypto.Hash{crypto.SHA1, crypto.SHA256, crypto.SHA384, crypto.SHA512} {
		hash := algorithm.New()
		hash.Write(certificate.Raw)
		if bytes.Equal(hash.Sum(nil), attribute.Certificates[0].Hash) {
			return true
		}
	}
	return false
}

// withPlainCertificates returns a token without the attribute certificates that some authorities add to attest their clock,
// which pkcs7 cannot read. They lie outside what is signed. Any other token is returned as it is.
func withPlainCertificates(der []byte) []byte {
	var content struct {
		Type  asn1.ObjectIdentifier
		Parts []asn1.RawValue `asn1:"explicit,tag:0"`
	}
	if _, err := asn1.Unmarshal(der, &content); err != nil {
		return der
	}
	for i, part := range content.Parts {
		if part.Class != asn1.ClassContextSpecific || part.Tag != 0 {
			continue
		}
		var plain []byte
		for rest := part.Bytes; len(rest) > 0; {
			var certificate asn1.RawValue
			var err error
			if rest, err = asn1.Unmarshal(rest, &certificate); err != nil {
				return der
			}
			if certificate.Class == asn1.ClassUniversal {
				plain = append(plain, certificate.FullBytes...)
			}
		}
		content.Parts[i] = asn1.RawValue{Class: asn1.ClassContextSpecific, IsCompound: true, Bytes: plain}
	}
	if rewritten, err := asn1.Marshal(content); err == nil {
		return rewritten
	}
	return der
}
