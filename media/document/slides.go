package document

import (
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
)

func (p *parts) readSlides(main string) error {
	var presentation struct {
		Slides []reference `xml:"sldIdLst>sldId"`
	}
	related, err := p.relationships(main)
	if err := cmp.Or(err, p.decode(main, &presentation)); err != nil {
		return err
	}
	targets := related.targets()
	for i, slide := range presentation.Slides {
		related, err := p.walkLinked(targets[slide.id()], &drawingReader{out: p.out, title: "Slide " + strconv.Itoa(i+1)})
		if err != nil {
			return err
		}
		if related.first("comments") != "" {
			p.out.notes.omit(comments)
		}
		if err := p.noteSpeakerNotes(related.first("notesSlide")); err != nil {
			return err
		}
	}
	return nil
}

// noteSpeakerNotes looks into a slide's page of notes, which is often there and empty.
func (p *parts) noteSpeakerNotes(name string) error {
	var page struct {
		Shapes []struct {
			Place struct {
				Type string `xml:"type,attr"`
			} `xml:"nvSpPr>nvPr>ph"`
			Runs []string `xml:"txBody>p>r>t"`
		} `xml:"cSld>spTree>sp"`
	}
	err := p.decode(name, &page)
	for _, shape := range page.Shapes {
		if cmp.Or(shape.Place.Type, "body") == "body" && strings.TrimSpace(strings.Join(shape.Runs, "")) != "" {
			p.out.notes.omit(speakerNotes)
		}
	}
	return err
}

// drawingReader reads a slide, or the shapes that lie over a sheet.
type drawingReader struct {
	out   *output
	title string // of a slide
	// levels and counter are those of the open shape.
	levels  listLevels
	counter listCounter
	// paragraph is the open one's, until its label is written.
	paragraph          *drawingParagraph
	isStruck, isRaised bool
}

type drawingParagraph struct {
	Depth    int `xml:"lvl,attr"`
	Numbered *struct {
		Scheme string `xml:"type,attr"`
		Start  int    `xml:"startAt,attr"`
	} `xml:"buAutoNum"`
	Bullet *struct{} `xml:"buChar"`
}

func (d *drawingReader) start(decoder *xml.Decoder, element xml.StartElement) (err error) {
	switch name := element.Name.Local; name {
	case "Fallback", "lstStyle": // second copies, and the properties of levels
		return decoder.Skip()
	case "sld":
		d.out.heading(d.title, !isTrue(cmp.Or(attribute(element, "show"), "true")))
	case "cNvPr":
		return d.skipHiddenShape(decoder, element)
	case "txBody":
		d.counter = listCounter{}
	case "p":
		d.paragraph = &drawingParagraph{}
	case "pPr":
		d.paragraph = &drawingParagraph{}
		return decoder.DecodeElement(d.paragraph, &element)
	case "r", "fld":
		d.isStruck, d.isRaised = false, false
	case "rPr":
		d.isStruck = cmp.Or(attribute(element, "strike"), "noStrike") != "noStrike"
		d.isRaised = isAboveLine(attribute(element, "baseline"))
	case "t":
		var text string
		if err = decoder.DecodeElement(&text, &element); text != "" {
			d.writeLabel()
			d.out.writeRun(d.out.raised(text, d.isRaised), d.isStruck)
		}
	case "br":
		d.out.write("\n")
	case "tc":
		d.out.openCell()
	default:
		d.out.notes.omit(drawn(name))
	}
	return err
}

// skipHiddenShape leaves the element that names a hidden shape, the one around that, and the shape itself.
func (d *drawingReader) skipHiddenShape(decoder *xml.Decoder, element xml.StartElement) error {
	if !isTrue(attribute(element, "hidden")) || d.out.depth > 0 {
		return nil
	}
	d.out.notes.omit(hiddenShapes)
	return cmp.Or(decoder.Skip(), decoder.Skip(), decoder.Skip())
}

func (d *drawingReader) end(name string) {
	switch name {
	case "p":
		d.out.write("\n")
	case "tc":
		d.out.closeCell(1)
	case "tr":
		d.out.closeRow(1)
	}
}

// writeLabel writes the number or bullet that a paragraph itself asks for. One that is not numbered ends the count of its level.
func (d *drawingReader) writeLabel() {
	paragraph := d.paragraph
	if paragraph == nil {
		return
	}
	d.paragraph = nil
	depth := clampDepth(paragraph.Depth)
	var level listLevel
	switch {
	case paragraph.Numbered != nil:
		level = schemeLevel(paragraph.Numbered.Scheme, depth)
		level.start = max(paragraph.Numbered.Start, 1)
	case paragraph.Bullet != nil:
		level.format = bullet
	}
	if level != d.levels[depth] {
		d.levels[depth], d.counter.started[depth] = level, false
	}
	d.counter.advance(&d.levels, depth)
	d.out.writeRun(d.counter.label(&d.levels, depth, "", &d.out.notes), d.isStruck)
}

// schemeLevel reads a name such as arabicPeriod or alphaLcParenR.
func schemeLevel(scheme string, depth int) listLevel {
	level := listLevel{format: digits, pattern: placeOf(depth)}
	for prefix, format := range map[string]numeral{"alphaLc": lowerLetter, "alphaUc": upperLetter, "romanLc": lowerRoman, "romanUc": upperRoman} {
		if strings.HasPrefix(scheme, prefix) {
			level.format = format
		}
	}
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		level.pattern = "(" + level.pattern + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		level.pattern += ")"
	case strings.HasSuffix(scheme, "Period"):
		level.pattern += "."
	}
	return level
}
