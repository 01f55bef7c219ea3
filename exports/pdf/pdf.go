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
	// Complete, if set, fills in the fields that a Message adds to a [domain.Message].
	Complete func(*Message) error
	// Attachment, if set, is JSON that is attached to the document under the name AttachmentName.
	Attachment     []byte
	AttachmentName string
}

// Message is a message with what an export adds to it.
type Message struct {
	domain.Message
	// FileNote says where the attachment is, and why it or its transcript is missing.
	FileNote string
	// Preview is a small JPEG of a picture, or nil. We must have encoded it: gofpdf does not check it.
	Preview []byte
	// Revisions are the wordings that the message has had, oldest first.
	Revisions []domain.Revision
}

// Write draws a cover from head, and then messages, which come oldest first. All times are shown
// in the zone that they carry. The count on the cover is that of the messages drawn.
// missing has the first 50 characters that no font could draw. They show as boxes, and can still be searched.
//
// The document is built in memory, so w receives nothing if messages yields an error or ctx ends;
// that error is returned. Calls share no state and may run concurrently.
func Write(ctx context.Context, w io.Writer, head domain.Heading, messages iter.Seq2[domain.Message, error], opts Options) (missing []string, err error) {
	defer func() { // untrusted text meets whatever fonts are installed, inside libraries that are known to panic
		if cause := recover(); cause != nil {
			err = fmt.Errorf("drawing the PDF: %v", cause)
		}
	}()
	doc := newDocument(head, wording.In(opts.Language))
	chat := conversation{document: doc, positions: map[domain.MessageID]int{}, phones: wording.IdentifyingPhones(head.Participants)}
	doc.cover(&chat.activity, opts.Attachment != nil)
	for m, err := range messages {
		message := Message{Message: m}
		if err == nil && opts.Complete != nil {
			err = opts.Complete(&message)
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		chat.add(message)
	}
	chat.end()
	doc.finish()
	file, err := doc.canvas.file(opts)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	_, err = w.Write(file)
	return doc.setter.missing, err
}
