package exports

import (
	"context"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"wamcp/domain"
	"wamcp/exports/timestamp"
)

// Verification is what was found of an export: how its files compare with its manifest, and what its timestamp and signatures are worth.
type Verification struct {
	// Manifest is empty for a signed PDF that came alone.
	Manifest string `json:"manifest"`
	// SHA256 is the manifest's own, to be compared with the one noted when the export was made.
	SHA256  string   `json:"sha256"`
	Files   int      `json:"files"`
	Changed []string `json:"changed"`
	Missing []string `json:"missing"`
	// Added are files among the export's that no manifest lists.
	Added []string `json:"added"`
	// Invalid are the files whose timestamp or signature is not valid, or does not cover the whole file. One that is valid but not trusted is not among them.
	Invalid []string `json:"invalid"`
	// Timestamp is that of the manifest, if it has one.
	Timestamp *timestamp.Check `json:"timestamp,omitempty"`
	// Signatures are those of the export's own PDFs, oldest first in each, and Unsigned are its PDFs that have none.
	Signatures []Signature `json:"signatures,omitempty"`
	Unsigned   []string    `json:"unsigned,omitempty"`
	// ExtraRoots is set if the caller's roots were trusted besides the computer's.
	ExtraRoots bool `json:"extra_roots,omitempty"`
}

func newVerification(manifest string, roots *x509.CertPool) Verification {
	return Verification{Manifest: manifest, Changed: []string{}, Missing: []string{}, Added: []string{}, Invalid: []string{}, ExtraRoots: roots != nil}
}

// Intact reports whether every file is as it was written, none has been added, and no timestamp or signature is invalid.
func (v Verification) Intact() bool {
	return len(v.Changed)+len(v.Missing)+len(v.Added)+len(v.Invalid) == 0
}

// Verify checks the whole of each export that path belongs to: path is a manifest, a file that one lists, a folder or a zip
// that holds some, or a signed PDF alone. Nil roots are those that this computer trusts. It needs no profile.
func Verify(ctx context.Context, path string, roots *x509.CertPool) ([]Verification, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	var results []Verification
	switch manifests, findErr := manifestsOf(path); {
	case len(manifests) > 0 || findErr != nil:
		results, err = checkAll(ctx, manifests, roots)
		err = errors.Join(findErr, err)
	case isZip(path):
		results, err = checkZip(ctx, path, roots)
	default:
		results, err = checkAlone(ctx, path, roots)
	}
	if len(results) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return results, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, domain.Errorf(domain.NotFound, "there is no file or folder at %s", path).WithHint("Check its path, and that its disk is plugged in.")
	}
	return nil, withKeptNames(domain.Errorf(domain.NotFound, "no manifest was found for %s", path))
}

func withKeptNames(refusal *domain.Error) error {
	return refusal.WithHint("An export's files must keep their names, and stay beside its %s file.", manifestExtension)
}

// Verify checks the export's folder as [Verify] does, and then against the job's record, which whoever changes the files cannot renew.
func (r Result) Verify(ctx context.Context) (Verification, error) {
	manifest := r.Manifest()
	files := treeAt(string(r.folder()))
	name := filepath.Base(manifest.Path)
	v := newVerification(manifest.Path, nil)
	if err := v.compare(ctx, files, File{Path: name, SHA256: manifest.SHA256}); err != nil || !v.Intact() {
		return v, err
	}
	v, err := check(ctx, foundManifest{files, name, true}, nil)
	if err != nil {
		return v, err
	}
	// No manifest lists the zip or the timestamp. A signature needs no such look: it is in a listed file.
	for i, file := range r.Files {
		if file = r.relative(file); file.Path == name+timestampExtension || r.IsZipped() && i == 0 {
			v.Added = slices.DeleteFunc(v.Added, func(added string) bool { return added == file.Path })
			if err := v.compare(ctx, files, file); err != nil {
				return v, err
			}
		}
	}
	return v, nil
}

func checkAll(ctx context.Context, manifests []foundManifest, roots *x509.CertPool) (results []Verification, err error) {
	for _, manifest := range manifests {
		result, err := check(ctx, manifest, roots)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func check(ctx context.Context, m foundManifest, roots *x509.CertPool) (Verification, error) {
	listed, digest, err := m.in.readManifest(m.name)
	if err != nil {
		return Verification{}, err
	}
	v := newVerification(m.in.path(m.name), roots)
	v.SHA256 = hex.EncodeToString(digest)
	v.Files = len(listed)
	for _, file := range listed {
		if err := v.compare(ctx, m.in, file); err != nil {
			return v, err
		}
	}
	added, err := m.in.addedFiles(listed, m.wholeFolder)
	if err != nil {
		return v, err
	}
	v.Added = append(v.Added, m.in.withoutOwnZips(ctx, added)...)
	if err := v.checkTimestamp(ctx, m, digest, roots); err != nil {
		return v, err
	}
	err = v.checkSignatures(ctx, m, listed, roots)
	return v, err
}

// compare notes a file that is missing or has changed.
func (v *Verification) compare(ctx context.Context, in *tree, file File) error {
	switch same, err := in.compare(ctx, file); {
	case errors.Is(err, fs.ErrNotExist):
		v.Missing = append(v.Missing, file.Path)
	case err != nil:
		return err
	case !same:
		v.Changed = append(v.Changed, file.Path)
	}
	return ctx.Err()
}
