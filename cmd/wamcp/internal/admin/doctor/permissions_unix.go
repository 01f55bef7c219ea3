//go:build !windows

package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain/store/profile"
)

// exposure says how a path of the profile lets other users in, and gives the command that repairs it. Both are "" if it does not.
func (e examiner) exposure(p profile.Profile, _ string, entry fs.DirEntry) (fault, fix string, err error) {
	info, err := entry.Info()
	if err != nil || !isOpenToOthers(info) {
		return "", "", err
	}
	fault = e.T("has mode %o, which lets other users in", info.Mode().Perm())
	return fault, launch.ShellLine(runtime.GOOS, "chmod", "-R", "go-rwx", string(p)), nil
}

// makePrivate does what the command of exposure does. It follows no link out of the profile.
func makePrivate(p profile.Profile) error {
	folder, err := filepath.EvalSymlinks(string(p))
	if err != nil {
		return err
	}
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if err == nil && isOpenToOthers(info) {
			err = os.Chmod(path, info.Mode()&^0o077)
		}
		if errors.Is(err, fs.ErrNotExist) { // a running wamcp has temporary files
			return nil
		}
		return err
	})
}

func isOpenToOthers(info fs.FileInfo) bool {
	return info.Mode().Perm()&0o077 != 0 && info.Mode()&fs.ModeSymlink == 0
}
