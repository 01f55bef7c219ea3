package exports

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"wamcp/domain"
	"wamcp/exports/pdf"
	"wamcp/media"
)

const (
	// pdfMessages is the size of a volume. gofpdf holds the whole file in memory.
	pdfMessages = 10_000
	// previewFolder holds small copies of pictures until the PDF is written.
	previewFolder = ".previews"
	previewSide   = 720
)

// writePDF draws the messages. Only on request does it attach them as JSON, which no page shows.
func writePDF(ctx context.Context, w io.Writer, doc document) error {
	var entry *domain.Entry
	messages := func(yield func(domain.Message, error) bool) {
		for e, err := range doc.entries {
			if entry = cmp.Or(e, new(domain.Entry)); !yield(entry.Message, err) {
				return
			}
		}
	}
	options := pdf.Options{Language: doc.language, Complete: func(m *pdf.Message) (err error) {
		original := doc.originals[m.ID]
		m.FileNote = doc.words().Attachment(entry.File, entry.FileMissing, entry.TranscriptSkipped)
		m.Revisions = entry.Revisions
		if original.preview != "" {
			m.Preview, err = os.ReadFile(original.preview)
		}
		return err
	}}
	if doc.attachJSON {
		var attachment bytes.Buffer
		if err := writeJSON(ctx, &attachment, doc); err != nil {
			return err
		}
		options.Attachment = attachment.Bytes()
		options.AttachmentName = doc.name() + ".json"
	}
	missing, err := pdf.Write(ctx, w, doc.head, messages, options)
	runtime.GC() // otherwise the heap could reach twice this volume's peak before the next collection
	doc.onMissingGlyphs(missing)
	return err
}

// writePreview stores a small copy of a picture. If the picture cannot be read, the PDF only names its file.
func writePreview(t *task, file media.File, picture *original) error {
	t.decoding.Lock()
	defer t.decoding.Unlock()
	small, err := file.Picture(previewSide)
	if err != nil {
		return nil // the export goes on without it
	}
	picture.preview = t.folder.path(previewFolder + "/" + string(file.MessageID))
	if err := os.MkdirAll(filepath.Dir(picture.preview), 0o700); err != nil {
		return err
	}
	return os.WriteFile(picture.preview, small, 0o600)
}
