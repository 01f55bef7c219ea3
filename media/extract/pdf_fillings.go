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

// Distances between a filling and its label, in points.
const (
	lineHeight = 14
	// nearGap is the widest gap at which a label beside a filling is surely its own.
	nearGap = 30
)

// filling is something that was filled in on a page. An empty one still keeps a label from being taken for its neighbour's.
type filling struct {
	box
	text string
	// name is the field's own, for when the page has no label for it.
	name string
}

// firstLine is the top of a filling that may have many lines.
func (f filling) firstLine() box {
	return box{f.left, max(f.bottom, f.top-2*lineHeight), f.right, f.top}
}

// glyph is a character of a page, or half of a surrogate pair. It has a box if it may be part of a label.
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
	fillings = inReadingOrder(fillings)
	var places []placed
	for _, f := range fillings {
		if f.text != "" {
			places = append(places, place(f, glyphs, fillings))
		}
	}
	slices.SortStableFunc(places, func(a, b placed) int { return cmp.Compare(a.index, b.index) })

	var text strings.Builder
	next := 0
	for i, p := range places {
		text.WriteString(textOf(glyphs[next:max(p.index, next)]))
		follows := i > 0 && places[i-1].index == p.index
		switch {
		case text.Len() == 0, strings.HasSuffix(text.String(), "\n"):
		case p.isAlone && !follows, follows && !places[i-1].isLevelWith(p.box):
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

// place finds a filling's label: at its left, over it, or, as is usual for a check box, at its right.
func place(f filling, glyphs []glyph, all []filling) placed {
	line := f.firstLine()
	left := nearest(glyphs, func(i int) (float32, bool) {
		g := glyphs[i]
		return f.left - g.right + 4*max(abs(g.middleY()-line.middleY())-lineHeight/2, 0), f.spans(g.box) && g.middleX() < f.left+2
	})
	right := nearest(glyphs, func(i int) (float32, bool) {
		g := glyphs[i]
		return g.left - f.right, line.spans(g.box) && g.middleX() > f.middleX() && (i == 0 || endOfWord(glyphs, i-1) == i || !glyphs[i-1].isLabel())
	})
	over := nearest(glyphs, func(i int) (float32, bool) {
		g := glyphs[i]
		isOver := g.middleY() > line.middleY()+2 && g.bottom < f.top+lineHeight && g.left > f.left-lineHeight && g.left < f.middleX()
		return abs(g.left-f.left) + abs(g.bottom-f.top), isOver && startsLabel(glyphs, i)
	})
	isTaken := func(label glyph) bool { // by a filling that lies between the label and f
		return slices.ContainsFunc(all, func(o filling) bool {
			return o.box != f.box && o.isLevelWith(label.box) && label.right < o.middleX() && o.middleX() < max(f.left, label.right+nearGap*4)
		})
	}
	isToggle := f.text == ticked || f.text == unticked
	switch {
	case isToggle && right >= 0 && glyphs[right].left-f.right < nearGap && (left < 0 || glyphs[right].left-f.right < f.left-glyphs[left].right):
		return placed{filling: f, index: right}
	case left >= 0 && (over < 0 || f.left-glyphs[left].right < nearGap || glyphs[left].char == ':' && !isTaken(glyphs[left])):
		return placed{filling: f, index: endOfWord(glyphs, left)}
	case over >= 0 && !isTaken(glyphs[endOfLabel(glyphs, over)-1]):
		return placed{filling: f, index: endOfLabel(glyphs, over)}
	case left >= 0:
		return placed{filling: f, index: endOfWord(glyphs, left)}
	case right >= 0:
		return placed{filling: f, index: right}
	}
	above := nearest(glyphs, func(i int) (float32, bool) {
		return glyphs[i].bottom - f.top + abs(glyphs[i].left-f.left)/20, glyphs[i].middleY() > line.middleY()
	})
	if above < 0 {
		return placed{f, 0, true}
	}
	for above < len(glyphs) && !glyphs[above].endsLine() {
		above++
	}
	return placed{f, above, true}
}

// nearest returns the index of the glyph of a label that qualifies at the least distance, or -1.
func nearest(glyphs []glyph, distance func(index int) (_ float32, qualifies bool)) int {
	best, least := -1, float32(0)
	for i, g := range glyphs {
		if !g.isLabel() {
			continue
		}
		if d, qualifies := distance(i); qualifies && (best < 0 || d < least) {
			best, least = i, d
		}
	}
	return best
}

// areApart reports whether more than a space lies between a glyph and the next.
func areApart(g, next glyph) bool {
	return !g.isLevelWith(next.box) || next.left-g.right > g.height()*0.8
}

func startsLabel(glyphs []glyph, index int) bool {
	for _, g := range slices.Backward(glyphs[:index]) {
		if g.isLabel() {
			return areApart(g, glyphs[index])
		}
	}
	return true
}

// endOfLabel returns the index after the label that starts at an index.
func endOfLabel(glyphs []glyph, start int) int {
	last := start
	for i := start + 1; i < len(glyphs) && !glyphs[i].endsLine(); i++ {
		if !glyphs[i].isLabel() {
			continue
		}
		if areApart(glyphs[last], glyphs[i]) {
			break
		}
		last = i
	}
	return last + 1
}

// endOfWord returns the index after a glyph, and after the rest of its word if a filling overlaps that.
func endOfWord(glyphs []glyph, index int) int {
	for index++; index < len(glyphs) && (unicode.IsLetter(glyphs[index].char) || glyphs[index].char == ':') && !areApart(glyphs[index-1], glyphs[index]); {
		index++
	}
	return index
}
