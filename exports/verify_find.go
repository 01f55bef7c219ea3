package exports

import (
	"context"
	"crypto/x509"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
	mediadocument "wamcp/media/document"
)

// deepestListed is how many folders may lie between a manifest and a file: a chat's, and that of its attachments.
const deepestListed = 2

// foundManifest is a manifest to be checked.
type foundManifest struct {
	in   *tree
	name string
	// wholeFolder makes an unlisted file beside it count as added.
	wholeFolder bool
}

// manifestsOf finds the manifests of the exports that an absolute path belongs to.
// It looks from the outermost folder in, since a file that an export lists is no manifest, whatever its sender called it.
func manifestsOf(path string) (found []foundManifest, err error) {
	dirs := []string{filepath.Dir(path)}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		dirs[0] = path
	}
	for len(dirs) <= deepestListed && filepath.Dir(dirs[0]) != dirs[0] {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	for _, dir := range dirs {
		name, relErr := filepath.Rel(dir, path)
		if relErr != nil {
			return nil, relErr
		}
		// Only the innermost folder must be readable, so its error is the one that stays.
		if found, err = treeAt(dir).manifestsOf(filepath.ToSlash(name)); len(found) > 0 {
			break
		}
	}
	return found, err
}

// manifestsOf returns the manifests at the top that a file or a folder belongs to. For "." that is all of them.
func (t *tree) manifestsOf(name string) (found []foundManifest, err error) {
	own := strings.TrimSuffix(name, manifestExtension+timestampExtension)
	own = strings.TrimSuffix(own, manifestExtension) + manifestExtension
	if name != "." && !strings.Contains(name, "/") && t.hasFile(own) {
		return []foundManifest{{in: t, name: own}}, nil
	}
	manifests, err := t.manifests()
	for _, manifest := range manifests {
		if name == "." || t.listedBy(manifest)[t.spell(name)] {
			found = append(found, foundManifest{t, manifest, name == "." && len(found) == 0})
		}
	}
	return found, err
}

// mostInflation is above what deflate can reach. Only a zip whose files share their bytes claims more.
const mostInflation = 1100

// checkZip checks the exports in a zip, without unpacking it.
func checkZip(ctx context.Context, path string, roots *x509.CertPool) ([]Verification, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unreadable := func(cause error) error {
		return domain.Errorf(domain.InvalidRequest, "%s cannot be checked as a zip: %v", path, cause).
			WithHint("Unpack it and check the folder, or get it again from whoever made the export.")
	}
	packed, err := mediadocument.OpenZip(file, info.Size())
	if err != nil {
		return nil, unreadable(err)
	}
	room := uint64(info.Size()) * mostInflation
	for _, entry := range packed.File {
		switch {
		case mediadocument.IsEncrypted(entry):
			return nil, unreadable(errors.New("it has a password"))
		case entry.UncompressedSize64 > room:
			return nil, unreadable(errors.New("it claims to hold more than it can"))
		}
		room -= entry.UncompressedSize64
		entry.Name = mediadocument.ZipName(entry)
	}
	top := withoutWrapper(newTree(packed, path))
	// Reading each folder finds a name that is there twice, of which an unpacker might keep the one that was not checked.
	if err := fs.WalkDir(packed, ".", func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
		return nil, unreadable(errors.New("its names are repeated or damaged"))
	}
	manifests, err := top.manifestsOf(".")
	if err != nil {
		return nil, err
	}
	return checkAll(ctx, manifests, roots)
}

// withoutWrapper goes into a folder that is all that a zip holds, as when a person has packed an export's folder.
func withoutWrapper(t *tree) *tree {
	entries, _ := fs.ReadDir(t.fsys, ".") // the caller reads it again
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return isSystemFile(entry.Name()) })
	if len(entries) != 1 || !entries[0].IsDir() {
		return t
	}
	inner, err := fs.Sub(t.fsys, entries[0].Name())
	if err != nil {
		return t
	}
	return newTree(inner, t.path(entries[0].Name()))
}
