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
	"syscall"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain/service/importer/source"
)

// storage is where the text and the attachments of an export are kept.
type storage struct {
	*os.File // the text, or the zip
	size     int64
	isZip    bool
	// chatName is the chat's name as far as the names of files tell it.
	chatName string
	// hasKnownTitle is set if a phone named the text in Portuguese, English or Spanish.
	hasKnownTitle bool
	held          holdings
	openText      func() (io.ReadCloser, error)
	// openAttachment takes a name that has passed isPlainName.
	openAttachment func(name string) (io.ReadCloser, error)
}

func openStorage(ctx context.Context, path string, opts source.Options) (*storage, error) {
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
		return nil, refuse("%s is not a regular file", path).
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
	}
	return store, err
}

func storageOf(ctx context.Context, file *os.File, size int64, opts source.Options) (*storage, error) {
	switch zipped, err := isZip(file, size, opts.Title); {
	case err != nil:
		return nil, errUnreadable(err)
	case zipped:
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
	return textStorage(file, size, dir, name), nil
}

// isZip goes by the content. The name counts only where the start of a zip was cut short or never written.
func isZip(file io.ReaderAt, size int64, title string) (bool, error) {
	const opening, closing = "PK\x03\x04", "PK\x05\x06"
	magic := make([]byte, min(size, int64(len(opening))))
	if _, err := file.ReadAt(magic, 0); err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	start := string(magic)
	isDamaged := start != "" && strings.HasPrefix(opening, start) || start == "\x00\x00\x00\x00"
	return start == opening || start == closing || isDamaged && strings.EqualFold(filepath.Ext(title), ".zip"), nil
}

func errUnreadable(err error) error {
	return refuse("cannot read the export: %v", err).
		WithHint("Check the path and its permissions. A path with spaces needs quotes around it.")
}

// isPlainName reports whether name can only mean a visible file next to the chat's text.
// Anybody in a chat can type a line that poses as an attachment.
func isPlainName(name string) bool {
	return fs.ValidPath(name) && filepath.IsLocal(name) && name[0] != '.' && !strings.ContainsAny(name, "/\\\x00")
}

// textStorage is a text file, with any attachments beside it in dir.
func textStorage(file *os.File, size int64, dir, chatName string) *storage {
	return &storage{
		File: file, size: size, chatName: chatName, hasKnownTitle: isKnownTitle(filepath.Base(file.Name())),
		openText:       func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(file, 0, size)), nil },
		openAttachment: func(name string) (io.ReadCloser, error) { return openBeside(dir, name) },
	}
}

func openBeside(dir, name string) (io.ReadCloser, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errUnreadable(err)
	}
	defer root.Close()

	// A Mac decomposes the accents in names, and most other systems then see another name.
	for _, spelling := range []string{name, norm.NFC.String(name), norm.NFD.String(name)} {
		info, err := root.Lstat(spelling)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENAMETOOLONG) || err == nil && !info.Mode().IsRegular() {
			continue
		}
		var file *os.File
		if err == nil {
			file, err = root.Open(spelling)
		}
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err // the name is chat content
		}
		if err != nil {
			return nil, errUnreadable(err)
		}
		return file, nil
	}
	return nil, errNoAttachment
}

// openFolder finds the chat among the files directly inside dir.
func openFolder(ctx context.Context, dir string) (*storage, error) {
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
	store := textStorage(file, info.Size(), dir, folder.chatName(text))
	store.held = folder.holdings(text)
	return store, nil
}

func regularFiles(root *os.Root) (names []string, err error) {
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
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}
