package exports

import (
	"archive/zip"
	"compress/flate"
	"context"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain/store/files"
)

const zipExtension = ".zip"

func isZip(name string) bool { return strings.EqualFold(filepath.Ext(name), zipExtension) }

// zipName is the name of the zip of a document.
func zipName(document string) string {
	stem, _ := splitName(document)
	return stem + zipExtension
}

// pack adds the zip to t.folder, and to t.result as its first file, if that was asked for.
func (t *task) pack(ctx context.Context) error {
	if !t.Zip {
		return nil
	}
	loose := Result{Files: slices.Clone(t.result.Files)}
	t.folder.locate(&loose)
	packed, err := t.folder.create(loose.ZipName(), func(w io.Writer) error { return loose.WriteZip(ctx, w) })
	if err != nil {
		return err
	}
	t.result.Files = slices.Insert(t.result.Files, 0, packed)
	return nil
}

// IsZipped reports whether the first of the result's files is a zip of all the others.
func (r Result) IsZipped() bool { return isZip(r.Files[0].Path) }

// ZipName is the name for what [Result.WriteZip] writes.
func (r Result) ZipName() string { return zipName(r.name()) }

// WriteZip writes the manifest, every file that it lists and its timestamp as one zip. It fails, part way, at a file that has changed.
func (r Result) WriteZip(ctx context.Context, w io.Writer) error {
	if r.IsZipped() {
		return copyChecked(contextWriter{ctx, w}, r.Files[0].Path, r.Files[0].SHA256)
	}
	loose, err := r.looseFiles()
	if err != nil {
		return err
	}
	// Even photos are deflated, since Java's streaming reader refuses a stored file whose size comes after it.
	// The fastest level passes quickly over what will not shrink.
	deflater, err := flate.NewWriter(nil, flate.BestSpeed)
	if err != nil {
		return err
	}
	packed := zip.NewWriter(w)
	packed.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflater.Reset(w)
		return deflater, nil
	})
	for _, file := range loose {
		path := r.folder().path(file.Path)
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: file.Path, Modified: info.ModTime(), Method: zip.Deflate}
		header.SetMode(0o600) // without a mode the name passes for one from DOS, whose accents unzip converts
		content, err := packed.CreateHeader(header)
		if err != nil {
			return err
		}
		if err := copyChecked(contextWriter{ctx, content}, path, file.SHA256); err != nil {
			return err
		}
	}
	return packed.Close()
}

// isZipOf reports whether the file at path is a zip of an export and of nothing else: the manifest at another path,
// each file that it lists with the hash that it gives, and perhaps the timestamp that is beside it.
func isZipOf(ctx context.Context, path, manifest string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !isZip(path) {
		return false
	}
	listed, err := readManifest(manifest)
	if err != nil {
		return false
	}
	packed, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer packed.Close()
	expected := map[string]string{}
	for _, file := range listed {
		expected[file.Path] = file.SHA256
	}
	stamp := manifest + timestampExtension
	for _, seal := range []string{manifest, stamp} {
		if info, err := os.Stat(seal); err == nil && info.Mode().IsRegular() {
			sum, _, _ := files.HashFile(io.Discard, seal) // no entry has the empty hash of a file that cannot be read
			expected[filepath.Base(seal)] = hex.EncodeToString(sum)
		}
	}
	unread := uint64(info.Size()) // entries that overlap could inflate without end
	for _, entry := range packed.File {
		sum, isExpected := expected[entry.Name]
		if !isExpected || entry.CompressedSize64 > unread || !hasHash(ctx, entry, sum) {
			return false
		}
		unread -= entry.CompressedSize64
		delete(expected, entry.Name)
	}
	delete(expected, filepath.Base(stamp))
	return len(expected) == 0
}

func hasHash(ctx context.Context, entry *zip.File, want string) bool {
	content, err := entry.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	sum, _, err := files.Hash(io.Discard, files.WithContext(ctx, content))
	return err == nil && hex.EncodeToString(sum) == want
}
