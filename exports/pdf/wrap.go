package pdf

import (
	"slices"

	"wamcp/exports/markup"

	"github.com/go-text/typesetting/bidi"
)

// line is text ready to be drawn.
type line struct {
	pen   pen
	runes []rune // of the whole paragraph
	cells []cell // left to right
	width float64
	rtl   bool
}

// lines wraps a text to a width. It gives at least one line.
func (t *typesetter) lines(all markup.Text, p pen, width float64) (lines []line) {
	for {
		end := slices.Index(all.Runes, '\n')
		if end < 0 {
			return t.appendParagraph(lines, all, p, width)
		}
		lines = t.appendParagraph(lines, markup.Text{Runes: all.Runes[:end], Styles: all.Styles[:end]}, p, width)
		all = markup.Text{Runes: all.Runes[end+1:], Styles: all.Styles[end+1:]}
	}
}

// truncated is the first lines of a label, with an ellipsis if there is more.
func (t *typesetter) truncated(s string, p pen, width float64, most int) []line {
	whole := label(s)
	lines := t.lines(whole, p, width)
	if len(lines) <= most {
		return lines
	}
	lines = t.lines(whole, p, width-p.size) // leaves room for the ellipsis
	most = min(most, len(lines))
	start, end := len(whole.Runes), 0
	for _, c := range lines[most-1].cells {
		start, end = min(start, c.start), max(end, c.end)
	}
	cut := string(whole.Runes[min(start, end):end]) + "…"
	return append(lines[:most-1], t.lines(label(cut), p, width)[0])
}

// single is a label cut to one line.
func (t *typesetter) single(s string, p pen, width float64) line {
	return t.truncated(s, p, width, 1)[0]
}

func (t *typesetter) appendParagraph(lines []line, paragraph markup.Text, p pen, width float64) []line {
	cells, rtl := t.cells(paragraph, p.style)
	var breaks []bool                   // marks the runes before which Unicode lets a line end
	mayBreak := func(before int) bool { // most lines end at a space, so the breaks are found lazily
		if breaks == nil {
			breaks = make([]bool, len(paragraph.Runes))
			t.segmenter.Init(paragraph.Runes)
			for pieces := t.segmenter.LineIterator(); pieces.Next(); {
				breaks[pieces.Line().Offset] = true
			}
		}
		return breaks[before]
	}
	for {
		n := fitting(cells, width/p.size)
		if n < len(cells) {
			n = breakPoint(cells, n, paragraph.Runes, mayBreak)
		}
		shown := cells[:n]
		for len(shown) > 0 && isSpace(shown[len(shown)-1], paragraph.Runes) {
			shown = shown[:len(shown)-1]
		}
		l := line{pen: p, runes: paragraph.Runes, cells: shown, width: widthOf(shown) * p.size, rtl: rtl}
		reorder(l.cells)
		lines = append(lines, l)
		if n == len(cells) {
			return lines
		}
		cells = cells[n:]
	}
}

// fitting is how many cells fit in a width. The first always does.
func fitting(cells []cell, width float64) int {
	for i, c := range cells {
		width -= c.width
		if width < 0 && i > 0 {
			return i
		}
	}
	return len(cells)
}

// breakPoint is how many cells a line takes when only n fit. Spaces may hang past its end.
// It prefers a space, to keep links and numbers whole; a word longer than the line is cut.
func breakPoint(cells []cell, n int, runes []rune, mayBreak func(before int) bool) int {
	if isSpace(cells[n], runes) {
		for n < len(cells) && isSpace(cells[n], runes) {
			n++
		}
		return n
	}
	for i := n; i > n/2; i-- {
		if isSpace(cells[i-1], runes) {
			return i
		}
	}
	for i := n; i > 0; i-- {
		if mayBreak(cells[i].start) {
			return i
		}
	}
	return n
}

func isSpace(c cell, runes []rune) bool { return c.end == c.start+1 && runes[c.start] == ' ' }

func widthOf(cells []cell) (ems float64) {
	for _, c := range cells {
		ems += c.width
	}
	return ems
}

// reorder turns reading order into left-to-right order, by rule L2 of the Unicode bidirectional algorithm.
func reorder(cells []cell) {
	var highest bidi.Level
	for _, c := range cells {
		highest = max(highest, c.level)
	}
	for level := highest; level > 0; level-- {
		for i := 0; i < len(cells); i++ {
			start := i
			for i < len(cells) && cells[i].level >= level {
				i++
			}
			slices.Reverse(cells[start:i])
		}
	}
}
