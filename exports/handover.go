package exports

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The methods here are for the result of a [Report], whose paths are absolute.

func (r Result) folder() folder { return folder(filepath.Dir(r.Manifest().Path)) }

// IsGone reports whether somebody has removed the export's folder by hand.
func (r Result) IsGone() bool {
	_, err := os.Stat(string(r.folder()))
	return errors.Is(err, fs.ErrNotExist)
}

// IsIntact reports whether one of a result's files is as it was written.
func (f File) IsIntact() bool { return folder("").holds(f) }

// ZipName is the name for what [Result.WriteZip] writes.
func (r Result) ZipName() string {
	document := strings.TrimSuffix(filepath.Base(r.Manifest().Path), manifestExtension)
	return strings.TrimSuffix(document, filepath.Ext(document)) + ".zip"
}

// WriteZip writes the manifest and every file that it lists as one zip. It fails, part way, at a file that has changed.
func (r Result) WriteZip(w io.Writer) error {
	manifest := r.Manifest()
	listed, err := readManifest(manifest.Path)
	if err != nil {
		return err
	}
	packed := zip.NewWriter(w)
	for _, file := range append(listed, File{Path: filepath.Base(manifest.Path), SHA256: manifest.SHA256}) {
		path := r.folder().path(file.Path)
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: file.Path, Modified: info.ModTime(), Method: zip.Store}
		if _, isText := MediaType(file.Path); isText { // the others are compressed already
			header.Method = zip.Deflate
		}
		content, err := packed.CreateHeader(header)
		if err != nil {
			return err
		}
		if err := copyChecked(content, path, file.SHA256); err != nil {
			return err
		}
	}
	return packed.Close()
}
