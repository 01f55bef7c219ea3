package exports

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// addedFiles returns what no manifest in dir lists: in the folders of attachments among files
// and, if whole, in all of dir. Exports that were copied to one place share such a folder.
func addedFiles(dir string, files []File, whole bool) ([]string, error) {
	manifests, err := manifestsIn(dir)
	if err != nil {
		return nil, err
	}
	known, searched := map[string]bool{}, map[string]bool{".": whole}
	for _, manifest := range manifests {
		listed, _ := readManifest(manifest) // one that cannot be read vouches for nothing
		for _, file := range listed {
			known[file.Path], known[path.Dir(file.Path)] = true, true
		}
	}
	for _, file := range files {
		if inner := path.Dir(file.Path); inner != "." {
			searched[inner] = true
		}
	}
	added := []string{}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		isManifest := name == entry.Name() && strings.HasSuffix(name, manifestExtension)
		switch {
		case err != nil || name == ".":
			return err
		case searched[path.Dir(name)] && !known[name] && !isManifest && !isLitter(entry.Name()):
			added = append(added, name)
		}
		if entry.IsDir() && !searched[name] {
			return fs.SkipDir
		}
		return nil
	})
	return added, err
}

// isLitter tells what the file managers of macOS and Windows leave in a folder that they open or copy.
func isLitter(name string) bool {
	return strings.HasPrefix(name, "._") || slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, name)
}
