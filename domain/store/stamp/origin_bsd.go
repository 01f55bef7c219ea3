//go:build darwin || freebsd

package stamp

import (
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// originOf relies on the number. A copy may be given the time of birth here, but APFS never uses a number twice.
// The time of the last change would not do, since macOS sets attributes on files by itself.
func originOf(path string) (origin, error) {
	var info unix.Stat_t
	if err := unix.Stat(path, &info); err != nil {
		return origin{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return origin{info.Ino, time.Unix(info.Btim.Unix()), info.Size}, nil
}
