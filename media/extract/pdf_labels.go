package extract

import (
	"slices"
	"unicode"
)

// Distances between a filling and its label, in points.
const (
	lineHeight = 14
	// nearGap is the widest gap at which a label beside a filling is surely its own.
	nearGap = 30
)

// neighbours holds the index of the nearest glyph on each side of a filling, or -1. Those over and under it start a label.
type neighbours struct{ left, right, over, under int }

func neighboursOf(f filling, glyphs []glyph) neighbours {
	line := f.firstLine()
	startsAlong := func(i int) bool {
		return glyphs[i].left > f.left-lineHeight && glyphs[i].left < f.middleX() && startsLabel(glyphs, i)
	}
	return neighbours{
		left: nearest(glyphs, func(i int) (float32, bool) {
			g := glyphs[i]
			return f.left - g.right + 4*max(abs(g.middleY()-line.middleY())-lineHeight/2, 0), f.spans(g.box) && g.middleX() < f.left+2
		}),
		right: nearest(glyphs, func(i int) (float32, bool) {
			g := glyphs[i]
			return g.left - f.right, line.spans(g.box) && g.middleX() > f.middleX() && (i == 0 || !glyphs[i-1].isLabel() || areApart(glyphs[i-1], g))
		}),
		over: nearest(glyphs, func(i int) (float32, bool) {
			g := glyphs[i]
			return abs(g.left-f.left) + abs(g.bottom-f.top), g.middleY() > line.middleY()+2 && g.bottom < f.top+lineHeight && startsAlong(i)
		}),
		under: nearest(glyphs, func(i int) (float32, bool) {
			g := glyphs[i]
			return abs(g.left-f.left) + abs(f.bottom-g.top), g.middleY() < f.bottom && g.top > f.bottom-lineHeight && startsAlong(i)
		}),
	}
}

// isLedIn reports whether a label stands right before f.
func (n neighbours) isLedIn(f filling, glyphs []glyph) bool {
	return n.left >= 0 && f.left-glyphs[n.left].right < nearGap
}

// placeAll finds the place of each filling that is not empty. In a column of fields a label may be that of the field over it
// or of the one under it, so the fields that leave no doubt decide for the page.
func placeAll(fillings []filling, glyphs []glyph) (places []placed) {
	around := make([]neighbours, len(fillings))
	votesForUnder := 0
	for i, f := range fillings {
		n := neighboursOf(f, glyphs)
		switch around[i] = n; {
		case f.isToggle(), n.isLedIn(f, glyphs), n.left >= 0 && glyphs[n.left].char == ':':
		case n.over >= 0 && n.under < 0:
			votesForUnder--
		case n.under >= 0 && (n.over < 0 || glyphs[n.over].bottom-f.top > f.bottom-glyphs[n.under].top+lineHeight/4.0):
			votesForUnder++
		}
	}
	for i, f := range fillings {
		if votesForUnder > 1 && around[i].under >= 0 {
			around[i].over = around[i].under
		}
		if f.text != "" {
			places = append(places, place(f, around[i], glyphs, fillings))
		}
	}
	return places
}

// place chooses a filling's label: at its left, over it, or, as is usual for a check box, at its right. With none, it goes under the line above.
func place(f filling, n neighbours, glyphs []glyph, all []filling) placed {
	// isTaken reports whether a label has another filling after it.
	isTaken := func(label glyph) bool {
		return slices.ContainsFunc(all, func(o filling) bool {
			return o.box != f.box && o.isLevelWith(label.box) && label.right < o.middleX() && o.left < max(f.left, label.right+nearGap)
		})
	}
	switch {
	case f.isToggle() && n.right >= 0 && glyphs[n.right].left-f.right < nearGap && (n.left < 0 || glyphs[n.right].left-f.right < f.left-glyphs[n.left].right):
		return placed{filling: f, index: n.right}
	case f.isToggle() && n.left >= 0 && glyphs[endOfWord(glyphs, n.left)-1].right > f.right: // a label whose box takes in its indent
		return placed{filling: f, index: startOfWord(glyphs, n.left)}
	case n.isLedIn(f, glyphs), n.left >= 0 && glyphs[n.left].char == ':' && !isTaken(glyphs[n.left]):
		return placed{filling: f, index: endOfWord(glyphs, n.left)}
	case n.over >= 0 && !isTaken(glyphs[endOfLabel(glyphs, n.over)-1]):
		return placed{filling: f, index: endOfLabel(glyphs, n.over)}
	case n.left >= 0:
		return placed{filling: f, index: endOfWord(glyphs, n.left)}
	case n.right >= 0:
		return placed{filling: f, index: n.right}
	}
	above := nearest(glyphs, func(i int) (float32, bool) {
		return glyphs[i].bottom - f.top + abs(glyphs[i].left-f.left)/20, glyphs[i].middleY() > f.firstLine().middleY()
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

func startOfWord(glyphs []glyph, index int) int {
	for index > 0 && unicode.IsLetter(glyphs[index-1].char) {
		index--
	}
	return index
}

// endOfWord returns the index after a glyph, and after the rest of its word if a filling overlaps that.
func endOfWord(glyphs []glyph, index int) int {
	for index++; index < len(glyphs) && (unicode.IsLetter(glyphs[index].char) || glyphs[index].char == ':') && !areApart(glyphs[index-1], glyphs[index]); {
		index++
	}
	return index
}
