// Package pdf writes a conversation as an A4 document in PDF/A-3u.
//
// gofpdf serves only as a low-level writer, behind canvas: its own text layout panics on emoji
// and reverses Arabic. A typesetter turns text into lines, lines become rows, and a document
// flows rows over pages. repack then finishes gofpdf's file.
package pdf

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"wamcp/domain"
	"wamcp/exports/wording"
)

// Options are the choices for one document.
type Options struct {
	// Language is the labels' language. The default is Portuguese.
	Language domain.Language
	// Preview, if set, gives a small JPEG of an entry's picture, or nil. We must have encoded it: gofpdf does not check it.
	Preview func(*domain.Entry) ([]byte, error)
	// Attachment, if set, is JSON that is attached to the document under the name AttachmentName.
	Attachment     []byte
	AttachmentName string
	// Kit, if set, makes a series of documents quicker.
	Kit *Kit
}

// Write draws a cover from head, then the entries, chat by chat and oldest first, and then the endnotes. All times are shown
// in the zone that they carry. The count on the cover is that of the messages drawn.
// missing has the first 50 characters that no font could draw. They show as boxes, and can still be searched.
//
// The document is built in memory, so w receives nothing if entries yields an error or ctx ends;
// that error is returned. Calls that share no kit may run concurrently.
func Write(ctx context.Context, w io.Writer, head domain.Heading, entries iter.Seq2[*domain.Entry, error], opts Options) (missing []string, err error) {
	defer func() { // untrusted text meets whatever fonts are installed, inside libraries that are known to panic
		if cause := recover(); cause != nil {
			err = fmt.Errorf("drawing the PDF: %v", cause)
		}
	}()
	doc := newDocument(head, wording.In(opts.Language), cmp.Or(opts.Kit, new(Kit)))
	chat := conversation{document: doc, parts: head.Parts(), positions: map[domain.MessageID]int{}, phones: wording.IdentifyingPhones(head.Participants)}
	doc.cover(&chat.activity, opts.Attachment != nil)
	for e, err := range entries {
		var preview []byte
		if err == nil && opts.Preview != nil {
			preview, err = opts.Preview(e)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		chat.add(e, preview)
	}
	chat.end()
	doc.endnotes()
	doc.finish()
	file, err := doc.canvas.file(opts)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	_, err = w.Write(file)
	return doc.setter.missing, err
}
