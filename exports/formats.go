package exports

import (
	"cmp"
	"context"
	"io"
	"maps"
	"math"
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

// parseFormat returns the format with a name, or JSON given none.
func parseFormat(name string) (Format, error) {
	format := cmp.Or(Format(strings.ToLower(name)), JSON)
	if _, known := writers[format]; !known {
		return "", domain.Errorf(domain.InvalidRequest, "the format must be one of %v", allFormats()).WithHint("Leave it out for json.")
	}
	return format, nil
}

func allFormats() []Format { return slices.Sorted(maps.Keys(writers)) }
