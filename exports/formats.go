package exports

import (
	"cmp"
	"context"
	"io"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/exports/pdf"
)

// Format is a kind of file, and its extension.
type Format string

// The formats.
const (
	JSON Format = "json"
	PDF  Format = "pdf"
)

// document is what every format is written from. Its messages come oldest first.
type document struct {
	head     domain.Heading
	messages iter.Seq2[domain.Message, error]
	language domain.Language
}

// writer writes one format.
type writer struct {
	write func(ctx context.Context, w io.Writer, doc document, result *Result) error
	// usual and most are the default and the greatest number of messages.
	usual, most int
}

var writers = map[Format]writer{
	JSON: {writeJSON, 1_000_000, 10_000_000},
	// gofpdf holds a whole document in memory.
	PDF: {writePDF, 20_000, 100_000},
}

func writePDF(ctx context.Context, w io.Writer, doc document, result *Result) error {
	report, err := pdf.Write(ctx, w, doc.head, doc.messages, pdf.Options{Language: doc.language})
	result.MissingGlyphs = report.MissingGlyphs
	return err
}

// ChooseFormat returns the format with a name or, given none, the one that a file name suggests, or else JSON.
func ChooseFormat(name, file string) (Format, error) {
	suggested := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(file), ".")))
	if _, known := writers[suggested]; !known {
		suggested = JSON
	}
	format := cmp.Or(Format(strings.ToLower(name)), suggested)
	if _, known := writers[format]; !known {
		return "", domain.Errorf(domain.InvalidRequest, "the format must be one of %v", slices.Sorted(maps.Keys(writers)))
	}
	return format, nil
}
