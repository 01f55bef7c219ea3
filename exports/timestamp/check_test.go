package timestamp

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/asn1"
	"slices"
	"testing"
	"time"

	rfc3161 "github.com/digitorus/timestamp"

	"wamcp/tests/authority"
)

// replyBy makes replies that OpenSSL would not: with any certificate, at any time.
func replyBy(signer *authority.Identity, at time.Time) []byte {
	stamp := rfc3161.Timestamp{
		HashAlgorithm: crypto.SHA256, HashedMessage: digestOf("x"), Time: at, Policy: []int{2, 999, 1},
		AddTSACertificate: true, Certificates: signer.Issuers[:1],
	}
	return must(stamp.CreateResponseWithOpts(signer.Certificate, signer.Key, crypto.SHA256))
}

func TestValidityAndTrustAreJudgedApart(t *testing.T) {
	now, ours := time.Now(), authority.Root().Pool()
	expired := authority.StamperTemplate()
	expired.NotAfter = now.AddDate(-1, 0, 0)
	right := replyBy(authority.Stamper(), now)
	withModifications := bytes.Replace(right, []byte{0x30, 3, 2, 1, 0}, []byte{0x30, 3, 2, 1, 1}, 1)
	for name, c := range map[string]struct {
		reply   []byte
		content string
		roots   *x509.CertPool
		trusted bool
		problem error
	}{
		"a trusted root":             {right, "x", ours, true, nil},
		"granted with modifications": {withModifications, "x", ours, true, nil},
		"an elliptic key":            {replyBy(authority.Intermediate().Issue(authority.StamperTemplate(), authority.NewKey()), now), "x", ours, true, nil},
		"the system's roots":         {right, "x", nil, false, nil},
		"a root of the same name":    {right, "x", authority.NewRoot(authority.RootName).Pool(), false, nil},
		"other content":              {right, "y", ours, false, errAnotherHash},
		"a person's certificate":     {replyBy(authority.Signer(), now), "x", ours, false, errNotForStamping},
		"before its certificate":     {replyBy(authority.Stamper(), now.AddDate(-6, 0, 0)), "x", ours, false, errOutsideValidity},
		"a certificate that expired": {replyBy(authority.Intermediate().Issue(expired, authority.NewKey()), now), "x", ours, false, errOutsideValidity},
		"something after it":         {append(slices.Clone(right), 0), "x", ours, false, errNotATimestamp},
		"an empty file":              {nil, "x", ours, false, errNotATimestamp},
		"granted, but with no token": {[]byte{0x30, 5, 0x30, 3, 2, 1, 0}, "x", ours, false, errNotATimestamp},
	} {
		got := CheckReply(c.reply, digestOf(c.content), c.roots)
		if got.Valid != (c.problem == nil) || got.Trusted != c.trusted || c.problem != nil && got.Problem != c.problem.Error() {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAnAttributeCertificateIsPassedOver(t *testing.T) {
	var content struct {
		Type  asn1.ObjectIdentifier
		Parts []asn1.RawValue `asn1:"explicit,tag:0"`
	}
	must(asn1.Unmarshal(must(tokenIn(replyBy(authority.Stamper(), time.Now()))), &content))
	certificates := &content.Parts[3]
	certificates.FullBytes = nil
	certificates.Bytes = slices.Concat(certificates.Bytes, []byte{0xa1, 3, 2, 1, 1})
	if got := CheckToken(must(asn1.Marshal(content)), digestOf("x"), authority.Root().Pool()); !got.Trusted {
		t.Errorf("got %+v", got)
	}
}

func TestNoChangedByteAltersWhatAValidStampSays(t *testing.T) {
	reply := must(Authority{URL: authority.NewTimestampServer(t).URL}.Stamp(t.Context(), digestOf("x")))
	roots := authority.Root().Pool()
	for i := range reply.Token {
		changed := slices.Clone(reply.Token)
		changed[i] ^= 1
		if got := CheckToken(changed, digestOf("x"), roots); got.Valid && (!got.Time.Equal(reply.Time) || got.Authority != reply.Authority) {
			t.Errorf("with byte %d changed: %+v", i, got)
		}
		if got := CheckToken(reply.Token[:i], digestOf("x"), roots); got.Valid {
			t.Errorf("cut at byte %d: %+v", i, got)
		}
	}
}

func FuzzCheckReply(f *testing.F) {
	f.Add(replyBy(authority.Stamper(), time.Now()))
	roots := authority.Root().Pool()
	f.Fuzz(func(t *testing.T, der []byte) {
		if got := CheckReply(der, digestOf("never stamped"), roots); got.Valid || got.Trusted || got.Problem == "" {
			t.Errorf("got %+v", got)
		}
	})
}
