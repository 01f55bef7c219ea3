package document

import (
	"encoding/xml"
	"strconv"
	"strings"
)

// openDocument reads a text, a spreadsheet or a presentation. Cells hold their values as shown.
type openDocument struct {
	out        *output
	isSheet    bool
	slides     int
	paragraphs int // that are open
	// repeats holds, for each open row and cell, how many equal ones it stands for.
	repeats []int
}

func (d *openDocument) visit(decoder *xml.Decoder, token xml.Token) error {
	switch token := token.(type) {
	case xml.CharData:
		if d.paragraphs > 0 {
			d.out.write(string(token))
		}
	case xml.StartElement:
		return d.start(decoder, token)
	case xml.EndElement:
		switch token.Name.Local {
		case "p", "h":
			d.paragraphs--
			d.out.write("\n")
		case "table-row":
			d.out.closeRow(d.popRepeats())
		case "table-cell", "covered-table-cell":
			d.out.closeCell(d.popRepeats())
		}
	}
	return nil
}

func (d *openDocument) start(decoder *xml.Decoder, element xml.StartElement) error {
	count := func(name string) int {
		n, _ := strconv.Atoi(attribute(element, name)) // absent means one
		return max(n, 1)
	}
	switch element.Name.Local {
	case "annotation", "tracked-changes", "binary-data":
		return decoder.Skip()
	case "spreadsheet":
		d.isSheet = true
	case "table":
		if d.isSheet {
			d.out.heading(attribute(element, "name"))
		}
	case "page":
		d.slides++
		d.out.heading("Slide " + strconv.Itoa(d.slides))
	case "p", "h":
		d.paragraphs++
	case "s":
		d.out.write(strings.Repeat(" ", min(count("c"), 80)))
	case "note-citation", "note-body":
		d.out.write(" ")
	case "tab":
		d.out.write("\t")
	case "line-break":
		d.out.write("\n")
	case "table-row":
		d.repeats = append(d.repeats, count("number-rows-repeated"))
	case "table-cell", "covered-table-cell":
		d.repeats = append(d.repeats, count("number-columns-repeated"))
		d.out.openCell()
	}
	return nil
}

// popRepeats always finds one, since the decoder refuses an end without its start.
func (d *openDocument) popRepeats() (times int) {
	last := len(d.repeats) - 1
	times, d.repeats = d.repeats[last], d.repeats[:last]
	return times
}
