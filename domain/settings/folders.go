package settings

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// ExpandHome reads a leading ~ as a shell would.
func ExpandHome(path string) string {
	rest, found := strings.CutPrefix(path, "~")
	if home, err := os.UserHomeDir(); found && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return path
}

func folderList(text string) (dirs []string, err error) {
	for item := range strings.SplitSeq(text, ",") {
		item = ExpandHome(strings.TrimSpace(item))
		if filepath.IsAbs(item) {
			dirs = append(dirs, filepath.Clean(item))
		} else if item != "" {
			return nil, errors.New("must be absolute paths of folders, separated by commas")
		}
	}
	return dirs, nil
}
