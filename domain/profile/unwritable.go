package profile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// IsUnwritable reports whether err is a write failing because the disk is full or read-only.
func IsUnwritable(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EROFS) ||
		errors.Is(err, fs.ErrPermission) || refusesWrites(err)
}

// TakesWrites reports whether a file can be made in the profile.
func (p Profile) TakesWrites() bool {
	probe, err := os.CreateTemp(string(p), ".probe-")
	if err != nil {
		return false
	}
	probe.Close()
	os.Remove(probe.Name())
	return true
}
