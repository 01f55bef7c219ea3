package document

import (
	"cmp"
	"encoding/xml"
	"io/fs"
	"strconv"
)

// readWord reads the body with tracked changes accepted, and then the notes, headers and footers.
func (p *parts) readWord() error {
	for _, pattern := range []string{"document", "footnotes", "endnotes", "header*", "footer*"} {
		names, _ := fs.Glob(p.archive, "word/"+pattern+".xml") // only a malformed pattern fails
		for _, name := range names {
			if err := p.walk(name, p.visitRuns); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *parts) readSlides() error {
	var presentation struct {
		Slides []reference `xml:"sldIdLst>sldId"`
	}
	err := p.decode("ppt/presentation.xml", &presentation)
	targets, targetsErr := p.targets("ppt", "presentation.xml")
	if err := cmp.Or(err, targetsErr); err != nil {
		return err
	}
	for i, slide := range presentation.Slides {
		p.out.heading("Slide " + strconv.Itoa(i+1))
		if err := p.walk(targets[slide.id()], p.visitRuns); err != nil {
			return err
		}
	}
	return nil
}

// visitRuns serves Word and PowerPoint, which give their paragraphs and tables the same names.
func (p *parts) visitRuns(decoder *xml.Decoder, token xml.Token) (err error) {
	switch element := token.(type) {
	case xml.StartElement:
		switch element.Name.Local {
		case "Fallback", "moveFrom", "del", "pPr", "lstStyle": // second copies, what was removed, and tab stops
			return decoder.Skip()
		case "t":
			var text string
			err = decoder.DecodeElement(&text, &element)
			p.out.write(text)
		case "tab":
			p.out.write("\t")
		case "br", "cr":
			p.out.write("\n")
		case "noBreakHyphen":
			p.out.write("-")
		case "tc":
			p.out.openCell()
		}
	case xml.EndElement:
		switch element.Name.Local {
		case "p":
			p.out.write("\n")
		case "tc":
			p.out.closeCell(1)
		case "tr":
			p.out.closeRow(1)
		}
	}
	return err
}
