package exports

import (
	"crypto/x509"
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wamcp/domain"
)

// maxRootsFile is far more than a system's whole bundle takes.
const maxRootsFile = 16 << 20

// TrustAlso returns this computer's roots and those in some files, each PEM or DER. With no file it returns nil, which means the former.
func TrustAlso(paths []string) (*x509.CertPool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := addRoots(roots, path); err != nil {
			return nil, err
		}
	}
	return roots, nil
}

func addRoots(roots *x509.CertPool, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return errNoRoots(path, err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxRootsFile))
	if err != nil {
		return errNoRoots(path, err)
	}
	if root, err := x509.ParseCertificate(content); err == nil {
		roots.AddCert(root)
		return nil
	}
	pem, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || !roots.AppendCertsFromPEM(pem) {
		return errNoRoots(path, errors.New("it holds no certificate"))
	}
	return nil
}

func errNoRoots(path string, cause error) error {
	return domain.Errorf(domain.InvalidRequest, "%s cannot be used as a root certificate: %v", path, cause).
		WithHint("Get the root's .crt, .cer or .pem file from the certificate authority's own site.")
}
