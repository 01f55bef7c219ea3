package document

import (
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
)

// maxNamed is how many styles and lists a document may name.
const maxNamed = 100_000

// openDocument reads a text, a spreadsheet or a presentation. Cells hold their values as shown.
type openDocument struct {
	out      *output
	styles   openStyles
	lists    openLists
	language string
	// body is "text", "spreadsheet" or "presentation", once it has started.
	body   string
	slides int
	// open has the elements that are open, after one that stands for the file.
	open []openElement
	// columns are those of the open sheet.
	columns []openColumn
	// deleted has the IDs of tracked deletions, and deleting is that of the one whose text is being passed over.
	deleted  map[string]bool
	deleting string
	// pageStyles has the names of those that sheets are printed with.
	pageStyles map[string]bool
	links      relationships
}

type openElement struct {
	name string
	// style is how the text inside looks.
	style         openStyle
	isInParagraph bool
	// repeats is how many equal rows or cells the element stands for.
	repeats int
	// cellStyle is that of a row's cells that name none, and isHidden is for a row.
	cellStyle string
	isHidden  bool
	// formula is a cell's, until the cell turns out to have a result.
	formula string
}

type openColumn struct {
	cellStyle string
	isHidden  bool
}

func (p *parts) readOpenDocument() error {
	var manifest struct {
		Encrypted []struct{} `xml:"file-entry>encryption-data"`
	}
	if err := p.decode("META-INF/manifest.xml", &manifest); err != nil {
		return err
	} else if len(manifest.Encrypted) > 0 {
		return ErrPassword
	}
	d := &openDocument{
		out: p.out, open: []openElement{{}}, deleted: map[string]bool{}, pageStyles: map[string]bool{},
		styles: openStyles{byName: map[[2]string]openStyle{}, lists: map[string]*listLevels{}},
		lists:  openLists{byID: map[string]*listCounter{}, byStyle: map[string]*listCounter{}},
	}
	names := []string{"content.xml"}
	if p.has("styles.xml") { // first for the styles, and again for the headers and footers, which come last
		names = []string{"styles.xml", "content.xml", "styles.xml"}
	}
	for _, name := range names {
		if err := p.walk(name, d); err != nil {
			return err
		}
	}
	p.out.noteLinks(d.links, 0)
	return nil
}

func (d *openDocument) innermost() *openElement { return &d.open[len(d.open)-1] }

func (d *openDocument) text(data xml.CharData) {
	if d.innermost().isInParagraph {
		d.write(string(data))
	}
}

func (d *openDocument) write(text string) {
	switch style := d.innermost().style; {
	case d.deleting != "":
	case !style.isHidden():
		d.out.writeRun(d.out.raised(text, isAboveLine(style.Text.Position)), style.isStruck())
	case strings.TrimSpace(text) != "":
		d.out.notes.omit(hiddenText)
	}
}

func (d *openDocument) start(decoder *xml.Decoder, element xml.StartElement) error {
	if len(d.styles.byName)+len(d.styles.lists)+len(d.lists.byID)+len(d.lists.byStyle) > maxNamed {
		return ErrTooIntricate
	}
	if isTaken, err := d.take(decoder, element); isTaken {
		return err
	}
	if len(d.open) > maxNesting {
		return ErrTooIntricate
	}
	outer := *d.innermost()
	d.open = append(d.open, openElement{name: element.Name.Local, style: outer.style, isInParagraph: outer.isInParagraph})
	switch name := element.Name.Local; name {
	case "text", "spreadsheet", "presentation":
		if outer.name == "body" {
			d.body = name
		}
	case "page":
		d.slides++
		d.out.heading("Slide "+strconv.Itoa(d.slides), d.styles.find("drawing-page", attribute(element, "style-name")).Page.Visibility == "hidden")
	case "p", "h":
		d.startParagraph(element, outer)
	case "span":
		d.innermost().style = d.styles.find("text", attribute(element, "style-name")).over(outer.style)
	case "list":
		d.lists.startList(element, outer.name == "list-item" || outer.name == "list-header", &d.styles)
	case "list-item":
		d.lists.startItem(element)
	case "s":
		d.write(strings.Repeat(" ", min(count(element, "c"), 80)))
	case "note-citation", "note-body":
		d.write(" ")
	case "tab":
		d.write("\t")
	case "line-break":
		d.write("\n")
	case "change-start":
		if id := attribute(element, "change-id"); d.deleted[id] {
			d.deleting = id
		}
	case "change-end":
		if attribute(element, "change-id") == d.deleting {
			d.deleting = ""
		}
	default:
		d.startOfTable(element, outer)
	}
	return nil
}

func (d *openDocument) startParagraph(element xml.StartElement, outer openElement) {
	own := d.styles.find("paragraph", attribute(element, "style-name"))
	d.open[len(d.open)-2].formula = ""
	paragraph := d.innermost()
	paragraph.style, paragraph.isInParagraph = own.over(outer.style), true
	if d.deleting != "" || paragraph.style.isHidden() {
		d.lists.isItemNew = false
	} else if list := d.lists.next(element, own, &d.styles); list.levels != nil {
		d.write(list.counter.label(list.levels, list.depth, d.language, &d.out.notes))
	}
}

func (d *openDocument) startOfTable(element xml.StartElement, outer openElement) {
	isHidden := cmp.Or(attribute(element, "visibility"), "visible") != "visible"
	switch current := d.innermost(); current.name {
	case "table":
		if d.body == "spreadsheet" {
			style := d.styles.find("table", attribute(element, "style-name"))
			d.out.heading(attribute(element, "name"), style.Table.Display == "false")
			d.columns, d.pageStyles[style.PageStyle] = d.columns[:0], true
		}
	case "table-column":
		if d.body == "spreadsheet" {
			for range min(count(element, "number-columns-repeated"), maxColumns-len(d.columns)) {
				d.columns = append(d.columns, openColumn{attribute(element, "default-cell-style-name"), isHidden})
			}
		}
	case "table-row":
		current.repeats, current.cellStyle, current.isHidden = count(element, "number-rows-repeated"), attribute(element, "default-cell-style-name"), isHidden
	case "table-cell", "covered-table-cell":
		column := item(d.columns, d.out.column)
		current.repeats, current.formula = count(element, "number-columns-repeated"), attribute(element, "formula")
		current.style = d.styles.find("table-cell", cmp.Or(attribute(element, "style-name"), outer.cellStyle, column.cellStyle)).over(outer.style)
		if attribute(element, "value-type") != "" && (outer.isHidden || column.isHidden) {
			d.out.notes.remark(hiddenRemark)
		}
		d.out.openCell()
	}
}

func (d *openDocument) end(name string) {
	closed := *d.innermost()
	switch name {
	case "p", "h":
		if d.deleting == "" && !closed.style.isHidden() {
			d.out.write("\n")
		}
	case "list":
		d.lists.endList()
	case "table-row":
		d.out.closeRow(closed.repeats)
	case "table-cell", "covered-table-cell":
		if closed.formula != "" {
			d.out.notes.remark(formulaRemark)
			d.write(strings.TrimPrefix(closed.formula, "of:"))
		}
		d.out.closeCell(closed.repeats)
	}
	d.open = d.open[:len(d.open)-1] // the decoder refuses an end without its start
}

// count reads an attribute that is 1 when it is absent.
func count(element xml.StartElement, name string) int {
	return max(integer(attribute(element, name)), 1)
}
