// Package files writes private files whole or not at all, on every system.
package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// WriteJSON replaces the file at path as [WriteFile] does.
func WriteJSON(path string, value any) error {
	return WriteFile(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	})
}

// ReadJSON decodes the file at path into value.
func ReadJSON(path string, value any) error {
	data, err := ReadText(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", filepath.Base(path), err)
	}
	return nil
}

// ReadText reads a file as UTF-8, or as the byte order mark that an editor gave it says.
func ReadText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// WriteUnsynced replaces the file at path all at once, without waiting for the disk. A crash may leave it cut short.
func WriteUnsynced(path string, data []byte) error {
	return StreamUnsynced(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// StreamUnsynced is [WriteUnsynced] for what write produces.
func StreamUnsynced(path string, write func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Close()); err != nil {
		return err
	}
	return Rename(draft.Name(), path)
}

// CopiesAtOnce is how many small files to write at a time. Each waits for the disk, which serves many in one go.
const CopiesAtOnce = 32

// CopyFile writes the content of one file to another as [WriteFile] does.
func CopyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return WriteFile(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// Rename behaves as [os.Rename] does on Unix. On Windows a move fails for as long as a reader
// or a virus scanner has the file open, or any file in the folder, so it is tried for a few seconds.
func Rename(from, to string) error {
	// Windows would answer as it does for an open file.
	if info, err := os.Lstat(to); err == nil && info.IsDir() {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: fs.ErrExist}
	}
	return retryWhile(isBusy, func() error { return os.Rename(from, to) })
}

func retryWhile(isTemporary func(error) bool, move func() error) error {
	_, err := backoff.Retry(context.Background(), func() (struct{}, error) {
		err := move()
		if err != nil && !isTemporary(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(20*time.Millisecond)), backoff.WithMaxTries(250))
	return err
}

// IsUnwritable reports whether err is a write failing because the disk is full or read-only.
func IsUnwritable(err error) bool {
	return IsFull(err) || errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission) || isWriteProtected(err)
}

// IsFull reports whether err is a write failing for lack of room, on the disk or in the user's quota.
func IsFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || lacksRoom(err)
}
