package profile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sys/windows"
)

// WriteFile is the twin of the Unix function, since renameio has nothing for Windows.
func WriteFile(path string, write func(io.Writer) error) error {
	pending, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(pending.Name())
	if err := errors.Join(write(pending), pending.Sync(), pending.Close()); err != nil {
		return err
	}
	from, fromErr := windows.UTF16PtrFromString(pending.Name())
	to, toErr := windows.UTF16PtrFromString(path)
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	// The move fails for as long as a reader or a virus scanner has the file open.
	_, err = backoff.Retry(context.Background(), func() (struct{}, error) {
		return struct{}{}, windows.MoveFileEx(from, to, windows.MOVEFILE_REPLACE_EXISTING|windows.MOVEFILE_WRITE_THROUGH)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(20*time.Millisecond)), backoff.WithMaxTries(100))
	return err
}

// SyncFolder does nothing: Windows cannot sync a folder.
func SyncFolder(string) error { return nil }
