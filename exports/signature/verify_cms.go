package signature

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/x509"
	"encoding/asn1"
	"errors"
	"fmt"
	"slices"
	"time"

	"wamcp/exports/timestamp"
)

// maxKeyBits bounds the work that a stranger's RSA key may cause.
const maxKeyBits = 16384

var errUnknownRoot = errors.New("its certificate does not lead to a root that this computer trusts")

// detached is a CMS signature of content that is kept elsewhere.
type detached struct {
	signerInfo
	leaf         *x509.Certificate
	certificates []*x509.Certificate
}

// checkSignature returns why a CMS signature is not one of covered. If it is, it judges the timestamp and the certificate.
func (c *Check) checkSignature(der []byte, covered [][]byte, roots *x509.CertPool) error {
	d, err := parseDetached(der)
	if err != nil {
		return err
	}
	c.Signer, c.Issuer = nameOf(d.leaf.Subject), nameOf(d.leaf.Issuer)
	if err := d.signs(covered); err != nil {
		return err
	}
	// A certificate that has expired since is good only if a trusted authority saw the signature in time.
	at := time.Now()
	if token := attributeValue(d.Unsigned, oidTimestampToken); token != nil {
		c.Timestamp = new(timestamp.CheckToken(token, sum(crypto.SHA256, d.Signature), roots))
		if c.Timestamp.Trusted {
			at = c.Timestamp.Time
		}
	}
	if err := d.restsOn(roots, at); err != nil {
		c.TrustProblem = err.Error()
	}
	c.Trusted = c.TrustProblem == ""
	return nil
}

func parseDetached(der []byte) (d detached, err error) {
	var outer contentInfo
	var data signedData
	if unmarshal(der, &outer) != nil || outer.Type.String() != oidSignedData || unmarshal(outer.Content.Bytes, &data) != nil || len(data.Signers) != 1 {
		return d, errBroken
	}
	d.signerInfo = data.Signers[0]
	for rest := data.Certificates.Bytes; len(rest) > 0; {
		var one asn1.RawValue
		if rest, err = asn1.Unmarshal(rest, &one); err != nil {
			return d, errBroken
		}
		if certificate, err := x509.ParseCertificate(one.FullBytes); err == nil { // others, such as attribute certificates, are not needed
			d.certificates = append(d.certificates, certificate)
		}
	}
	own := slices.IndexFunc(d.certificates, d.names)
	if own < 0 {
		return d, errors.New("the signature lacks its signer's certificate")
	}
	d.leaf = d.certificates[own]
	return d, nil
}

// names reports whether a certificate is the signer's.
func (s signerInfo) names(c *x509.Certificate) bool {
	if s.ID.Class == asn1.ClassContextSpecific {
		return bytes.Equal(s.ID.Bytes, c.SubjectKeyId)
	}
	var id issuerAndSerial
	return unmarshal(s.ID.FullBytes, &id) == nil && bytes.Equal(id.Issuer.FullBytes, c.RawIssuer) && id.Serial.Cmp(c.SerialNumber) == 0
}

// attributeValue returns the first value of an attribute in a list of them, or nil.
func attributeValue(list asn1.RawValue, name string) []byte {
	for rest := list.Bytes; len(rest) > 0; {
		var a attribute
		var err error
		if rest, err = asn1.Unmarshal(rest, &a); err != nil {
			return nil
		}
		if a.Type.String() == name && len(a.Values) > 0 {
			return a.Values[0].FullBytes
		}
	}
	return nil
}

// signs says why the certificate's key did not sign content, if it did not.
func (d detached) signs(content [][]byte) error {
	hash := hashOf(d.Digest.Algorithm)
	if hash == 0 || hash == crypto.SHA1 { // two documents can be made to share a SHA-1
		return errUnsupported
	}
	digest := sum(hash, content...)
	if len(d.Signed.Bytes) == 0 {
		return d.verify(hash, digest, errChanged)
	}
	var stated []byte
	set, err := asn1.Marshal(asn1.RawValue{Tag: asn1.TagSet, IsCompound: true, Bytes: d.Signed.Bytes})
	switch {
	case err != nil || unmarshal(attributeValue(d.Signed, oidMessageDigest), &stated) != nil:
		return errBroken
	case !bytes.Equal(stated, digest):
		return errChanged
	case !d.isBound(oidSigningCertificateV2, crypto.SHA256) || !d.isBound(oidSigningCertificate, crypto.SHA1):
		return errMismatch
	}
	return d.verify(hash, sum(hash, set), errMismatch)
}

// isBound reports whether an attribute that names the signer's certificate is absent, or names the one at hand.
func (d detached) isBound(name string, hash crypto.Hash) bool {
	der := attributeValue(d.Signed, name)
	if der == nil {
		return true
	}
	var named signingCertificate
	if unmarshal(der, &named) != nil || len(named.Certificates) == 0 {
		return false
	}
	id := named.Certificates[0]
	if id.Algorithm.Algorithm != nil {
		hash = hashOf(id.Algorithm.Algorithm)
	}
	return hash != 0 && bytes.Equal(id.Digest, sum(hash, d.leaf.Raw))
}

// verify returns failure unless the signature's value is that of digest.
func (d detached) verify(hash crypto.Hash, digest []byte, failure error) error {
	var isRight bool
	switch key := d.leaf.PublicKey.(type) {
	case *ecdsa.PublicKey:
		isRight = ecdsa.VerifyASN1(key, digest, d.Signature)
	case *rsa.PublicKey:
		switch {
		case key.N.BitLen() > maxKeyBits:
			return errUnsupported
		case d.Algorithm.Algorithm.String() == oidRSAPSS:
			isRight = rsa.VerifyPSS(key, hash, digest, d.Signature, nil) == nil
		default:
			isRight = rsa.VerifyPKCS1v15(key, hash, digest, d.Signature) == nil
		}
	default:
		return errUnsupported
	}
	if !isRight {
		return failure
	}
	return nil
}

// restsOn says why the certificate was not a trusted one for signing at a moment, if it was not.
func (d detached) restsOn(roots *x509.CertPool, at time.Time) error {
	switch {
	case !allowsSigning(d.leaf):
		return errors.New("its certificate is not one for signing")
	case at.After(d.leaf.NotAfter):
		return fmt.Errorf("its certificate expired on %s, and no trusted timestamp shows that it signed before that", d.leaf.NotAfter.Format(time.DateOnly))
	case at.Before(d.leaf.NotBefore):
		return fmt.Errorf("its certificate is valid only from %s", d.leaf.NotBefore.Format(time.DateOnly))
	}
	intermediates := x509.NewCertPool()
	for _, certificate := range d.certificates {
		intermediates.AddCert(certificate)
	}
	// Issuers agree on no extended key usage for documents.
	options := x509.VerifyOptions{Roots: roots, Intermediates: intermediates, CurrentTime: at, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny}}
	if _, err := d.leaf.Verify(options); err != nil {
		return errUnknownRoot
	}
	return nil
}
