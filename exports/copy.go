package exports

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// CopyTo copies an export into a folder, or under a document's new name, with a manifest of its own.
// Volumes add their numbers to that name. The folder of attachments keeps its name, which documents refer to.
func (r Result) CopyTo(path string) (Result, error) {
	manifest := r.Manifest().Path
	files, err := readManifest(manifest)
	if err != nil {
		return r, err
	}
	oldName := strings.TrimSuffix(filepath.Base(manifest), manifestExtension)
	if path, err = destination(path, oldName); err != nil {
		return r, err
	}
	from, to, newName := folder(filepath.Dir(manifest)), folder(filepath.Dir(path)), filepath.Base(path)
	oldStem, oldExtension := splitName(oldName)
	newStem, newExtension := splitName(newName)
	for i, file := range files {
		name := file.Path
		if rest, own := strings.CutPrefix(name, oldStem); own && !strings.Contains(name, "/") {
			name = newStem + strings.Replace(rest, oldExtension, newExtension, 1)
		}
		if files[i], err = to.copy(name, from.path(file.Path), file.SHA256); err != nil {
			return r, err
		}
	}
	err = to.seal(newName, files, &r)
	to.locate(&r)
	return r, err
}

// destination is the absolute path of the copy of a document called name.
func destination(path, name string) (string, error) {
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir(), strings.HasSuffix(filepath.ToSlash(path), "/"):
		path = filepath.Join(path, name)
	case err == nil && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is neither a file nor a folder", path)
	case strings.ContainsFunc(filepath.Base(path), unicode.IsControl):
		return "", fmt.Errorf("a manifest cannot list the name %q", filepath.Base(path))
	}
	return filepath.Abs(path)
}

func splitName(name string) (stem, extension string) {
	return strings.TrimSuffix(name, filepath.Ext(name)), filepath.Ext(name)
}
