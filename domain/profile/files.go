package profile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wamcp/domain/locks"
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
	data, err := readText(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", filepath.Base(path), err)
	}
	return nil
}

// readText reads a file as UTF-8, or as the byte order mark that an editor gave it says.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

// NewLock returns a lock on the file at path. It excludes other locks on that file, in this
// process too, and the system releases it if the process dies.
func NewLock(path string) *flock.Flock { return flock.New(path, flock.SetPermissions(0o600)) }

// Locked runs work while holding the lock at path, waiting for it until ctx ends or its holder proves to be stopped.
func Locked(ctx context.Context, path string, work func() error) error {
	lock := NewLock(path)
	waiting, done := locks.Watch(ctx, filepath.Base(path), path)
	_, err := lock.TryLockContext(waiting, 2*time.Millisecond)
	done()
	switch {
	case err == nil:
	case ctx.Err() == nil && errors.Is(err, context.Canceled):
		return context.Cause(waiting)
	case errors.Is(err, context.DeadlineExceeded):
		return errors.Join(locks.Refusal(filepath.Base(path), path), err)
	default:
		return err
	}
	defer lock.Close()
	return work()
}

// IsHeld reports whether a living process holds the lock at path. Askers do not exclude one another.
func IsHeld(path string) (bool, error) {
	lock := NewLock(path)
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free, err
}
