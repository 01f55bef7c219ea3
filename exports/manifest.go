package exports

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"wamcp/domain"
)

// manifestExtension ends the name of a manifest, which has the layout of sha256sum's output.
const manifestExtension = ".sha256"

// timestampExtension follows a manifest's name in that of its timestamp, an RFC 3161 reply.
const timestampExtension = ".tsr"

// maxManifest bounds a manifest that is read. It is enough for some two million files.
const maxManifest = 256 << 20

// listedFiles is how many files a result names besides its manifest.
const listedFiles = 40

// writeManifest writes the manifest of the document called name, and lists files in result.
func (f folder) writeManifest(name string, files []File, result *Result) error {
	manifest, err := f.create(name+manifestExtension, func(w io.Writer) error {
		for _, file := range files {
			if _, err := fmt.Fprintf(w, "%s  %s\n", file.SHA256, file.Path); err != nil {
				return err
			}
		}
		return nil
	})
	listed := min(len(files), listedFiles)
	result.Files = slices.Concat(files[:listed], []File{manifest})
	result.MoreFiles = len(files) - listed
	return err
}

// locate turns the names of a result's files into paths. A job's record has only names, so that a profile can be moved.
func (f folder) locate(result *Result) {
	for i, file := range result.Files {
		result.Files[i].Path = f.path(file.Path)
	}
}

// Manifest is the file that lists all the others with their hashes.
func (r Result) Manifest() File { return r.Files[len(r.Files)-1] }

// readManifest returns the files listed, without their sizes. None is outside the manifest's folder.
func readManifest(path string) ([]File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return parseManifest(source, path)
}

// parseManifest is [readManifest] for one that is open. path names it in errors.
func parseManifest(source io.Reader, path string) (files []File, err error) {
	refuse := func(format string, args ...any) error {
		return domain.Errorf(domain.InvalidRequest, "%s is not an export's manifest: %s", path, fmt.Sprintf(format, args...)).
			WithHint("Get the %s file again from whoever made the export.", manifestExtension)
	}
	entry := regexp.MustCompile(`^([0-9a-fA-F]{64}) [ *](.+)$`)
	bounded := &io.LimitedReader{R: source, N: maxManifest}
	lines := bufio.NewScanner(bounded)
	for n := 1; lines.Scan(); n++ {
		line := strings.TrimPrefix(lines.Text(), "\uFEFF")
		switch parts := entry.FindStringSubmatch(line); {
		case strings.TrimSpace(line) == "":
		case parts == nil:
			return nil, refuse("line %d is not a hash and a name", n)
		case !filepath.IsLocal(filepath.FromSlash(parts[2])):
			return nil, refuse("line %d names a file outside its folder", n)
		default:
			files = append(files, File{Path: parts[2], SHA256: strings.ToLower(parts[1])})
		}
	}
	switch {
	case lines.Err() != nil:
		return nil, refuse("%v", lines.Err())
	case bounded.N == 0:
		return nil, refuse("it is too large for one")
	case len(files) == 0:
		return nil, refuse("it lists no file")
	}
	return files, nil
}
