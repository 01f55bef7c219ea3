// Package document reads the text of Office and OpenDocument files, plain text, XML and contact cards.
// A table comes out as a line for each row, with tabs between its cells, and struck-out text between tildes.
// A reading's note says what the file holds besides its text.
package document

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"wamcp/domain"
)

// The reasons, besides damage, for which a file is refused.
var (
	ErrUnknown      = errors.New("not a known kind of document")
	ErrTooLarge     = errors.New("the document is too large")
	ErrTooIntricate = errors.New("the document has too many elements, or they lie too deep")
	ErrTooManyFiles = errors.New("the zip holds too many files")
	ErrPassword     = errors.New("the document needs a password")
	errFull         = errors.New("enough text was read")
)

// UnreadKind is the error for a zip that is one file of a kind that is not read. It is the kind's name, with its article.
type UnreadKind string

func (k UnreadKind) Error() string { return string(k) }

// Office reads a DOCX, XLSX, PPTX or OpenDocument file. A zip of separate files is [ErrUnknown].
// It stops soon after the text passes limit bytes.
func Office(file io.ReaderAt, size int64, limit int) (domain.Reading, error) {
	archive, err := OpenZip(file, size)
	if err != nil {
		return domain.Reading{}, err
	}
	p := newParts(archive, limit)
	format, err := p.read()
	if err != nil && !errors.Is(err, errFull) {
		return domain.Reading{}, err
	}
	text := p.out.finish()
	return domain.Reading{Text: text, Processor: format, Note: p.out.notes.String()}, nil
}

func (p *parts) read() (format string, err error) {
	if p.has("mimetype") && (p.has("content.xml") || p.has("encrypted-package")) {
		return "opendocument", p.readOpenDocument()
	}
	main, err := p.mainPart()
	switch name := strings.ToLower(path.Base(main)); {
	case err != nil:
		return "", err
	case strings.HasPrefix(name, "document") && path.Ext(name) == ".xml" && !p.has("visio/document.xml"):
		return "docx", p.readWord(main)
	case name == "workbook.bin":
		return "", UnreadKind("a binary Excel workbook (XLSB)")
	case strings.HasPrefix(name, "workbook"):
		return "xlsx", p.readWorkbook(main)
	case strings.HasPrefix(name, "presentation"):
		return "pptx", p.readSlides(main)
	case p.has("[Content_Types].xml"):
		return "", UnreadKind("a package such as a Visio drawing or an XPS document")
	case p.has("AndroidManifest.xml"):
		return "", UnreadKind("an Android app (APK)")
	case p.has("Index/Document.iwa"):
		return "", UnreadKind("a document of Apple's Pages, Numbers or Keynote")
	}
	return "", ErrUnknown
}

// mainPart names the part that an Office file starts from, or is "". Word on the web calls it document2.xml.
func (p *parts) mainPart() (string, error) {
	usual := []string{"word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"}
	if i := slices.IndexFunc(usual, p.has); i >= 0 {
		return usual[i], nil
	}
	related, err := p.relationships("")
	return related.first("officeDocument"), err
}
