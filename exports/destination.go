package exports

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// Destination is where a person wants a copy of an export.
type Destination struct {
	// Path is the document's new name, or a folder: one that exists, or any path that ends in a slash.
	Path string
	// Replace lets the copy take the place of files that are there.
	Replace bool
}

func (d Destination) isFolder() bool {
	info, err := os.Stat(d.Path)
	return err == nil && info.IsDir() || strings.HasSuffix(filepath.ToSlash(d.Path), "/")
}

// ChooseFormat returns the format with a name or, given none, that of d's extension, or else JSON.
// It refuses an extension that is not the format's.
func (d Destination) ChooseFormat(name string) (Format, error) {
	format, err := parseFormat(name)
	extension := filepath.Ext(d.Path)
	if err != nil || extension == "" || d.isFolder() {
		return format, err
	}
	suggested := formatOfFile(strings.ToLower(extension)).Name
	if suggested == "" {
		return "", domain.Errorf(domain.InvalidRequest, "an export is not written as %q: end the output's name in one of %v, or in a slash for a folder", extension, sortedFormats())
	}
	if name != "" && format != suggested {
		return "", domain.Errorf(domain.InvalidRequest, "the output's name ends in %s, and the format is %s: change one of them", extension, format)
	}
	return suggested, nil
}

// CheckDestination refuses, before any work is done, a destination that [Result.CopyTo] would refuse afterwards.
func (s *Service) CheckDestination(ctx context.Context, selectors Selectors, request Request, d Destination) error {
	request, err := s.resolve(ctx, selectors, request)
	if err != nil || request.isCollection() {
		return err
	}
	var stem string
	if d.isFolder() {
		err := s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) (err error) {
			stem, err = request.documentStem(r, request.Chats(), at.Now)
			return err
		})
		if err != nil {
			return err
		}
	}
	_, err = d.resolve(stem + request.Format.info().Extension)
	return err
}

// resolve returns the absolute path of the copy of a document called name, unless something is in the way.
func (d Destination) resolve(name string) (string, error) {
	path := d.Path
	switch info, err := os.Stat(path); {
	case d.isFolder():
		path = filepath.Join(path, name)
	case err == nil && !info.Mode().IsRegular():
		return "", domain.Errorf(domain.InvalidRequest, "%s is neither a file nor a folder", path)
	case strings.ContainsFunc(filepath.Base(path), unicode.IsControl):
		return "", domain.Errorf(domain.InvalidRequest, "a manifest cannot list the name %q", filepath.Base(path))
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	dir := filepath.Dir(path)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", domain.Errorf(domain.InvalidRequest, "the output's folder cannot be used: %v", err).WithHint("Choose another.")
	}
	for _, entry := range entries {
		if !d.Replace && belongsTo(filepath.Base(path), entry.Name()) {
			return "", errExists(filepath.Join(dir, entry.Name()))
		}
	}
	return path, nil
}

// belongsTo reports whether the file called name is a document, one of its volumes, its manifest or its list of missing attachments.
func belongsTo(document, name string) bool {
	if name == document || name == document+manifestExtension || name == document+missingSuffix {
		return true
	}
	stem, extension := splitName(document)
	digits := strings.TrimSuffix(strings.TrimPrefix(name, stem+volumeMark), extension)
	number, err := strconv.Atoi(digits)
	return err == nil && name == volumeStem(stem, number)+extension
}

// ErrExists is wrapped by the error for a file that only [Destination.Replace] allows to be replaced.
var ErrExists = errors.New("already exists")

func errExists(path string) error { return fmt.Errorf("%s %w", path, ErrExists) }

func splitName(name string) (stem, extension string) {
	return strings.TrimSuffix(name, filepath.Ext(name)), filepath.Ext(name)
}
