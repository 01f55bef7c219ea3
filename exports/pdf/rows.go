package pdf

import "wamcp/exports/markup"

// row is a strip of content that stays on one page: a line of text, a bar, a picture.
type row struct {
	width, height float64 // the minimum that it needs
	// draw is given the row's corner and the available width. It is nil for blank space.
	draw func(x, y, width float64)
}

func space(height float64) row { return row{height: height} }

func measure(rows []row) (width, height float64) {
	for _, r := range rows {
		width = max(width, r.width)
		height += r.height
	}
	return width, height
}

func drawRows(rows []row, x, y, width float64) {
	for _, r := range rows {
		if r.draw != nil {
			r.draw(x, y, width)
		}
		y += r.height
	}
}

// alignment is the share of a row's spare width that goes before its text.
type alignment float64

const (
	flushLeft  alignment = 0
	centred    alignment = 0.5
	flushRight alignment = 1
)

func (d *document) lineRow(l line, align alignment) row {
	return row{l.width, l.pen.lineHeight(), func(x, y, width float64) {
		d.canvas.line(l, x+(width-l.width)*float64(align), y)
	}}
}

func (d *document) lineRows(lines []line, align alignment) []row {
	rows := make([]row, len(lines))
	for i, l := range lines {
		rows[i] = d.lineRow(l, align)
	}
	return rows
}

func (d *document) labelRows(s string, p pen, width float64) []row {
	return d.lineRows(d.setter.lines(label(s), p, width), flushLeft)
}

// textRows wraps what somebody wrote, each paragraph starting on its own side.
func (d *document) textRows(t markup.Text, p pen, width float64) []row {
	lines := d.setter.lines(t, p, width)
	rows := d.lineRows(lines, flushLeft)
	for i, l := range lines {
		if l.rtl {
			rows[i] = d.lineRow(l, flushRight)
		}
	}
	return rows
}

// spread puts two lines at the ends of a row, on one baseline.
func (d *document) spread(left, right line) row {
	const gap = 14
	return row{left.width + gap + right.width, left.pen.lineHeight(), func(x, y, width float64) {
		d.canvas.line(left, x, y)
		d.canvas.line(right, x+width-right.width, y+left.pen.baseline()-right.pen.baseline())
	}}
}

// beside indents rows, and puts a line before the first.
func (d *document) beside(l line, indent float64, rows []row) []row {
	out := make([]row, len(rows))
	for i, r := range rows {
		out[i] = row{indent + r.width, r.height, func(x, y, width float64) {
			if i == 0 {
				d.canvas.line(l, x, y)
			}
			drawRows(rows[i:i+1], x+indent, y, width-indent)
		}}
	}
	return out
}

const insetPadding = 7.0

// inset sets rows off with a bar and a tint, which nothing typed in a message can imitate.
func (d *document) inset(rows []row, bar, tint colour) []row {
	const margin, overlap = 2.5, 0.4 // tints overlap, or viewers show seams between them
	out := make([]row, len(rows))
	for i, r := range rows {
		above, below := 0.0, 0.0
		if i == 0 {
			above = margin
		}
		if i == len(rows)-1 {
			below = margin
		}
		height := above + r.height + below
		out[i] = row{r.width + 2*insetPadding, height, func(x, y, width float64) {
			d.canvas.box(box{x, y, width, height + overlap}, paint{fill: tint})
			d.canvas.box(box{x, y, 2, height + overlap}, paint{fill: bar})
			drawRows(rows[i:i+1], x+insetPadding, y+above, width-2*insetPadding)
		}}
	}
	return out
}
