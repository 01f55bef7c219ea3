package pdf

import "wamcp/domain"

const (
	bubbleWidth = 390.0 // at most
	bubblePadX  = 8.0
	bubblePadY  = 4.5
	bubbleGap   = 4.0
	textWidth   = bubbleWidth - 2*bubblePadX

	// A bubble up to maxUnsplit high is never split. A taller one starts on a page that has minFirstPart left.
	maxUnsplit   = 300.0
	minFirstPart = 80.0
)

// bubble is a message, laid out and not yet placed.
type bubble struct {
	header row
	body   []row
	// continued makes the header of the parts on later pages.
	continued func() row
	align     alignment
	paint     paint
	// after has the rows that must follow it on the page where it ends.
	after []row
}

func (c *conversation) bubble(m *domain.Entry, preview []byte) bubble {
	b := bubble{
		header:    c.header(m, c.words.EntryMarks(m)),
		body:      c.content(m, preview),
		after:     c.omission(c.words.OmittedAfter(m)),
		continued: func() row { return c.header(m, c.words.T("continued")) },
		paint:     paint{fill: white, stroke: border, line: hairline, radius: 6},
	}
	switch {
	case m.Type == domain.SystemMessage:
		b.align = centred
		b.paint = paint{fill: shade, radius: 6}
	case m.FromMe:
		b.align = flushRight
		b.paint.fill = ownFill
	}
	return b
}

// startHeight is the room that b needs on the page where it starts.
func (b bubble) startHeight() float64 {
	_, height := measure(b.body)
	height += b.header.height + 2*bubblePadY
	if height > maxUnsplit {
		_, top := measure(b.body[:min(2, len(b.body))]) // a picture cannot be split
		return max(minFirstPart, b.header.height+top+2*bubblePadY)
	}
	return height + b.afterHeight()
}

func (b bubble) afterHeight() float64 {
	if b.after == nil {
		return 0
	}
	_, height := measure(b.after)
	return bubbleGap + height
}

// place draws b, split over pages if it must be.
func (d *document) place(b bubble) {
	d.need(b.startHeight())
	bodyWidth, _ := measure(b.body)
	for header, rest := b.header, b.body; ; header = b.continued() {
		n, height := d.fit(rest, header.height+2*bubblePadY)
		if n == len(rest) && n > 1 && height+b.afterHeight() > d.room()+0.01 {
			n-- // the last row keeps company with what follows
			height -= rest[n].height
		}
		inner := max(bodyWidth, header.width)
		x := marginLeft + (contentWidth-inner-2*bubblePadX)*float64(b.align)
		d.canvas.box(box{x, d.y, inner + 2*bubblePadX, height}, b.paint)
		header.draw(x+bubblePadX, d.y+bubblePadY, inner)
		drawRows(rest[:n], x+bubblePadX, d.y+bubblePadY+header.height, inner)
		d.y += height + bubbleGap
		if n == len(rest) {
			d.flow(b.after...)
			return
		}
		rest = rest[n:]
		d.newPage()
	}
}
