// Package pdf writes a conversation as an A4 document.
//
// gofpdf serves only as a low-level writer, behind canvas: its own text layout panics on emoji
// and reverses Arabic. A typesetter turns text into lines, lines become rows, and a document
// flows rows over pages.
package pdf

import (
	"context"
	"fmt"
	"io"
	"iter"

	"wamcp/domain"
	"wamcp/exports/wording"
)

// Options are the choices that a transcript does not settle.
type Options struct {
	// Language is that of the labels. The default is Portuguese.
	Language domain.Language
}

// Report tells what was written.
type Report struct {
	Pages int
	// MissingGlyphs are the first 50 distinct characters that no font could draw.
	// They show as boxes, and can still be searched and copied.
	MissingGlyphs []string
}

// Write draws a cover from head, and then messages, which come oldest first. All times are shown
// in the zone that they carry. The count on the cover is that of the messages drawn.
//
// The document is built in memory, so w receives nothing if messages yields an error or ctx ends;
// that error is returned. Calls share no state and may run concurrently.
func Write(ctx context.Context, w io.Writer, head domain.Heading, messages iter.Seq2[domain.Message, error], opts Options) (_ Report, err error) {
	defer func() { // untrusted text meets whatever fonts are installed, inside libraries that are known to panic
		if cause := recover(); cause != nil {
			err = fmt.Errorf("drawing the PDF: %v", cause)
		}
	}()
	doc := newDocument(head, wording.In(opts.Language))
	chat := newConversation(doc)
	doc.cover(&chat.activity)
	for m, err := range messages {
		if err != nil {
			return Report{}, err
		}
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		chat.add(m)
	}
	chat.end()
	doc.finish()
	file, err := doc.canvas.file()
	if err != nil {
		return Report{}, err
	}
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	if _, err := w.Write(file); err != nil {
		return Report{}, err
	}
	return Report{Pages: doc.canvas.pages(), MissingGlyphs: doc.setter.missing}, nil
}
