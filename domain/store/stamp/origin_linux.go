package stamp

import (
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// originOf uses the time of the last change where there is no time of birth. That cannot be copied either,
// but chmod moves it.
func originOf(path string) (origin, error) {
	var full unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &full)
	if err == nil && full.Mask&unix.STATX_BTIME != 0 && full.Btime.Sec != 0 {
		return origin{full.Ino, time.Unix(full.Btime.Sec, int64(full.Btime.Nsec)), int64(full.Size)}, nil
	}
	var basic unix.Stat_t
	if err := unix.Stat(path, &basic); err != nil {
		return origin{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return origin{basic.Ino, time.Unix(basic.Ctim.Unix()), basic.Size}, nil
}
