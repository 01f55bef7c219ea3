//go:build !windows

package records

import "golang.org/x/sys/unix"

// revisionOf is zero for a folder that cannot be looked at. Reading its names then says why.
func revisionOf(folder string) revision {
	var info unix.Stat_t
	if unix.Stat(folder, &info) != nil {
		return revision{}
	}
	return revision{Inode: info.Ino, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano()}
}
