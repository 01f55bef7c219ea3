package media

import (
	"maps"
	"slices"
)

// dataExtensions are those of other files that no system runs and no browser scripts, though no stated type vouches for them.
var dataExtensions = []string{
	".jpeg", ".heif", ".tif", ".tiff", ".bmp", ".opus", ".oga", ".flac", ".avi", ".mkv", ".webm", ".mpeg",
	".rar", ".7z", ".gz", ".tar", ".odp", ".tsv", ".json", ".epub", ".ics", ".dwg", ".dxf", ".cdr", ".psd", ".p7s",
	".rem", ".ret", ".rec", ".dec", ".dbk", ".qif", // banks' batch files and statements, and the Receita's returns
}

// markupExtensions are harmless only if the content is.
var markupExtensions = []string{".xml", ".ofx"}

// IsKnownExtension reports whether some file may keep an extension, which is in lower case and has its dot.
func IsKnownExtension(named string) bool {
	return slices.Contains(markupExtensions, named) || slices.Contains(dataExtensions, named) || slices.Contains(slices.Collect(maps.Values(extensions)), named)
}

// MayKeep reports whether a copy of f may end in the extension that its sender gave it. The rule is that of [File.Extension].
func (f File) MayKeep(named string) (bool, error) {
	if !slices.Contains(markupExtensions, named) {
		return IsKnownExtension(named), nil
	}
	kept, err := f.ifOnlyData(named, "")
	return kept != "", err
}

// StatedExtension returns what [File.Extension] gives any file of a stated type, or "" if that depends on the file.
func StatedExtension(mimeType string) string {
	if stated := extension(mimeType); stated != ".bin" && stated != ".txt" {
		return stated
	}
	return ""
}
