package exports

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// Verification is the result of comparing an export's files with its manifest.
type Verification struct {
	Manifest string `json:"manifest"`
	// SHA256 is the manifest's own, to be compared with the one noted when the export was made.
	SHA256  string   `json:"sha256"`
	Files   int      `json:"files"`
	Changed []string `json:"changed"`
	Missing []string `json:"missing"`
	// Added are files among the export's that no manifest lists.
	Added []string `json:"added"`
}

// Intact reports whether every file is as it was written, and none has been added.
func (v Verification) Intact() bool { return len(v.Changed)+len(v.Missing)+len(v.Added) == 0 }

// Verify checks the whole of each export that path belongs to: path is a manifest, a file that
// one lists, or a folder that holds some. It needs no profile.
func Verify(ctx context.Context, path string) (results []Verification, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	manifests, err := manifestsOf(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && len(manifests) == 0:
		return nil, domain.Errorf(domain.NotFound, "no manifest was found for %s", path).
			WithHint("An export's files must keep their names, and stay beside its %s file.", manifestExtension)
	case err != nil:
		return nil, err
	}
	for i, manifest := range manifests {
		result, err := check(ctx, manifest, i == 0 && filepath.Dir(manifest) == path)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func manifestsOf(path string) (found []string, err error) {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return manifestsIn(path)
	case strings.HasSuffix(path, manifestExtension):
		return []string{path}, err
	}
	if _, err := os.Stat(path + manifestExtension); err == nil {
		return []string{path + manifestExtension}, nil
	}
	dir := filepath.Dir(path)
	if strings.HasSuffix(dir, originalsSuffix) {
		dir = filepath.Dir(dir)
	}
	candidates, err := manifestsIn(dir)
	return slices.DeleteFunc(candidates, func(manifest string) bool {
		files, _ := readManifest(manifest) // an unreadable manifest lists nothing
		return !slices.ContainsFunc(files, func(f File) bool { return folder(dir).path(f.Path) == path })
	}), err
}

func manifestsIn(dir string) (found []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); entry.Type().IsRegular() && strings.HasSuffix(name, manifestExtension) && !isSystemFile(name) {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found, err
}

// listedIn returns the files that the manifests in dir list, and their folders. It skips the manifest called except.
func listedIn(dir, except string) (map[string]bool, error) {
	names := map[string]bool{}
	manifests, err := manifestsIn(dir)
	for _, manifest := range slices.DeleteFunc(manifests, func(manifest string) bool { return filepath.Base(manifest) == except }) {
		listed, _ := readManifest(manifest) // an unreadable manifest lists nothing
		for _, file := range listed {
			names[file.Path] = true
			names[path.Dir(file.Path)] = true
		}
	}
	return names, err
}

// check compares files with one manifest. wholeFolder is passed on to addedFiles.
func check(ctx context.Context, manifest string, wholeFolder bool) (Verification, error) {
	listed, err := readManifest(manifest)
	if err != nil {
		return Verification{}, err
	}
	dir := filepath.Dir(manifest)
	v := Verification{Manifest: manifest, Files: len(listed), Changed: []string{}, Missing: []string{}}
	for _, file := range listed {
		switch same, err := folder(dir).compare(file); {
		case errors.Is(err, fs.ErrNotExist):
			v.Missing = append(v.Missing, file.Path)
		case err != nil || ctx.Err() != nil:
			return v, errors.Join(err, ctx.Err())
		case !same:
			v.Changed = append(v.Changed, file.Path)
		}
	}
	if v.Added, err = addedFiles(dir, listed, wholeFolder); err != nil {
		return v, err
	}
	sum, _, err := files.HashFile(io.Discard, manifest)
	v.SHA256 = hex.EncodeToString(sum)
	return v, err
}

// addedFiles returns the files that no manifest in dir lists. It searches the attachment folders of files and,
// if wholeFolder is set, dir itself. Every manifest counts, because exports copied to one place share an attachment folder.
func addedFiles(dir string, files []File, wholeFolder bool) ([]string, error) {
	known, err := listedIn(dir, "")
	if err != nil {
		return nil, err
	}
	searched := map[string]bool{".": wholeFolder}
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
		case searched[path.Dir(name)] && !known[name] && !isManifest && !isSystemFile(entry.Name()):
			added = append(added, name)
		}
		if entry.IsDir() && !searched[name] {
			return fs.SkipDir
		}
		return nil
	})
	return added, err
}

// isSystemFile reports whether name is one that the file managers of macOS and Windows leave in folders.
func isSystemFile(name string) bool {
	return strings.HasPrefix(name, "._") || slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, name)
}

// Verify compares the export's folder with its manifest, and the manifest with the job's record.
func (r Result) Verify(ctx context.Context) (Verification, error) {
	manifest := r.Manifest()
	name := filepath.Base(manifest.Path)
	switch same, err := r.folder().compare(File{Path: name, SHA256: manifest.SHA256}); {
	case errors.Is(err, fs.ErrNotExist):
		return Verification{Manifest: manifest.Path, Missing: []string{name}}, nil
	case err != nil:
		return Verification{}, err
	case !same:
		return Verification{Manifest: manifest.Path, Changed: []string{name}}, nil
	}
	return check(ctx, manifest.Path, true)
}
