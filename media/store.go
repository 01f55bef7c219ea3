package media

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"wamcp/domain/store/files"
	"wamcp/domain/store/profile"
)

// Intake holds the attachments of an import aside, so that a refused file leaves none in the library.
// A profile has room for one at a time.
type Intake struct {
	profile profile.Profile
	dir     string
}

// Held is an attachment in an Intake.
type Held struct {
	SHA256 []byte
	Bytes  int64
	path   string
}

// NewIntake returns an empty Intake, clearing what an interrupted one left. The caller closes it.
func NewIntake(p profile.Profile) (*Intake, error) {
	in := &Intake{profile: p, dir: filepath.Join(p.Media(), ".import")}
	if err := in.Close(); err != nil {
		return nil, err
	}
	return in, os.Mkdir(in.dir, 0o700)
}

// Hold copies an attachment to disk.
func (in *Intake) Hold(content io.Reader) (Held, error) {
	file, err := os.CreateTemp(in.dir, "")
	if err != nil {
		return Held{}, err
	}
	sum, size, err := files.Hash(file, content)
	if err == nil {
		err = file.Sync()
	}
	return Held{SHA256: sum, Bytes: size, path: file.Name()}, errors.Join(err, file.Close())
}

// Keep moves an attachment to where [Library.Get] looks for one of its hash and type, if it is not there yet.
func (in *Intake) Keep(held Held, mimeType string) error {
	if _, err := os.Stat(held.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	dir := in.profile.MediaOf(held.SHA256)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return files.Rename(held.path, filepath.Join(dir, "file"+extension(mimeType)))
}

// Close removes the attachments that were not kept.
func (in *Intake) Close() error { return os.RemoveAll(in.dir) }
