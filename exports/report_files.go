package exports

import (
	"path/filepath"

	"wamcp/domain"
)

// NameOf is the path of one of a report's files from the export's folder, with forward slashes.
func (r Result) NameOf(file File) string { return r.relative(file).Path }

// FileNamed finds one of a report's files by [Result.NameOf], or by the last part of that if no other file shares it.
func (r Result) FileNamed(name string) (File, error) {
	var alike []File
	for _, file := range r.Files {
		if r.NameOf(file) == name {
			return file, nil
		}
		if filepath.Base(file.Path) == name {
			alike = append(alike, file)
		}
	}
	switch len(alike) {
	case 0:
		return File{}, domain.Errorf(domain.NotFound, "the export lists no file of that name").WithRemedy(ListFiles)
	case 1:
		return alike[0], nil
	}
	return File{}, domain.Errorf(domain.Ambiguous, "the export has several files of that name").WithHint("Give its folder too, as in %q.", r.NameOf(alike[0]))
}

// IsCollection reports whether the export is a folder for each chat with an index, and not one document.
func (h Heading) IsCollection() bool { return h.Request.isCollection() }

// NamesAreContent reports whether the export's files have the names that their senders gave them, which may say as much as a message.
func (h Heading) NamesAreContent() bool { return h.Format == Files }
