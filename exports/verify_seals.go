package exports

import (
	"context"
	"crypto/x509"
	"io"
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
		if !isDocument(listed[0].Path, file.Path) || !m.in.hasPDF(file.Path) {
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

// isDocument reports whether wamcp wrote a file of the manifest that lists another first.
// The signature of a file that somebody sent says nothing of the export.
func isDocument(first, name string) bool {
	dir := path.Dir(name)
	isInChatFolder := !strings.Contains(dir, "/") && strings.HasPrefix(path.Base(name), slug(dir)+"_") && isIndexOfChats(first)
	return dir == "." || isInChatFolder
}

// isIndexOfChats reports whether a file is the index of all chats, whose folders hold documents, and not the senders' files.
func isIndexOfChats(name string) bool {
	return slices.ContainsFunc([]domain.Language{domain.Portuguese, domain.English}, func(lang domain.Language) bool {
		return strings.HasPrefix(name, wording.In(lang).IndexName(false)+"_")
	})
}

// hasPDF reports whether a file is there, and is named or starts as a PDF. An output's name or a download's may have no extension.
func (t *tree) hasPDF(name string) bool {
	const mark = "%PDF-"
	file, err := t.open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(mark)))) // what cannot be read does not start so
	return string(start) == mark || strings.EqualFold(path.Ext(name), ".pdf")
}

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

// checkAlone checks a file that no manifest lists. It finds nothing unless that is a PDF.
func checkAlone(ctx context.Context, path string, roots *x509.CertPool) ([]Verification, error) {
	in, name := treeAt(filepath.Dir(path)), filepath.Base(path)
	if !in.hasPDF(name) {
		return nil, nil
	}
	pdf, err := in.read(ctx, name, maxSignedPDF)
	if err != nil {
		return nil, err
	}
	checks, err := signaturesOf(pdf, roots)
	if err != nil {
		return nil, err
	}
	if len(checks) == 0 {
		return nil, withKeptNames(domain.Errorf(domain.NotFound, "%s has no digital signature, and no manifest lists it", path))
	}
	v := newVerification("", roots)
	v.addSignatures(name, checks)
	return []Verification{v}, nil
}
