package files

import (
	"errors"
	"io/fs"
	"syscall"
)

// IsUnwritable reports whether err is a write failing because the disk is full or read-only.
func IsUnwritable(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EROFS) ||
		errors.Is(err, fs.ErrPermission) || refusesWrites(err)
}
