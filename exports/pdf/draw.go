package pdf

import (
	"fmt"
	"slices"
)

// line draws l with its top left corner at x, y.
func (c *canvas) line(l line, x, y float64) {
	y += l.pen.baseline()
	size := l.pen.size
	c.setFill(l.pen.colour)
	for cells := l.cells; len(cells) > 0; {
		n := 1
		for n < len(cells) && cells[n].look == cells[0].look {
			n++
		}
		run, width := cells[:n], widthOf(cells[:n])*size
		if first := run[0]; first.plain {
			c.setFont(first.face, size)
			c.pdf.Text(x, y, string(l.runes[first.start:run[n-1].end]))
		} else if width > 0 {
			c.glyphs(run, x, y, size)
			c.hiddenText(visualRunes(run, l.runes), x, y, width, size)
		}
		if run[0].style&strike != 0 {
			c.box(box{x, y - 0.32*size, width, 0.06 * size}, paint{fill: l.pen.colour})
		}
		x, cells = x+width, cells[n:]
	}
}

// visualRunes lists a run's characters from left to right, which is the order that PDF readers expect.
func visualRunes(run []cell, runes []rune) (visual []rune) {
	for _, c := range run {
		visual = append(visual, runes[c.start:c.end]...)
		if c.rtl() && !c.face.colourful {
			slices.Reverse(visual[len(visual)-(c.end-c.start):])
		}
	}
	return visual
}

// hiddenText stretches invisible text over pictures and outlines, to be searched and copied.
func (c *canvas) hiddenText(runes []rune, x, y, width, size float64) {
	c.setFont(c.textLayer, size)
	natural := float64(len(runes)) * c.textLayer.plainWidth(' ') * size
	ops := operators("q BT 3 Tr ").add("Tz", 100*width/natural).add("Td", x, pageHeight-y)
	ops = append(ops, '<')
	for _, r := range runes {
		ops = fmt.Appendf(ops, "%04X", c.astral.code(r))
	}
	c.pdf.RawWriteStr(string(ops) + "> Tj ET Q")
}
