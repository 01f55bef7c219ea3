package wording

import "wamcp/domain"

// Note is a passage that follows a document's last message.
type Note struct {
	Title string
	Lines []NoteLine
}

// NoteLine is a paragraph, or a command to be typed, which must be shown exactly and in a fixed-width font.
type NoteLine struct {
	Text      string
	IsCommand bool
}

// Endnotes are what a document says after its last message. Call it only then, when a redaction's counts are whole.
func (w Words) Endnotes(head domain.Heading) (notes []Note) {
	if head.Redaction != nil {
		notes = append(notes, w.removed(head))
	}
	return append(notes, w.checking(head))
}

// checking tells a reader how to check the document without wamcp.
func (w Words) checking(head domain.Heading) Note {
	return Note{Title: "SHA-256", Lines: []NoteLine{{Text: "sha256sum -c " + head.Seals.Manifest, IsCommand: true}}}
}
