package exports

import (
	"bytes"
	"context"
	"io"
	"os"

	"wamcp/domain"
	"wamcp/exports/pdf"
)

// writePDF attaches the same messages as JSON, which is the exact record.
func writePDF(ctx context.Context, w io.Writer, doc document) error {
	var twin bytes.Buffer
	if err := writeJSON(ctx, &twin, doc); err != nil {
		return err
	}
	report, err := pdf.Write(ctx, w, doc.head, doc.messages, pdf.Options{
		Language: doc.language, Twin: twin.Bytes(), TwinName: doc.name + ".json",
		Original: func(m domain.Message) (shown pdf.Original, err error) {
			original := doc.originals.of(m.ID)
			if shown.Note = doc.words().Original(original.Path, original.absence); original.preview != "" {
				shown.JPEG, err = os.ReadFile(original.preview)
			}
			return shown, err
		},
	})
	doc.lacks(report.MissingGlyphs)
	return err
}
