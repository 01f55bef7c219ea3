package launch

import (
	"path/filepath"
	"slices"
	"strings"
)

// ExtensionsFolder is the name of the folder in which Claude Desktop unpacks its extensions.
const ExtensionsFolder = "Claude Extensions"

// Place is the kind of folder that holds a binary. An entry that names one which is not Settled may stop working.
type Place string

// The places.
const (
	Settled     Place = "settled"
	InDownloads Place = "downloads"
	// InTemporary is also where a program runs that was opened inside a zip, or that macOS has translocated.
	InTemporary Place = "temporary"
	InExtension Place = "extension"
)

// Place says where the target's binary lies.
func (t Target) Place(s System) Place {
	isIn := func(dir string) bool {
		rest, err := filepath.Rel(dir, t.Binary)
		return filepath.IsAbs(dir) && err == nil && filepath.IsLocal(rest)
	}
	folders := strings.Split(filepath.ToSlash(t.Binary), "/")
	temporary := []string{s.Getenv("TMPDIR"), s.Getenv("TEMP"), s.Getenv("TMP"), "/tmp", "/var/tmp", "/private/tmp", "/private/var/folders"}
	switch {
	case slices.Contains(folders, ExtensionsFolder):
		return InExtension
	case slices.Contains(folders, "Downloads"), isIn(s.Getenv("XDG_DOWNLOAD_DIR")):
		return InDownloads
	case slices.ContainsFunc(temporary, isIn):
		return InTemporary
	}
	return Settled
}
