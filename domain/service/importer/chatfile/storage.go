package chatfile

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
)

// storage is where the text and the attachments of an export are kept.
type storage interface {
	io.Closer
	openText() (io.ReadCloser, error)
	// openAttachment takes a name that has passed isPlainName.
	openAttachment(name string) (io.ReadCloser, error)
	// chatName is the chat's name as far as the names of files tell it.
	chatName() string
	// fileHash is the SHA-256 of the file, given that of the text.
	fileHash(ctx context.Context, textHash []byte) ([]byte, error)
	// explain returns the cause of a fault in the text: the fault itself, or damage to what holds it.
	explain(ctx context.Context, fault error) error
}

func openStorage(ctx context.Context, path string, opts source.Options) (storage, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Opening a pipe would block, so look first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errUnreadable(err)
	case info.IsDir():
		return openFolder(ctx, path)
	case !info.Mode().IsRegular():
		return nil, domain.Errorf(domain.InvalidRequest, "%s is not a regular file", path).
			WithHint("An export is read twice, so it cannot come from a pipe. Save it to a file first.")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errUnreadable(err)
	}
	opts.Title = cmp.Or(opts.Title, filepath.Base(path))
	store, err := storageOf(ctx, file, info.Size(), opts)
	if err != nil {
		file.Close()
		return nil, err
	}
	return store, nil
}

func storageOf(ctx context.Context, file *os.File, size int64, opts source.Options) (storage, error) {
	var magic [4]byte
	if _, err := file.ReadAt(magic[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, errUnreadable(err)
	}
	if start := string(magic[:]); start == "PK\x03\x04" || start == "PK\x05\x06" {
		return openZip(ctx, file, size, opts)
	}
	if size > MaxTextBytes {
		return nil, errTextTooLarge()
	}
	dir, base := filepath.Split(file.Name())
	name := nameInTitle(opts.Title)
	if base == iosTextName {
		name = nameInTitle(filepath.Base(dir))
	}
	return &textFile{File: file, size: size, dir: dir, name: name}, nil
}

func errUnreadable(err error) error {
	return domain.Errorf(domain.InvalidRequest, "cannot read the export: %v", err).
		WithHint("Check the path and its permissions. A path with spaces needs quotes around it.")
}

// isPlainName reports whether name can only mean a visible file next to the chat's text.
// Anybody in a chat can type a line that poses as an attachment.
func isPlainName(name string) bool {
	return fs.ValidPath(name) && filepath.IsLocal(name) && name[0] != '.' && !strings.ContainsAny(name, "/\\\x00")
}
