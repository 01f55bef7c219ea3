package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// WriteFile replaces the file at path privately, durably and all at once. renameio has nothing for Windows.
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
	return retryWhile(isBusy, func() error {
		return windows.MoveFileEx(from, to, windows.MOVEFILE_REPLACE_EXISTING|windows.MOVEFILE_WRITE_THROUGH)
	})
}

// isBusy reports whether a move may have failed because some process has a file open.
func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}

// SyncFolder does nothing: Windows cannot sync a folder.
func SyncFolder(string) error { return nil }

// refusesWrites knows Windows's own codes for [IsUnwritable].
func refusesWrites(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL) || errors.Is(err, windows.ERROR_WRITE_PROTECT)
}
