package chatfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/text/unicode/norm"
)

// textFile is a text file, with any attachments beside it.
type textFile struct {
	*os.File
	size int64
	dir  string
	name string
}

func (s *textFile) chatName() string { return s.name }

func (s *textFile) fileHash(_ context.Context, textHash []byte) ([]byte, error) {
	return textHash, nil
}

func (s *textFile) explain(_ context.Context, fault error) error { return fault }

func (s *textFile) openText() (io.ReadCloser, error) {
	return io.NopCloser(io.NewSectionReader(s.File, 0, s.size)), nil
}

func (s *textFile) openAttachment(name string) (io.ReadCloser, error) {
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, errUnreadable(err)
	}
	defer root.Close()

	// A Mac decomposes the accents in names, and most other systems then see another name.
	for _, spelling := range []string{name, norm.NFC.String(name), norm.NFD.String(name)} {
		info, err := root.Lstat(spelling)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENAMETOOLONG):
			continue
		case err != nil:
			return nil, errUnreadable(withoutPath(err))
		case !info.Mode().IsRegular():
			continue
		}
		file, err := root.Open(spelling)
		if err != nil {
			return nil, errUnreadable(withoutPath(err))
		}
		return file, nil
	}
	return nil, errNoAttachment
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// openFolder finds the chat among the files directly inside dir.
func openFolder(ctx context.Context, dir string) (storage, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errUnreadable(err)
	}
	defer root.Close()

	names, err := regularFiles(root)
	if err != nil {
		return nil, err
	}
	folder := listing{kind: "folder", title: filepath.Base(dir), files: names}
	text, err := folder.findChat(ctx, func(name string) (io.ReadCloser, error) { return root.Open(name) })
	if err != nil {
		return nil, err
	}
	info, err := root.Stat(text)
	if err != nil {
		return nil, errUnreadable(err)
	}
	if info.Size() > MaxTextBytes {
		return nil, errTextTooLarge()
	}
	file, err := root.Open(text)
	if err != nil {
		return nil, errUnreadable(err)
	}
	return &textFile{File: file, size: info.Size(), dir: dir, name: folder.chatName(text)}, nil
}

func regularFiles(root *os.Root) ([]string, error) {
	dir, err := root.Open(".")
	if err != nil {
		return nil, errUnreadable(err)
	}
	defer dir.Close()

	entries, err := dir.ReadDir(MaxZipEntries + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errUnreadable(err)
	}
	if len(entries) > MaxZipEntries {
		return nil, errTooManyFiles("folder")
	}
	var names []string
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}
