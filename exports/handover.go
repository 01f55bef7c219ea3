package exports

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The methods here are for the result of a [Report], whose paths are absolute.

func (r Result) folder() folder { return folder(filepath.Dir(r.Manifest().Path)) }

// name is that of the document, without a volume's number, or of a collection's index.
func (r Result) name() string {
	return strings.TrimSuffix(filepath.Base(r.Manifest().Path), manifestExtension)
}

// relative returns one of the result's files with the name that it has within the export.
func (r Result) relative(file File) File {
	file.Path = filepath.ToSlash(strings.TrimPrefix(file.Path, string(r.folder())+string(filepath.Separator)))
	return file
}

// Documents returns what one hands over: the zip if there is one, or else the document, its volumes or a collection's index.
// Of very many volumes it has only those that the result names.
func (r Result) Documents() []File {
	if r.IsZipped() {
		return r.Files[:1]
	}
	return r.Files[:min(max(1, r.Volumes), listedFiles)]
}

// looseFiles returns every file but the zip, by its name within the export: those that the manifest lists, its timestamp, and itself.
func (r Result) looseFiles() ([]File, error) {
	manifest := r.Manifest()
	files, err := readManifest(manifest.Path)
	if err != nil {
		return nil, err
	}
	for _, file := range r.Files {
		if file == manifest || file.Path == manifest.Path+timestampExtension {
			files = append(files, r.relative(file))
		}
	}
	return files, nil
}

// IsGone reports whether somebody has removed the export's folder by hand.
func (r Result) IsGone() bool {
	_, err := os.Stat(string(r.folder()))
	return errors.Is(err, fs.ErrNotExist)
}

// IsIntact reports whether one of a result's files is as it was written.
func (f File) IsIntact() bool { return folder("").holds(f) }
