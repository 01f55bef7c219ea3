package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// How a check box or a radio button is written.
const (
	ticked   = "[x]"
	unticked = "[ ]"
)

// filling is something that was filled in on a page. An empty one still keeps a label from being taken for its neighbour's.
type filling struct {
	box
	text string
	// name is the field's own, for when the page has no label for it.
	name string
}

func (f filling) isToggle() bool { return f.text == ticked || f.text == unticked }

// firstLine is the top of a filling that may have many lines.
func (f filling) firstLine() box {
	return box{f.left, max(f.bottom, f.top-2*lineHeight), f.right, f.top}
}

// glyph is a character of a page, or half of a surrogate pair. One that is 0 is left out. It has a box if it may be part of a label.
type glyph struct {
	box
	char rune
}

func (g glyph) isLabel() bool   { return g.char > ' ' && g.char != '_' && !unicode.IsSpace(g.char) }
func (g glyph) endsLine() bool  { return g.char == '\r' || g.char == '\n' }
func (g glyph) isInBlank() bool { return g.char == '_' || g.char == ' ' }

// placed is a filling that goes before the glyph with an index.
type placed struct {
	filling
	index int
	// isAlone is set if it has no label, and so starts a line.
	isAlone bool
}

// fillIn returns the text of glyphs, with each filling by its label and in place of the underscores that stood for it.
func fillIn(glyphs []glyph, fillings []filling) string {
	places := placeAll(inReadingOrder(fillings), glyphs)
	slices.SortStableFunc(places, func(a, b placed) int { return cmp.Compare(a.index, b.index) })

	var text strings.Builder
	next := 0
	for i, p := range places {
		text.WriteString(textOf(glyphs[next:max(p.index, next)]))
		follows := i > 0 && places[i-1].index == p.index
		switch {
		case text.Len() == 0, strings.HasSuffix(text.String(), "\n"):
		case p.isAlone && !follows, follows && (!places[i-1].isLevelWith(p.box) || strings.Contains(places[i-1].text, "\n")):
			text.WriteString("\n")
		case !strings.HasSuffix(text.String(), " "):
			text.WriteString(" ")
		}
		if p.isAlone && p.name != "" {
			text.WriteString(strings.TrimSuffix(p.name, ":") + ": ")
		}
		text.WriteString(p.text)
		for next = max(p.index, next); next < len(glyphs) && glyphs[next].isInBlank(); {
			next++
		}
		switch {
		case next == len(glyphs), glyphs[next].endsLine(), i+1 < len(places) && places[i+1].index == p.index:
		case p.isAlone:
			text.WriteString("\n")
		case !strings.ContainsRune(",.;", glyphs[next].char):
			text.WriteString(" ")
		}
	}
	return text.String() + textOf(glyphs[next:])
}

func textOf(glyphs []glyph) string {
	var units []uint16
	for _, g := range glyphs {
		if utf16.IsSurrogate(g.char) {
			units = append(units, uint16(g.char))
		} else if g.char != 0 {
			units = utf16.AppendRune(units, g.char)
		}
	}
	return string(utf16.Decode(units))
}

// inReadingOrder sorts fillings by rows from the top, and each row from the left.
func inReadingOrder(fillings []filling) []filling {
	slices.SortStableFunc(fillings, func(a, b filling) int { return cmp.Compare(b.top, a.top) })
	for row := fillings; len(row) > 0; {
		length := 1
		for length < len(row) && row[0].firstLine().isLevelWith(row[length].firstLine()) {
			length++
		}
		slices.SortStableFunc(row[:length], func(a, b filling) int { return cmp.Compare(a.left, b.left) })
		row = row[length:]
	}
	return fillings
}
