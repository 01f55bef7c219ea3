package exports

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// CopyTo copies a written export byte for byte, and returns its result with the paths of the copies.
// If it fails, the files at the destination are as they were.
func (r Report) CopyTo(ctx context.Context, d Destination) (Result, error) {
	copied := *r.Result
	copied.Files = slices.Clone(copied.Files)
	to, err := d.resolve(r.Request, r.name())
	if err != nil {
		return copied, err
	}
	tx, err := newTransaction(to, d.Replace)
	if err != nil {
		return copied, err
	}
	defer tx.close()

	if r.IsZipped() && d.wantsZipAlone() {
		packed, name := r.Files[0], filepath.Base(d.Path)
		copied.Files[0].Path = to.path(name)
		return copied, tx.commit(ctx, []transfer{{source: packed.Path, File: File{Path: name, SHA256: packed.SHA256}}}, nil)
	}
	files, err := r.looseFiles()
	if err != nil {
		return copied, err
	}
	if r.IsZipped() {
		files = slices.Insert(files, 0, r.relative(r.Files[0]))
	}
	stale, err := to.staleFiles(ctx, r.name(), files, r.Request.isCollection())
	if err != nil {
		return copied, err
	}
	transfers := make([]transfer, len(files))
	for i, file := range files {
		transfers[i] = transfer{source: r.folder().path(file.Path), File: file}
	}
	for i, file := range copied.Files {
		copied.Files[i].Path = to.path(r.relative(file).Path)
	}
	return copied, tx.commit(ctx, transfers, stale)
}

// isNested reports whether a file is in a folder below the manifest, as attachments and the chats of a collection are.
func isNested(file File) bool { return path.Dir(file.Path) != "." }

// staleFiles names the files of the export being replaced that the new one lacks, such as a last volume, which
// could be mistaken for part of it. A file stays if it has been changed since, or if another export there lists it.
// A timestamp always goes, since it is of a manifest that does.
func (f folder) staleFiles(ctx context.Context, name string, files []File, isCollection bool) (stale []string, err error) {
	manifest := name + manifestExtension
	isNeeded := map[string]bool{}
	earlier, _ := readManifest(f.path(manifest)) // an unreadable manifest lists nothing
	if len(earlier) > 0 {
		if isNeeded, err = listedIn(string(f), manifest); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		isNeeded[file.Path] = true
	}
	for _, file := range earlier {
		isOurs := belongsTo(name, file.Path) || strings.HasSuffix(path.Dir(file.Path), originalsSuffix) || isCollection && isNested(file)
		if isOurs && !isNeeded[file.Path] && f.holds(file) {
			stale = append(stale, file.Path)
		}
	}
	stamp := manifest + timestampExtension
	if _, err := os.Lstat(f.path(stamp)); err == nil && !isNeeded[stamp] {
		stale = append(stale, stamp)
	}
	if packed := zipName(name); !isNeeded[packed] && isZipOf(ctx, f.path(packed), f.path(manifest)) {
		stale = append(stale, packed)
	}
	return stale, nil
}
