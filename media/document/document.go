// Package document reads the text of Office and OpenDocument files, plain text and contact cards.
// A table comes out as a line for each row, with tabs between its cells.
package document

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// maxUnpacked bounds the XML that is read from one file.
const maxUnpacked = 128 << 20

// The reasons, besides damage, for which a file is refused.
var (
	ErrUnknown  = errors.New("not a known kind of document")
	ErrTooLarge = errors.New("the document is too large")
	errFull     = errors.New("enough text was read")
)

// Office reads a DOCX, XLSX, PPTX or OpenDocument file, and names its format.
// It stops soon after the text passes limit bytes.
func Office(file io.ReaderAt, size int64, limit int) (text, format string, err error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return "", "", err
	}
	p := &parts{archive: archive, budget: maxUnpacked, out: output{limit: limit}}
	switch {
	case p.has("word/document.xml"):
		format, err = "docx", p.readWord()
	case p.has("xl/workbook.xml"):
		format, err = "xlsx", p.readWorkbook()
	case p.has("ppt/presentation.xml"):
		format, err = "pptx", p.readSlides()
	case p.has("content.xml") && p.has("mimetype"):
		format, err = "opendocument", p.walk("content.xml", (&openDocument{out: &p.out}).visit)
	default:
		err = ErrUnknown
	}
	if err != nil && !errors.Is(err, errFull) {
		return "", "", err
	}
	return p.out.text.String() + p.out.row.String(), format, nil // the limit may have cut a row short
}

// parts is a zip of XML files that is being read.
type parts struct {
	archive *zip.Reader
	budget  uint64
	out     output
}

func (p *parts) has(name string) bool {
	return slices.ContainsFunc(p.archive.File, func(f *zip.File) bool { return f.Name == name })
}

// open relies on archive/zip, which fails a file that outgrows its stated size.
func (p *parts) open(name string) (fs.File, error) {
	file, err := p.archive.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && uint64(info.Size()) > p.budget {
		err = ErrTooLarge
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	p.budget -= uint64(info.Size())
	return file, nil
}

// decode reads a part into value, which a part that is absent leaves as it is.
func (p *parts) decode(name string, value any) error {
	if !p.has(name) {
		return nil
	}
	file, err := p.open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return xml.NewDecoder(file).Decode(value)
}

// walk visits each token of a part, until there is enough text.
func (p *parts) walk(name string, visit func(*xml.Decoder, xml.Token) error) error {
	file, err := p.open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	for decoder := xml.NewDecoder(file); !p.out.isFull(); {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(decoder, token)
		}
		if err != nil {
			return err
		}
	}
	return errFull
}

// targets maps the relationship IDs of a part in dir to the names of other parts.
func (p *parts) targets(dir, part string) (map[string]string, error) {
	var list struct {
		Relationships []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := p.decode(dir+"/_rels/"+part+".rels", &list)
	targets := map[string]string{}
	for _, r := range list.Relationships {
		name, isAbsolute := strings.CutPrefix(r.Target, "/")
		if !isAbsolute {
			name = dir + "/" + name
		}
		targets[r.ID] = name
	}
	return targets, err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// reference is an element that points to another part.
type reference struct {
	Attributes []xml.Attr `xml:",any,attr"`
}

// id is the relationship's ID, whose namespace differs between the strict and the usual format.
func (r reference) id() string {
	for _, a := range r.Attributes {
		if a.Name.Local == "id" && a.Name.Space != "" {
			return a.Value
		}
	}
	return ""
}
