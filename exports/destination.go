package exports

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/exports/wording"
)

// Destination is where a person wants a copy of an export.
type Destination struct {
	// Path names the document, the zip or a folder. It is a folder if one exists there, if it ends in a slash,
	// or if the export is a folder for each chat and Path names no zip.
	Path string
	// Replace lets the copy take the place of files that are there.
	Replace bool
}

func (d Destination) isFolder() bool {
	info, err := os.Stat(d.Path)
	return err == nil && info.IsDir() || strings.HasSuffix(filepath.ToSlash(d.Path), "/")
}

// wantsZipAlone reports whether the copy is nothing but the zip.
func (d Destination) wantsZipAlone() bool { return isZip(d.Path) && !d.isFolder() }

// Apply completes a request with what d's name says: the document's name, its format if none was chosen, and whether to zip it.
// Call it once the request has its other fields. A document is named before it is written, since its last page,
// its signature and its manifest's timestamp would not outlive a change of name.
func (d Destination) Apply(request *Request) error {
	chosen := request.Format
	if chosen == "" && request.Sign {
		request.Format = PDF
	}
	format, err := parseFormat(string(request.Format))
	if err != nil {
		return err
	}
	request.Format = format
	if d.Path == "" || d.isFolder() {
		return nil
	}
	request.Zip = request.Zip || d.wantsZipAlone()
	if request.isCollection() {
		if formatOfFile(d.Path).Name != "" {
			return domain.Errorf(domain.InvalidRequest, "an export with a folder for each chat is not one %s file", filepath.Ext(d.Path)).
				WithHint("Give a folder or a zip as the output.")
		}
		return nil
	}
	request.Name = filepath.Base(d.Path)
	stem, extension := splitName(request.Name)
	suggested := formatOfFile(extension).Name
	switch {
	case extension == "":
	case d.wantsZipAlone():
		request.Name = stem + format.info().Extension
	case suggested == "":
		return domain.Errorf(domain.InvalidRequest, "an export is not written as %q: end the output's name in one of %v, or in a slash for a folder", extension, outputExtensions())
	case chosen != "" && format != suggested:
		return domain.Errorf(domain.InvalidRequest, "the output's name ends in %s, and the format is %s: change one of them", extension, format)
	default:
		request.Format = suggested
	}
	return checkName(request.Name)
}

// outputExtensions lists, without their dots, the endings that a destination's name may have.
func outputExtensions() []string {
	extensions := []string{zipExtension[1:]}
	for _, info := range Formats {
		if info.Name != Files {
			extensions = append(extensions, info.Extension[1:])
		}
	}
	slices.Sort(extensions)
	return extensions
}

// maxNameBytes leaves room, within a file system's 255 bytes, for the endings of a document's other files and of their drafts.
const maxNameBytes = 220

// checkName refuses a name that a document cannot have.
func checkName(name string) error {
	if len(name) > maxNameBytes {
		return domain.Errorf(domain.InvalidRequest, "the output's name is too long").WithHint("Choose another name.")
	}
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || !filepath.IsLocal(name) {
		return domain.Errorf(domain.InvalidRequest, "a manifest cannot list the name %q", name).WithHint("Choose another name.")
	}
	return nil
}

// CheckDestination refuses, before any work is done, a destination that [Report.CopyTo] would refuse afterwards.
// The request has been through [Destination.Apply].
func (s *Service) CheckDestination(ctx context.Context, selectors Selectors, request Request, d Destination) error {
	request, err := s.resolve(ctx, selectors, request)
	if err != nil {
		return err
	}
	name, err := s.expectedName(ctx, request)
	if err == nil {
		_, err = d.resolve(request, name)
	}
	return err
}

// expectedName is the name that the document or the index gets, if it is written now.
func (s *Service) expectedName(ctx context.Context, request Request) (name string, err error) {
	if request.Name != "" {
		return request.Name, nil
	}
	rules, err := s.cfg.Gate.Policy(ctx)
	if err != nil {
		return "", err
	}
	err = s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		if request.isCollection() {
			name = request.indexName(wording.In(rules.Language), at.Now.In(r.Zone()).Format(time.DateOnly))
			return nil
		}
		stem, err := request.documentStem(r, request.Chats(), at.Now)
		name = stem + request.Format.info().Extension
		return err
	})
	return name, err
}

// resolve returns the absolute path of the folder that gets the copy of a document called name, unless something is in the way.
func (d Destination) resolve(request Request, name string) (folder, error) {
	dir, err := filepath.Abs(d.Path)
	if err != nil {
		return "", err
	}
	if request.Name != "" || d.wantsZipAlone() {
		if info, err := os.Stat(dir); err == nil && !info.Mode().IsRegular() {
			return "", domain.Errorf(domain.InvalidRequest, "%s is neither a file nor a folder", d.Path)
		}
		dir = filepath.Dir(dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", domain.Errorf(domain.InvalidRequest, "the output's folder cannot be used: %v", err).WithHint("Choose another.")
	}
	isInTheWay := func(entry fs.DirEntry) bool {
		return belongsTo(name, entry.Name()) || request.Zip && entry.Name() == zipName(name)
	}
	if d.wantsZipAlone() {
		isInTheWay = func(entry fs.DirEntry) bool { return entry.Name() == filepath.Base(d.Path) }
	}
	if i := slices.IndexFunc(entries, isInTheWay); i >= 0 && !d.Replace {
		return "", errExists(filepath.Join(dir, entries[i].Name()))
	}
	return folder(dir), nil
}

// belongsTo reports whether the file called name is a document, one of its volumes, its manifest, the manifest's timestamp
// or its list of missing attachments.
func belongsTo(document, name string) bool {
	ending, isAfterName := strings.CutPrefix(name, document)
	if isAfterName && slices.Contains([]string{"", manifestExtension, manifestExtension + timestampExtension, missingSuffix}, ending) {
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
