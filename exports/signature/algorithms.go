package signature

import (
	"crypto"
	_ "crypto/sha1" // these three make their crypto.Hash usable
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/asn1"
	"strconv"
	"strings"
)

// Object identifiers, as [asn1.ObjectIdentifier.String] writes them.
const (
	// Kinds of content, from RFC 5652.
	oidData          = "1.2.840.113549.1.7.1"
	oidSignedData    = "1.2.840.113549.1.7.2"
	oidEncryptedData = "1.2.840.113549.1.7.6"

	// Attributes of a signature.
	oidContentType          = "1.2.840.113549.1.9.3"
	oidMessageDigest        = "1.2.840.113549.1.9.4"
	oidSigningCertificate   = "1.2.840.113549.1.9.16.2.12"
	oidTimestampToken       = "1.2.840.113549.1.9.16.2.14"
	oidSigningCertificateV2 = "1.2.840.113549.1.9.16.2.47"

	// What a .pfx holds, from RFC 7292.
	oidKeyBag          = "1.2.840.113549.1.12.10.1.1"
	oidEncryptedKeyBag = "1.2.840.113549.1.12.10.1.2"
	oidCertificateBag  = "1.2.840.113549.1.12.10.1.3"

	// Ways to encrypt or check with a password, from RFC 7292 and RFC 8018.
	oidSHA1And3DES    = "1.2.840.113549.1.12.1.3"
	oidSHA1AndRC2Of16 = "1.2.840.113549.1.12.1.5"
	oidSHA1AndRC2Of5  = "1.2.840.113549.1.12.1.6"
	oidPBKDF2         = "1.2.840.113549.1.5.12"
	oidPBES2          = "1.2.840.113549.1.5.13"
	oidPBMAC1         = "1.2.840.113549.1.5.14"
	oid3DES           = "1.2.840.113549.3.7"
	oidAES128         = "2.16.840.1.101.3.4.1.2"
	oidAES192         = "2.16.840.1.101.3.4.1.22"
	oidAES256         = "2.16.840.1.101.3.4.1.42"

	oidSHA256          = "2.16.840.1.101.3.4.2.1"
	oidRSAPSS          = "1.2.840.113549.1.1.10"
	oidSHA256WithRSA   = "1.2.840.113549.1.1.11"
	oidSHA256WithECDSA = "1.2.840.10045.4.3.2"
)

// hashOf returns the hash that an identifier names, alone or as an HMAC, or else 0.
func hashOf(id asn1.ObjectIdentifier) crypto.Hash {
	switch id.String() {
	case "1.3.14.3.2.26", "1.2.840.113549.2.7":
		return crypto.SHA1
	case "2.16.840.1.101.3.4.2.4", "1.2.840.113549.2.8":
		return crypto.SHA224
	case oidSHA256, "1.2.840.113549.2.9":
		return crypto.SHA256
	case "2.16.840.1.101.3.4.2.2", "1.2.840.113549.2.10":
		return crypto.SHA384
	case "2.16.840.1.101.3.4.2.3", "1.2.840.113549.2.11":
		return crypto.SHA512
	}
	return 0
}

// oid reads one of the constants above.
func oid(dotted string) (id asn1.ObjectIdentifier) {
	for part := range strings.SplitSeq(dotted, ".") {
		n, _ := strconv.Atoi(part)
		id = append(id, n)
	}
	return id
}

// sum hashes parts as if they were one.
func sum(hash crypto.Hash, parts ...[]byte) []byte {
	h := hash.New()
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}
