package document

import (
	"cmp"
	"encoding/xml"
	"strings"
)

// openStyle is what a style of OpenDocument says of the text that has it. A property that it leaves unsaid is "".
type openStyle struct {
	Name   string `xml:"name,attr"`
	Family string `xml:"family,attr"`
	Parent string `xml:"parent-style-name,attr"`
	// PageStyle is the one that a sheet is printed with.
	PageStyle string `xml:"master-page-name,attr"`
	// List is "" where a heading's style turns its numbering off.
	List *string `xml:"list-style-name,attr"`
	Text struct {
		Strike   string `xml:"text-line-through-style,attr"`
		Display  string `xml:"display,attr"`
		Position string `xml:"text-position,attr"`
	} `xml:"text-properties"`
	Table struct {
		Display string `xml:"display,attr"`
	} `xml:"table-properties"`
	Page struct {
		Visibility string `xml:"visibility,attr"`
	} `xml:"drawing-page-properties"`
}

// over returns s, with what it leaves unsaid of text taken from base.
func (s openStyle) over(base openStyle) openStyle {
	s.List = cmp.Or(s.List, base.List)
	s.Text.Strike = cmp.Or(s.Text.Strike, base.Text.Strike)
	s.Text.Display = cmp.Or(s.Text.Display, base.Text.Display)
	s.Text.Position = cmp.Or(s.Text.Position, base.Text.Position)
	return s
}

func (s openStyle) isStruck() bool { return cmp.Or(s.Text.Strike, "none") != "none" }

func (s openStyle) isHidden() bool { return s.Text.Display == "none" }

// openStyles are the styles read so far.
type openStyles struct {
	byName map[[2]string]openStyle // by family and name
	lists  map[string]*listLevels
	// outline numbers the headings.
	outline listLevels
}

// find returns a style with what it inherits.
func (s *openStyles) find(family, name string) openStyle {
	style := s.byName[[2]string{family, name}]
	for i, parent := 0, style.Parent; parent != "" && i < maxAncestors; i++ {
		base := s.byName[[2]string{family, parent}]
		style, parent = style.over(base), base.Parent
	}
	return style
}

// add reads an element that defines a style, or a list's or the outline's levels.
func (s *openStyles) add(decoder *xml.Decoder, element xml.StartElement) error {
	if element.Name.Local == "style" {
		var style openStyle
		err := decoder.DecodeElement(&style, &element)
		s.byName[[2]string{style.Family, style.Name}] = style
		return err
	}
	var list struct {
		Levels []openLevel `xml:",any"`
	}
	err := decoder.DecodeElement(&list, &element)
	levels := &s.outline
	if element.Name.Local == "list-style" {
		levels = &listLevels{}
		s.lists[attribute(element, "name")] = levels
	}
	for _, level := range list.Levels {
		depth := clampDepth(level.Number - 1)
		levels[depth] = level.convert(depth)
	}
	return err
}

type openLevel struct {
	XMLName xml.Name
	Number  int    `xml:"level,attr"`
	Format  string `xml:"num-format,attr"`
	Prefix  string `xml:"num-prefix,attr"`
	Suffix  string `xml:"num-suffix,attr"`
	Shown   int    `xml:"display-levels,attr"`
	Start   string `xml:"start-value,attr"`
	Repeats string `xml:"num-letter-sync,attr"`
	Legal   string `xml:"is-legal,attr"`
	// Pattern is LibreOffice's, such as "%1%-%2%.", and replaces Prefix, Suffix and Shown.
	Pattern string `xml:"num-list-format,attr"`
}

func (l openLevel) convert(depth int) listLevel {
	if l.XMLName.Local == "list-level-style-bullet" || l.XMLName.Local == "list-level-style-image" {
		return listLevel{format: bullet}
	}
	level := listLevel{format: l.numeral(), start: integer(cmp.Or(l.Start, "1")), allDigits: isTrue(l.Legal)}
	var places, replacements []string
	for i := range depth + 1 {
		if i > depth-max(l.Shown, 1) {
			places = append(places, placeOf(i))
		}
		number, _ := digits.spell(i+1, "")
		replacements = append(replacements, "%"+number+"%", placeOf(i))
	}
	level.pattern = l.Prefix + strings.Join(places, ".") + l.Suffix
	if l.Pattern != "" {
		level.pattern = strings.NewReplacer(replacements...).Replace(l.Pattern)
	}
	return level
}

func (l openLevel) numeral() numeral {
	first, _, _ := strings.Cut(l.Format, ",") // LibreOffice's own formats are samples, such as "01, 02, 03, ..."
	switch {
	case first == "a" && isTrue(l.Repeats):
		return lowerLetter
	case first == "A" && isTrue(l.Repeats):
		return upperLetter
	}
	known := map[string]numeral{
		"": noNumber, "1": digits, "01": twoDigits, "a": lowerColumn, "A": upperColumn, "i": lowerRoman, "I": upperRoman,
		"1st": ordinal, "First": ordinalWord, "One": countWord,
	}
	return cmp.Or(known[first], numeral(first))
}
