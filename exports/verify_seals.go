package exports

import (
	"bytes"
	"context"
	"crypto/x509"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/exports/signature"
	"wamcp/exports/timestamp"
	"wamcp/exports/wording"
)

// checkTimestamp checks the manifest's timestamp, if one lies beside it.
func (v *Verification) checkTimestamp(ctx context.Context, m foundManifest, digest []byte, roots *x509.CertPool) error {
	name := m.name + timestampExtension
	if !m.in.hasFile(name) {
		return nil
	}
	reply, err := m.in.read(ctx, name, timestamp.MaxReplySize)
	if err != nil {
		return err
	}
	v.Timestamp = new(timestamp.CheckReply(reply, digest, roots))
	if !v.Timestamp.Valid {
		v.Invalid = append(v.Invalid, name)
	}
	return nil
}

// Signature is one signature of one of an export's PDFs.
type Signature struct {
	File string `json:"file"`
	signature.Check
}

// maxSignedPDF bounds a PDF whose signatures are checked, which is done in memory.
const maxSignedPDF = 512 << 20

// checkSignatures checks those of the export's own PDFs.
func (v *Verification) checkSignatures(ctx context.Context, m foundManifest, listed []File, roots *x509.CertPool) error {
	for _, file := range listed {
		if !isOwnPDF(m.name, file.Path) || !m.in.hasFile(file.Path) {
			continue
		}
		pdf, err := m.in.read(ctx, file.Path, maxSignedPDF)
		if err != nil {
			return err
		}
		checks, err := signaturesOf(pdf, roots)
		if err != nil {
			checks = []signature.Check{{Problem: err.Error()}}
		}
		v.addSignatures(file.Path, checks)
	}
	return nil
}

// isOwnPDF reports whether a listed file is a PDF that wamcp wrote. The signature of one that somebody sent says nothing of the export.
func isOwnPDF(manifest, name string) bool {
	dir := path.Dir(name)
	isInChatFolder := !strings.Contains(dir, "/") && strings.HasPrefix(path.Base(name), slug(dir)+"_") && isIndexOfChats(manifest)
	return isPDF(name) && (dir == "." || isInChatFolder)
}

// isIndexOfChats reports whether a manifest is that of all chats, whose folders hold documents, and not the senders' files.
func isIndexOfChats(manifest string) bool {
	return slices.ContainsFunc([]domain.Language{domain.Portuguese, domain.English}, func(lang domain.Language) bool {
		return strings.HasPrefix(manifest, wording.In(lang).IndexName(false)+"_")
	})
}

func isPDF(name string) bool { return strings.EqualFold(path.Ext(name), ".pdf") }

func signaturesOf(pdf []byte, roots *x509.CertPool) ([]signature.Check, error) {
	if len(pdf) > maxSignedPDF {
		return nil, domain.Errorf(domain.TooLarge, "the PDF is too large for its signatures to be checked").WithHint("Check it in a PDF reader.")
	}
	return signature.Verify(pdf, roots)
}

func (v *Verification) addSignatures(name string, checks []signature.Check) {
	for _, check := range checks {
		v.Signatures = append(v.Signatures, Signature{name, check})
	}
	switch {
	case len(checks) == 0:
		v.Unsigned = append(v.Unsigned, name)
	case !signature.Intact(checks):
		v.Invalid = append(v.Invalid, name)
	}
}

// checkAlone checks a file that no manifest lists. It finds nothing unless that is a signed PDF.
func checkAlone(ctx context.Context, path string, roots *x509.CertPool) ([]Verification, error) {
	in, name := treeAt(filepath.Dir(path)), filepath.Base(path)
	if !isPDF(name) || !in.hasFile(name) {
		return nil, nil
	}
	pdf, err := in.read(ctx, name, maxSignedPDF)
	if err != nil || !bytes.HasPrefix(pdf, []byte("%PDF-")) {
		return nil, err
	}
	checks, err := signaturesOf(pdf, roots)
	if err != nil || len(checks) == 0 {
		return nil, err
	}
	v := newVerification("", roots)
	v.addSignatures(name, checks)
	return []Verification{v}, nil
}
