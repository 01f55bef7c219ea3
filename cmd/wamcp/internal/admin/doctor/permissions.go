package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"wamcp/domain/store/profile"
)

func permissions(p profile.Profile) Check {
	const name = "permissions"
	check := ok(name, "only you can read the profile")
	err := filepath.WalkDir(string(p), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if filepath.Dir(path) == p.Outbox() { // the owner's own files, behind a private folder
			return fs.SkipDir
		}
		fault, fix, err := exposure(p, path, entry)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist): // a running wamcp has passing files
			return err
		case fault != "" && path == string(p):
			check = Check{name, Fail, path + " " + fault, "Run: " + fix}
			return fs.SkipAll
		case fault != "":
			check = Check{name, Warn, path + " " + fault, "Run: " + fix}
			return fs.SkipAll
		case entry.IsDir() && filepath.Dir(path) == p.Media():
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return broken(name, err, fmt.Sprintf("Make everything in %s yours.", p))
	}
	return check
}
