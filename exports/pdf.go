package exports

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"runtime"

	"wamcp/domain"
	"wamcp/exports/pdf"
)

// writePDF attaches the same messages as JSON, which is the exact record.
func writePDF(ctx context.Context, w io.Writer, doc document) error {
	volume := make([]domain.Message, 0, doc.head.MessageCount) // read once, for both
	for m, err := range doc.messages {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		volume = append(volume, m)
	}
	doc.messages = func(yield func(domain.Message, error) bool) {
		for i := 0; i < len(volume) && yield(volume[i], nil); i++ {
		}
	}
	var twin bytes.Buffer
	if err := writeJSON(ctx, &twin, doc); err != nil {
		return err
	}
	report, err := pdf.Write(ctx, w, doc.head, doc.messages, pdf.Options{
		Language: doc.language, Twin: twin.Bytes(), TwinName: doc.name + ".json",
		Original: func(m domain.Message) (shown pdf.Original, err error) {
			original := doc.originals.of(m.ID)
			if shown.Note = doc.words().Attachment(original.Path, original.absence, doc.transcripts[m.ID]); original.preview != "" {
				shown.JPEG, err = os.ReadFile(original.preview)
			}
			return shown, err
		},
	})
	runtime.GC() // or the next volume could grow to twice this one's peak before any is collected
	doc.lacks(report.MissingGlyphs)
	return err
}
