package exports

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// File is one file of an export.
type File struct {
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// folder is where an export's files go. Their names are relative to it, with forward slashes.
type folder string

// draftPrefix starts the name of a folder until it is completely written.
const draftPrefix = ".draft-"

func (f folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// create writes a file, whole or not at all. The result's Path is name.
// It does not wait for the disk: an export's draft is synced all at once, before it gets its real name.
func (f folder) create(name string, write func(io.Writer) error) (File, error) {
	path := f.path(name)
	hash := sha256.New()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return File{}, err
	}
	err := files.StreamUnsynced(path, func(w io.Writer) error {
		buffered := bufio.NewWriterSize(io.MultiWriter(w, hash), 1<<16)
		return errors.Join(write(buffered), buffered.Flush())
	})
	if err != nil {
		return File{}, err
	}
	return f.withSize(File{Path: name, SHA256: hex.EncodeToString(hash.Sum(nil))})
}

func (f folder) withSize(file File) (File, error) {
	info, err := os.Stat(f.path(file.Path))
	if err == nil {
		file.Bytes = info.Size()
	}
	return file, err
}

// holds reports whether f has a file of the same name and content.
func (f folder) holds(file File) bool {
	same, _ := f.compare(file) // a file that cannot be read is not the same
	return same
}

// compare hashes only a regular file, since reading a pipe or a device may never end.
func (f folder) compare(file File) (same bool, err error) {
	path := f.path(file.Path)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false, err
	}
	sum, _, err := files.HashFile(io.Discard, path)
	return err == nil && hex.EncodeToString(sum) == file.SHA256, err
}

// copy copies a file into f, and fails unless it has the given hash.
func (f folder) copy(name, source, sum string) (File, error) {
	return f.create(name, func(w io.Writer) error { return copyChecked(w, source, sum) })
}

// move gives one of f's files another name.
func (f folder) move(file File, name string) (File, error) {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o700); err != nil {
		return File{}, err
	}
	err := files.Rename(f.path(file.Path), f.path(name))
	file.Path = name
	return file, err
}

func copyChecked(w io.Writer, source, want string) error {
	sum, _, err := files.HashFile(w, source)
	if err == nil && hex.EncodeToString(sum) != want {
		err = domain.Errorf(domain.Internal, "%s has changed since it was written", source).WithHint("Export the chat again.")
	}
	return err
}
