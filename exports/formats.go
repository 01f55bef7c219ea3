package exports

import (
	"cmp"
	"context"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/media"
)

// Format is the name of a format, as requests give it and records store it.
type Format string

// The formats that other packages ask for. JSON is the default.
const (
	JSON Format = "json"
	PDF  Format = "pdf"
	// Files is the attachments alone.
	Files Format = "files"
)

// Formats defines every format, in the order in which front ends offer them.
var Formats = []FormatInfo{
	{Name: JSON, Title: "JSON", Extension: ".json", MediaType: "application/json", write: writeJSON, volumeSize: math.MaxInt},
	{Name: PDF, Title: "PDF", Extension: ".pdf", MediaType: "application/pdf", write: writePDF, volumeSize: pdfMessages, binary: true, preparePicture: writePreview},
	{Name: "html", Title: "HTML", Extension: ".html", MediaType: "text/html", write: writeHTML, volumeSize: htmlMessages, IncludesMedia: true, preparePicture: preparePagePicture},
	{Name: "csv", Title: "CSV", Extension: ".csv", MediaType: "text/csv", write: writeCSV, volumeSize: csvMessages},
	{Name: "txt", Title: "text", Extension: ".txt", MediaType: "text/plain", write: writeText, volumeSize: math.MaxInt},
	{Name: Files, Title: "files", IncludesMedia: true},
}

// FormatInfo defines a format. The fields after volumeSize are optional.
// [Files] is no document, and so has no extension, media type, writer or volumes.
type FormatInfo struct {
	Name Format
	// Title is the format's name in a sentence.
	Title                string
	Extension, MediaType string
	write                func(ctx context.Context, w io.Writer, doc document) error
	// volumeSize is the most messages in one file.
	volumeSize int

	// IncludesMedia is the default of [Request.IncludeMedia].
	IncludesMedia bool
	binary        bool
	// preparePicture adds to an attached picture what write needs to show it.
	preparePicture func(t *task, file media.File, picture *original) error
}

// findFormat returns the zero FormatInfo if no format matches.
func findFormat(matches func(FormatInfo) bool) FormatInfo {
	if i := slices.IndexFunc(Formats, matches); i >= 0 {
		return Formats[i]
	}
	return FormatInfo{}
}

func (f Format) info() FormatInfo {
	return findFormat(func(info FormatInfo) bool { return info.Name == f })
}

// formatOfFile goes by the extension of a file's name.
func formatOfFile(name string) FormatInfo {
	return findFormat(func(info FormatInfo) bool {
		return info.Name != Files && strings.EqualFold(info.Extension, filepath.Ext(name))
	})
}

// MediaType returns the type of one of an export's files, by its name.
func MediaType(name string) (mediaType string, isText bool) {
	if filepath.Ext(name) == manifestExtension {
		return "text/plain", true
	}
	if isZip(name) {
		return "application/zip", false
	}
	info := formatOfFile(name)
	return cmp.Or(info.MediaType, "application/octet-stream"), info.Name != "" && !info.binary
}

// parseFormat returns the format with a name, or JSON if the name is empty.
func parseFormat(name string) (Format, error) {
	format := cmp.Or(Format(strings.ToLower(name)), JSON)
	if format.info().Name == "" {
		return "", errUnknownFormat()
	}
	return format, nil
}

func errUnknownFormat() error {
	return domain.Errorf(domain.InvalidRequest, "the format must be one of %v", sortedFormats()).WithHint("Leave it out for json.")
}

func sortedFormats() (names []Format) {
	for _, info := range Formats {
		names = append(names, info.Name)
	}
	slices.Sort(names)
	return names
}
