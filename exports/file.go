package exports

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/profile"
)

// File is one file of an export.
type File struct {
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// write puts a document in a folder of its own, whole or not at all, and adds it to result.
func write(ctx context.Context, p profile.Profile, format Format, doc document, result *Result) error {
	dir := filepath.Join(p.Exports(), string(result.ExportID))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path, hash := filepath.Join(dir, fileName(doc.head)+"."+string(format)), sha256.New()
	err := profile.WriteFile(path, func(w io.Writer) error {
		buffered := bufio.NewWriterSize(io.MultiWriter(w, hash), 1<<16)
		return errors.Join(writers[format].write(ctx, buffered, doc, result), buffered.Flush())
	})
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	result.Files = append(result.Files, File{Path: path, Bytes: info.Size(), SHA256: hex.EncodeToString(hash.Sum(nil))})
	return nil
}

// fileName is made of plain letters and digits, whatever the chat is called.
func fileName(head domain.Heading) string {
	words := strings.FieldsFunc(domain.Fold(head.Chat.Name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := cmp.Or(strings.Join(words, "-"), "chat")
	return name[:min(len(name), 60)] + "_" + head.CapturedAt.Format(time.DateOnly)
}

// CopyTo copies f to a path, or into it if that is a folder, and returns the copy.
func (f File) CopyTo(path string) (File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, filepath.Base(f.Path))
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return f, err
	}
	source, err := os.Open(f.Path)
	if err != nil {
		return f, err
	}
	defer source.Close()
	f.Path = path
	return f, profile.WriteFile(path, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}
