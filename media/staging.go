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

// Staging keeps the attachments of an import outside the library until the import is accepted.
// A profile has room for one at a time.
type Staging struct {
	profile profile.Profile
	dir     string
}

// StagedFile is an attachment in a Staging.
type StagedFile struct {
	SHA256 []byte
	Bytes  int64
	path   string
}

// NewStaging returns an empty Staging, clearing what an interrupted one left. The caller closes it.
func NewStaging(p profile.Profile) (*Staging, error) {
	s := &Staging{profile: p, dir: filepath.Join(p.Media(), ".import")}
	if err := s.Close(); err != nil {
		return nil, err
	}
	return s, os.Mkdir(s.dir, 0o700)
}

// Add copies an attachment to disk.
func (s *Staging) Add(content io.Reader) (StagedFile, error) {
	file, err := os.CreateTemp(s.dir, "")
	if err != nil {
		return StagedFile{}, err
	}
	sum, size, err := files.Hash(file, content)
	if err == nil {
		err = file.Sync()
	}
	return StagedFile{SHA256: sum, Bytes: size, path: file.Name()}, errors.Join(err, file.Close())
}

// Keep moves an attachment to where [Library.Get] looks for one of its hash and type, if it is not there yet.
func (s *Staging) Keep(staged StagedFile, mimeType string) error {
	if _, err := os.Stat(staged.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	dir := s.profile.MediaOf(staged.SHA256)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return files.Rename(staged.path, filepath.Join(dir, "file"+extension(mimeType)))
}

// Close removes the attachments that were not kept.
func (s *Staging) Close() error { return os.RemoveAll(s.dir) }
