package exports

import (
	"bytes"
	"context"
	"io"
	"os"
	"runtime"

	"wamcp/domain"
	"wamcp/exports/pdf"
)

// writePDF draws the messages. Only on request does it attach them as JSON, which no page shows.
func writePDF(ctx context.Context, w io.Writer, doc document) error {
	options := pdf.Options{
		Language:  doc.language,
		Revisions: doc.revisionsOf,
		Original: func(m domain.Message) (shown pdf.Original, err error) {
			original := doc.originals.of(m.ID)
			if shown.Note = doc.words().Attachment(original.Path, original.absence, doc.transcripts[m.ID]); original.preview != "" {
				shown.JPEG, err = os.ReadFile(original.preview)
			}
			return shown, err
		},
	}
	if doc.attachJSON {
		var twin bytes.Buffer
		if err := writeJSON(ctx, &twin, doc); err != nil {
			return err
		}
		options.Twin = twin.Bytes()
		options.TwinName = doc.name() + ".json"
	}
	report, err := pdf.Write(ctx, w, doc.head, doc.messages, options)
	runtime.GC() // or the next volume could grow to twice this one's peak before any is collected
	doc.lacks(report.MissingGlyphs)
	return err
}
