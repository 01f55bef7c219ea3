// Package pdf writes a conversation as an A4 document.
//
// gofpdf serves only as a low-level writer, behind canvas: its own text layout panics on emoji
// and reverses Arabic. A typesetter turns text into lines, lines become rows, and a document
// flows rows over pages. repack then finishes gofpdf's file.
package pdf

import (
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
	// Original, if set, says what the export holds of a message's attachment.
	Original func(domain.Message) (Original, error)
	// Revisions, if set, gives the wordings that a message has had, oldest first.
	Revisions func(domain.Message) ([]domain.Revision, error)
	// Attachment, if set, is attached to the document under the name AttachmentName.
	Attachment     []byte
	AttachmentName string
}

// Original is what is shown of an attachment's file.
type Original struct {
	// Note says where the file is, and why it or its transcript is missing.
	Note string
	// JPEG is a small copy of a picture, or nil. It must be of our own encoding: gofpdf does not check it.
	JPEG []byte
}

// item is a message with what [Options] add to it.
type item struct {
	domain.Message
	original  Original
	revisions []domain.Revision
}

func (opts Options) item(m domain.Message) (it item, err error) {
	it.Message = m
	if opts.Original != nil {
		if it.original, err = opts.Original(m); err != nil {
			return it, err
		}
	}
	if opts.Revisions != nil {
		it.revisions, err = opts.Revisions(m)
	}
	return it, err
}

// Report describes the written document.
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
	doc.cover(&chat.activity, opts.Attachment != nil)
	for m, err := range messages {
		if err != nil {
			return Report{}, err
		}
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		it, err := opts.item(m)
		if err != nil {
			return Report{}, err
		}
		chat.add(it)
	}
	chat.end()
	doc.finish()
	pages := doc.canvas.pages()
	file, err := doc.canvas.file(opts.AttachmentName, opts.Attachment)
	if err != nil {
		return Report{}, err
	}
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	if _, err := w.Write(file); err != nil {
		return Report{}, err
	}
	return Report{Pages: pages, MissingGlyphs: doc.setter.missing}, nil
}
