package exports

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain/store/files"
)

// tree is a folder or a zip that holds exports, as somebody got it.
type tree struct {
	fsys fs.FS
	// root is its path, to be shown.
	root string
	// spellings has the names in each folder that has been read, by themselves and by their composed forms.
	spellings map[string]map[string]string
}

func newTree(fsys fs.FS, root string) *tree {
	return &tree{fsys: fsys, root: root, spellings: map[string]map[string]string{}}
}

func treeAt(dir string) *tree { return newTree(diskFolder(dir), dir) }

// diskFolder is [os.DirFS], but for also opening names that are not UTF-8.
type diskFolder string

func (d diskFolder) Open(name string) (fs.File, error)     { return os.Open(folder(d).path(name)) }
func (d diskFolder) Stat(name string) (fs.FileInfo, error) { return os.Stat(folder(d).path(name)) }

func (t *tree) path(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

// spell returns the name that a listed file has here. A Mac may store "ç" as "c" and a cedilla, and copies keep that.
func (t *tree) spell(name string) string {
	spelled := "."
	for part := range strings.SplitSeq(path.Clean(name), "/") {
		names := t.namesIn(spelled)
		spelled = path.Join(spelled, cmp.Or(names[part], names[norm.NFC.String(part)], part))
	}
	return spelled
}

func (t *tree) namesIn(dir string) map[string]string {
	if names, isRead := t.spellings[dir]; isRead {
		return names
	}
	names := map[string]string{}
	t.spellings[dir] = names
	if info, err := fs.Stat(t.fsys, dir); err != nil || !info.IsDir() {
		return names
	}
	entries, _ := fs.ReadDir(t.fsys, dir) // opening the file reports what is wrong with its folder
	for _, entry := range entries {
		names[entry.Name()] = entry.Name()
		if composed := norm.NFC.String(entry.Name()); names[composed] == "" {
			names[composed] = entry.Name()
		}
	}
	return names
}

var errNotAFile = errors.New("not a regular file")

// open opens only a regular file, since reading a pipe or a device may never end.
func (t *tree) open(name string) (fs.File, error) {
	name = t.spell(name)
	switch info, err := fs.Stat(t.fsys, name); {
	case errors.Is(err, syscall.ENOTDIR):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotAFile
	}
	return t.fsys.Open(name)
}

func (t *tree) hasFile(name string) bool {
	info, err := fs.Stat(t.fsys, t.spell(name))
	return err == nil && info.Mode().IsRegular()
}

// compare reports whether a file has its listed hash.
func (t *tree) compare(ctx context.Context, listed File) (same bool, err error) {
	file, err := t.open(listed.Path)
	if errors.Is(err, errNotAFile) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()
	sum, _, err := files.Hash(io.Discard, files.WithContext(ctx, file))
	if isDamagedInZip(err) {
		return false, nil
	}
	return hex.EncodeToString(sum) == listed.SHA256, err
}

// read returns a file's content, or one byte more than most. Of one that is damaged in a zip it returns what there is, for a check to refuse.
func (t *tree) read(ctx context.Context, name string, most int64) ([]byte, error) {
	file, err := t.open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(files.WithContext(ctx, file), most+1))
	if isDamagedInZip(err) {
		return content, nil
	}
	return content, err
}

func isDamagedInZip(err error) bool {
	_, isCorrupt := errors.AsType[flate.CorruptInputError](err)
	return isCorrupt || errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF)
}

// readManifest returns the files that a manifest lists, and the SHA-256 of the very bytes that list them.
func (t *tree) readManifest(name string) (listed []File, digest []byte, err error) {
	source, err := t.open(name)
	if err != nil {
		return nil, nil, err
	}
	defer source.Close()
	hash := sha256.New()
	listed, err = parseManifest(io.TeeReader(source, hash), t.path(name))
	return listed, hash.Sum(nil), err
}

// manifests names those at the top.
func (t *tree) manifests() (names []string, err error) {
	entries, err := fs.ReadDir(t.fsys, ".")
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, manifestExtension) && !isSystemFile(name) && t.hasFile(name) {
			names = append(names, name)
		}
	}
	return names, err
}

// listedBy returns the files that some manifests list, and all the folders that lead to them, as they are spelled here.
func (t *tree) listedBy(manifests ...string) map[string]bool {
	names := map[string]bool{}
	for _, manifest := range manifests {
		listed, _, _ := t.readManifest(manifest) // an unreadable manifest lists nothing
		for _, file := range listed {
			addWithFolders(names, t.spell(file.Path))
		}
	}
	return names
}

func addWithFolders(names map[string]bool, name string) {
	for ; name != "."; name = path.Dir(name) {
		names[name] = true
	}
}

// listedIn is [tree.listedBy] for the manifests in dir, but the one called except.
func listedIn(dir, except string) (map[string]bool, error) {
	t := treeAt(dir)
	manifests, err := t.manifests()
	return t.listedBy(slices.DeleteFunc(manifests, func(name string) bool { return name == except })...), err
}

// addedFiles returns the files that no manifest lists. It searches the folders of listed and, if wholeFolder is set, the top.
// Every manifest counts, because exports copied to one place share folders.
func (t *tree) addedFiles(listed []File, wholeFolder bool) (added []string, err error) {
	manifests, err := t.manifests()
	if err != nil {
		return nil, err
	}
	known := t.listedBy(manifests...)
	searched := map[string]bool{".": wholeFolder}
	for _, file := range listed {
		addWithFolders(searched, path.Dir(t.spell(file.Path)))
	}
	err = fs.WalkDir(t.fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case searched[path.Dir(name)] && !known[name] && !isSeal(name, entry) && !isSystemFile(entry.Name()):
			added = append(added, name)
		}
		if entry.IsDir() && !searched[name] {
			return fs.SkipDir
		}
		return nil
	})
	return added, err
}

// withoutOwnZips removes from added each zip that holds exactly one of the exports beside it.
func (t *tree) withoutOwnZips(ctx context.Context, added []string) []string {
	manifests, _ := t.manifests() // they have just been read
	return slices.DeleteFunc(added, func(name string) bool {
		return slices.ContainsFunc(manifests, func(manifest string) bool {
			return path.Dir(name) == "." && isZipOf(ctx, t.path(name), t.path(manifest))
		})
	})
}

// isSeal reports whether a file is a manifest or its timestamp, which no manifest can list. Both lie only at the top.
func isSeal(name string, entry fs.DirEntry) bool {
	return name == entry.Name() && !entry.IsDir() && strings.HasSuffix(strings.TrimSuffix(name, timestampExtension), manifestExtension)
}

// isSystemFile reports whether name is one that the file managers of macOS and Windows leave in folders and zips.
func isSystemFile(name string) bool {
	return strings.HasPrefix(name, "._") || slices.Contains([]string{".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini"}, name)
}
