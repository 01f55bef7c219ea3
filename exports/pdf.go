package exports

import (
	"bytes"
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
	// shortPDF is how many messages leave too little garbage to be worth a collection.
	shortPDF = 2000
	// previewFolder holds small copies of pictures until the PDF is written.
	previewFolder = ".previews"
	previewSide   = 720
)

// writePDF draws the messages. Only on request does it attach them as JSON, which no page shows.
func writePDF(ctx context.Context, w io.Writer, doc document) error {
	options := pdf.Options{Language: doc.language, Kit: doc.kit, Preview: func(e *domain.Entry) ([]byte, error) {
		if preview := doc.originals[e.ID].preview; preview != "" {
			return os.ReadFile(preview)
		}
		return nil, nil
	}}
	if doc.attachJSON {
		var attachment bytes.Buffer
		if err := writeJSON(ctx, &attachment, doc); err != nil {
			return err
		}
		options.Attachment = attachment.Bytes()
		options.AttachmentName = doc.name() + ".json"
	}
	missing, err := pdf.Write(ctx, w, doc.head, doc.entries, options)
	if doc.head.MessageCount > shortPDF || len(doc.originals) > 0 {
		runtime.GC() // otherwise the heap could reach twice this volume's peak before the next collection
	}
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
