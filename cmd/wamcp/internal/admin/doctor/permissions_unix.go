//go:build !windows

package doctor

import (
	"fmt"
	"io/fs"
	"runtime"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain/store/profile"
)

// exposure says how a path of the profile lets other users in, and gives the command that repairs it. Both are "" if it does not.
func exposure(p profile.Profile, _ string, entry fs.DirEntry) (fault, fix string, err error) {
	info, err := entry.Info()
	if err != nil || info.Mode().Perm()&0o077 == 0 || info.Mode()&fs.ModeSymlink != 0 {
		return "", "", err
	}
	fault = fmt.Sprintf("has mode %o, which lets other users in", info.Mode().Perm())
	return fault, launch.ShellLine(runtime.GOOS, "chmod", "-R", "go-rwx", string(p)), nil
}
