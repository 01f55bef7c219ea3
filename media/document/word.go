package document

import (
	"cmp"
	"encoding/xml"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// wordReader reads a DOCX as it would be printed with its tracked changes accepted.
type wordReader struct {
	out    *output
	styles wordStyles
	lists  map[string]*wordList
	// paragraphs are those that are open: a text box has its own, inside another's run.
	paragraphs []wordParagraph
	// isLineOpen says that the last paragraph's end was deleted or hidden, so that the next goes on in its line.
	isLineOpen bool
	// marks has the mark of each footnote and endnote by its kind and ID, and noteCounts how many there are of each kind.
	marks      map[[2]string]string
	noteCounts map[string]int
	// mark is that of the note that is being read.
	mark string
	// span is how many columns the open cell of the outermost table covers.
	span int
}

type wordParagraph struct {
	paragraphProperties
	run       runProperties // of the open run, resolved
	isStarted bool
}

// readWord reads the body, and then the notes, headers and footers.
func (p *parts) readWord(main string) error {
	related, err := p.relationships(main)
	if err != nil {
		return err
	}
	w := &wordReader{out: p.out, marks: map[[2]string]string{}, noteCounts: map[string]int{}}
	if w.styles, err = p.readWordStyles(cmp.Or(related.first("styles"), "word/styles.xml")); err != nil {
		return err
	}
	if w.lists, err = p.readWordLists(cmp.Or(related.first("numbering"), "word/numbering.xml"), w.styles); err != nil {
		return err
	}
	names, all := []string{main}, slices.Sorted(maps.Keys(p.files))
	for _, kind := range []string{"footnotes", "endnotes", "header", "footer"} {
		for _, name := range all {
			if strings.HasPrefix(name, "word/"+kind) && path.Ext(name) == ".xml" {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		if _, err := p.walkLinked(name, w); err != nil {
			return err
		}
		w.closeLine()
	}
	return nil
}

func (w *wordReader) start(decoder *xml.Decoder, element xml.StartElement) error {
	switch name := element.Name.Local; name {
	case "Fallback", "tblPrChange", "tcPrChange", "sdtPr", "sdtEndPr", "ctrlPr": // second copies, and properties that are not a run's
		return decoder.Skip()
	case "del", "moveFrom":
		w.out.notes.omit(deletions)
		return decoder.Skip()
	case "commentReference":
		w.out.notes.omit(comments)
	case "p":
		if len(w.paragraphs) > maxNesting {
			return ErrTooIntricate
		}
		w.paragraphs = append(w.paragraphs, wordParagraph{})
	case "tc":
		w.closeLine()
		w.out.openCell()
	case "gridSpan":
		if w.out.depth == 1 {
			w.span = integer(attribute(element, "val"))
		}
	case "trPr":
		return w.readRowProperties(decoder, element)
	case "footnote", "endnote":
		w.mark = w.marks[[2]string{name, attribute(element, "id")}]
		if w.mark == "" { // it is the rule above the notes, or its reference is deleted or hidden
			return decoder.Skip()
		}
	default:
		w.out.notes.omit(drawn(name))
		if len(w.paragraphs) > 0 {
			return w.startInParagraph(decoder, element, &w.paragraphs[len(w.paragraphs)-1])
		}
	}
	return nil
}

func (w *wordReader) startInParagraph(decoder *xml.Decoder, element xml.StartElement, paragraph *wordParagraph) (err error) {
	var text string
	switch name := element.Name.Local; name {
	case "pPr":
		err = decoder.DecodeElement(&paragraph.paragraphProperties, &element)
	case "r":
		paragraph.run = w.styles.resolve(paragraph.paragraphProperties, runProperties{})
	case "rPr":
		var run runProperties
		err = decoder.DecodeElement(&run, &element)
		paragraph.run = w.styles.resolve(paragraph.paragraphProperties, run)
	case "t":
		err = decoder.DecodeElement(&text, &element)
	case "tab", "ptab":
		text = "\t"
	case "br", "cr":
		text = "\n"
	case "noBreakHyphen":
		text = "-"
	case "sym":
		text = w.symbol(element)
	case "symEx": // an emoji
		code, _ := strconv.ParseInt(attribute(element, "char"), 16, 32) // a malformed one becomes a space
		text = string(max(rune(code), ' '))
	case "ffData":
		var field formField
		err = decoder.DecodeElement(&field, &element)
		text = field.String()
	case "footnoteReference", "endnoteReference":
		if !paragraph.run.Hidden.isOn() {
			text = w.newMark(strings.TrimSuffix(name, "Reference"), attribute(element, "id"))
		}
	case "footnoteRef", "endnoteRef":
		text = w.mark
	case "txbxContent":
		if paragraph.run.Hidden.isOn() {
			w.out.notes.omit(hiddenText)
			return decoder.Skip()
		}
		if paragraph.isStarted {
			text = "\n"
		}
	}
	w.write(paragraph, text)
	return err
}

func (w *wordReader) write(paragraph *wordParagraph, text string) {
	switch {
	case text == "":
	case !paragraph.run.Hidden.isOn():
		w.startLine(paragraph)
		w.out.writeRun(w.out.raised(text, paragraph.run.Position.String() == "superscript"), paragraph.run.isStruck())
	case strings.TrimSpace(text) != "":
		w.out.notes.omit(hiddenText)
	}
}

// startLine waits for a paragraph's first text, since one that is wholly deleted or hidden takes no number.
func (w *wordReader) startLine(paragraph *wordParagraph) {
	if !paragraph.isStarted && !w.isLineOpen {
		w.writeLabel(paragraph.paragraphProperties)
	}
	paragraph.isStarted, w.isLineOpen = true, false
}

func (w *wordReader) closeLine() {
	if w.isLineOpen {
		w.out.write("\n")
	}
	w.isLineOpen = false
}

func (w *wordReader) end(name string) {
	switch name {
	case "p":
		last := len(w.paragraphs) - 1 // the decoder refuses an end without its start
		w.endParagraph(&w.paragraphs[last])
		w.paragraphs = w.paragraphs[:last]
	case "tc":
		w.closeLine()
		if w.out.closeCell(1); w.out.depth == 0 {
			w.out.skipColumns(w.span - 1)
			w.span = 0
		}
	case "tr":
		w.out.closeRow(1)
	}
}

func (w *wordReader) endParagraph(paragraph *wordParagraph) {
	end := w.styles.resolve(paragraph.paragraphProperties, paragraph.End)
	if end.Deleted != nil || end.MovedAway != nil || end.Hidden.isOn() {
		w.isLineOpen = w.isLineOpen || paragraph.isStarted
		return
	}
	if paragraph.Section == nil { // a section break on a line of its own shows no number
		w.startLine(paragraph)
	}
	w.isLineOpen = false
	w.out.write("\n")
}

// readRowProperties passes over the rest of a row that is deleted.
func (w *wordReader) readRowProperties(decoder *xml.Decoder, element xml.StartElement) error {
	var row struct {
		Deleted *setting `xml:"del"`
		Indent  *setting `xml:"gridBefore"`
	}
	if err := decoder.DecodeElement(&row, &element); err != nil || row.Deleted == nil {
		w.out.skipColumns(integer(row.Indent.String()))
		return err
	}
	w.out.notes.omit(deletions)
	return decoder.Skip()
}

// newMark counts footnotes in digits and endnotes in Roman numerals, as Word does unless told otherwise.
func (w *wordReader) newMark(kind, id string) string {
	w.noteCounts[kind]++
	number := strconv.Itoa(w.noteCounts[kind])
	if kind == "endnote" {
		number, _ = lowerRoman.spell(w.noteCounts[kind], "")
	}
	mark := "[" + number + "]"
	w.marks[[2]string{kind, id}] = mark
	return mark
}

const checked, unchecked = "☒", "☐"

// symbol knows the boxes of Wingdings, with which forms are ticked.
func (w *wordReader) symbol(element xml.StartElement) string {
	if attribute(element, "font") == "Wingdings" {
		switch strings.TrimPrefix(strings.ToUpper(attribute(element, "char")), "F0") {
		case "78", "FD", "FE":
			return checked
		case "6F", "71", "72", "A8":
			return unchecked
		}
	}
	w.out.notes.omit(symbols)
	return ""
}

// formField is a check box or a list to choose from, whose state is in no run's text.
type formField struct {
	Box *struct {
		Default *setting `xml:"default"`
		Checked *setting `xml:"checked"`
	} `xml:"checkBox"`
	Choices []setting `xml:"ddList>listEntry"`
	Chosen  *setting  `xml:"ddList>result"`
	Default *setting  `xml:"ddList>default"`
}

func (f formField) String() string {
	switch chosen := integer(cmp.Or(f.Chosen, f.Default).String()); {
	case f.Box != nil && cmp.Or(f.Box.Checked, f.Box.Default).isOn():
		return checked
	case f.Box != nil:
		return unchecked
	case chosen >= 0 && chosen < len(f.Choices):
		return f.Choices[chosen].Value
	}
	return ""
}
