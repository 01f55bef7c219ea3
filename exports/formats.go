package exports

import (
	"cmp"
	"context"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
)

// Format is a kind of file, and its extension.
type Format string

// The formats.
const (
	JSON Format = "json"
	PDF  Format = "pdf"
	HTML Format = "html"
	CSV  Format = "csv"
	Text Format = "txt"
)

// writer writes one format.
type writer struct {
	write func(ctx context.Context, w io.Writer, doc document) error
	// volume is the most messages in one file.
	volume int
}

var writers = map[Format]writer{
	JSON: {writeJSON, math.MaxInt},
	Text: {writeText, math.MaxInt},
	CSV:  {writeCSV, 1_000_000}, // a spreadsheet holds 1,048,576 rows
	HTML: {writeHTML, 10_000},   // a browser lays out the whole page
	PDF:  {writePDF, 10_000},    // gofpdf holds the whole file in memory
}

// ChooseFormat returns the format with a name or, given none, the one that a file name suggests, or else JSON.
func ChooseFormat(name, file string) (Format, error) {
	suggested := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(file), ".")))
	if _, known := writers[suggested]; !known {
		suggested = JSON
	}
	format := cmp.Or(Format(strings.ToLower(name)), suggested)
	if _, known := writers[format]; !known {
		return "", domain.Errorf(domain.InvalidRequest, "the format must be one of %v", slices.Sorted(maps.Keys(writers))).WithHint("Leave it out for json.")
	}
	return format, nil
}
