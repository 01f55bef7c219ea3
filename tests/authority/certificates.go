// Package authority plays a certificate authority and a timestamp authority for tests.
// Every name, number and key in it is invented, and no computer trusts its root.
package authority

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"software.sslmate.com/src/go-pkcs12"
)

// The common names of the certificates. A signer's is "NAME:CPF", as in an e-CPF.
const (
	RootName         = "Autoridade Raiz Inventada"
	IntermediateName = "AC Inventada de Testes"
	SignerName       = "HELENA INVENTADA DA CONCEIÇÃO:12345678909"
	StamperName      = "Carimbo do Tempo Inventado"
)

// Identity is a certificate with its private key.
type Identity struct {
	Certificate *x509.Certificate
	Key         crypto.Signer
	// Issuers are the certificates above this one, the root last.
	Issuers []*x509.Certificate
}

// Root returns the root of every certificate in this package. It is the same throughout a process, as are the next three.
func Root() *Identity { return root() }

// Intermediate returns the authority that issues [Signer] and [Stamper].
func Intermediate() *Identity { return intermediate() }

// Signer returns a person's RSA certificate for signing, like an e-CPF A1.
func Signer() *Identity { return signer() }

// Stamper returns the RSA certificate of a timestamp authority.
func Stamper() *Identity { return stamper() }

var (
	// RSA keys take long to make, so all certificates that need one share two.
	issuerKey = sync.OnceValue(newRSAKey)
	leafKey   = sync.OnceValue(newRSAKey)

	root = sync.OnceValue(func() *Identity { return NewRoot(RootName) })

	intermediate = sync.OnceValue(func() *Identity { return Root().Issue(issuerTemplate(IntermediateName), issuerKey()) })
	signer       = sync.OnceValue(func() *Identity { return Intermediate().Issue(SignerTemplate(), leafKey()) })
	stamper      = sync.OnceValue(func() *Identity { return Intermediate().Issue(StamperTemplate(), leafKey()) })
)

// NewRoot makes a root that has nothing to do with [Root].
func NewRoot(name string) *Identity {
	self := &Identity{Certificate: issuerTemplate(name), Key: NewKey()}
	made := self.Issue(self.Certificate, self.Key)
	made.Issuers = nil
	return made
}

// NewKey makes an ECDSA key, which is quick.
func NewKey() crypto.Signer { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func newRSAKey() crypto.Signer { return must(rsa.GenerateKey(rand.Reader, 2048)) }

// SignerTemplate describes [Signer], for a test to change and pass to [Identity.Issue].
func SignerTemplate() *x509.Certificate {
	t := template(SignerName)
	t.KeyUsage = x509.KeyUsageDigitalSignature | x509.KeyUsageContentCommitment | x509.KeyUsageKeyEncipherment
	t.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageEmailProtection}
	return t
}

// StamperTemplate describes [Stamper]. RFC 3161 wants its one extended key usage critical, which ExtKeyUsage cannot say.
func StamperTemplate() *x509.Certificate {
	extendedKeyUsage := asn1.ObjectIdentifier{2, 5, 29, 37}
	timeStamping := asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 3, 8}
	t := template(StamperName)
	t.KeyUsage = x509.KeyUsageDigitalSignature
	t.ExtraExtensions = []pkix.Extension{{Id: extendedKeyUsage, Critical: true, Value: must(asn1.Marshal([]asn1.ObjectIdentifier{timeStamping}))}}
	return t
}

func issuerTemplate(name string) *x509.Certificate {
	t := template(name)
	t.IsCA = true
	t.KeyUsage = x509.KeyUsageCertSign | x509.KeyUsageCRLSign
	return t
}

// template is valid for ten years around now, so that tests with a clock of their own can use it too.
func template(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:               pkix.Name{Country: []string{"BR"}, Organization: []string{"Inventada para testes"}, CommonName: name},
		NotBefore:             time.Now().AddDate(-5, 0, 0),
		NotAfter:              time.Now().AddDate(5, 0, 0),
		BasicConstraintsValid: true,
	}
}

// Issue makes the certificate that template describes, for key.
func (i *Identity) Issue(template *x509.Certificate, key crypto.Signer) *Identity {
	der := must(x509.CreateCertificate(rand.Reader, template, i.Certificate, key.Public(), i.Key))
	return &Identity{
		Certificate: must(x509.ParseCertificate(der)),
		Key:         key,
		Issuers:     append([]*x509.Certificate{i.Certificate}, i.Issuers...),
	}
}

// Pool returns a pool that trusts only this certificate.
func (i *Identity) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(i.Certificate)
	return pool
}

// PFX returns the key, the certificate and its issuers as a .pfx.
func (i *Identity) PFX(password string) []byte {
	return must(pkcs12.Modern2023.Encode(i.Key, i.Certificate, i.Issuers, password))
}

// WritePFX saves [Identity.PFX] in a temporary folder, and returns its path. So do the next three, in PEM.
func (i *Identity) WritePFX(tb testing.TB, password string) string {
	tb.Helper()
	return write(tb, "certificado.pfx", i.PFX(password))
}

// WriteCertificate saves the certificate alone.
func (i *Identity) WriteCertificate(tb testing.TB) string {
	tb.Helper()
	return write(tb, "certificate.pem", PEM(i.Certificate))
}

// WriteIssuers saves the certificates above this one.
func (i *Identity) WriteIssuers(tb testing.TB) string {
	tb.Helper()
	return write(tb, "issuers.pem", PEM(i.Issuers...))
}

// WriteKey saves the private key, unencrypted.
func (i *Identity) WriteKey(tb testing.TB) string {
	tb.Helper()
	return write(tb, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(i.Key))}))
}

// PEM returns certificates as text.
func PEM(certificates ...*x509.Certificate) []byte {
	var text []byte
	for _, c := range certificates {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})...)
	}
	return text
}

func write(tb testing.TB, name string, content []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// must is for steps that fail only when a test describes an impossible certificate.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
