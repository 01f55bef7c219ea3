package document

import (
	"cmp"
	"encoding/xml"
	"errors"
	"strconv"
	"strings"
)

// workbook is what the cells of an XLSX file refer to.
type workbook struct {
	out     *output
	strings []richText
	numbers numberFormats
}

type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string { return t.Plain + strings.Join(t.Runs, "") }

type cell struct {
	Address string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula string   `xml:"f"`
	Inline  richText `xml:"is"`
}

func (p *parts) readWorkbook() error {
	var book struct {
		Properties struct {
			From1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name string `xml:"name,attr"`
			reference
		} `xml:"sheets>sheet"`
	}
	var shared struct {
		Items []richText `xml:"si"`
	}
	var styles styleSheet
	targets, err := p.targets("xl", "workbook.xml")
	err = errors.Join(err, p.decode("xl/workbook.xml", &book), p.decode("xl/sharedStrings.xml", &shared), p.decode("xl/styles.xml", &styles))
	if err != nil {
		return err
	}
	w := workbook{out: &p.out, strings: shared.Items, numbers: styles.formats(book.Properties.From1904 == "1" || book.Properties.From1904 == "true")}
	for _, sheet := range book.Sheets {
		p.out.heading(sheet.Name)
		if err := p.walk(targets[sheet.id()], w.visit); err != nil {
			return err
		}
	}
	return nil
}

func (w workbook) visit(decoder *xml.Decoder, token xml.Token) error {
	if end, ok := token.(xml.EndElement); ok && end.Name.Local == "row" {
		w.out.closeRow(1)
	}
	start, ok := token.(xml.StartElement)
	if !ok || start.Name.Local != "c" {
		return nil
	}
	var c cell
	if err := decoder.DecodeElement(&c, &start); err != nil {
		return err
	}
	text, err := w.show(c)
	w.out.column = max(w.out.column, columnOf(c.Address))
	w.out.openCell()
	w.out.write(text)
	w.out.closeCell(1)
	return err
}

func (w workbook) show(c cell) (string, error) {
	switch {
	case c.Type == "inlineStr":
		return c.Inline.String(), nil
	case c.Value == "" && c.Formula != "" && c.Type != "str": // written by a program that does not calculate
		return "=" + c.Formula, nil
	case c.Value == "":
		return "", nil
	case c.Type == "s":
		i, err := strconv.Atoi(c.Value)
		if err != nil || i < 0 || i >= len(w.strings) {
			return "", errors.New("a cell refers to text that is not there")
		}
		return w.strings[i].String(), nil
	case c.Type == "b":
		return strings.ToUpper(strconv.FormatBool(c.Value == "1")), nil
	case cmp.Or(c.Type, "n") == "n":
		return w.numbers.show(c.Value, c.Style), nil
	}
	return c.Value, nil
}

// columnOf is 0 for "A7" and 27 for "AB7", and -1 for no address.
func columnOf(address string) (column int) {
	for _, letter := range address {
		if letter >= 'A' && letter <= 'Z' {
			column = min(column*26+int(letter-'A')+1, maxColumns)
		}
	}
	return column - 1
}
