package pdf

import "wamcp/domain"

const (
	bubbleWidth = 390.0 // at most
	bubblePadX  = 8.0
	bubblePadY  = 4.5
	bubbleGap   = 4.0
	textWidth   = bubbleWidth - 2*bubblePadX

	// A bubble up to keepWhole high is never parted; a taller one starts wherever leastPart is left.
	keepWhole = 300.0
	leastPart = 80.0
)

// bubble is a message, laid out and not yet placed.
type bubble struct {
	header row
	body   []row
	// continued makes the header of the parts on later pages.
	continued func() row
	align     alignment
	paint     paint
}

func (c *conversation) bubble(m item, position int) bubble {
	b := bubble{
		header:    c.header(m.Message, position, c.words.Marks(m.Message)),
		body:      c.content(m.Message, m.original, m.revisions),
		continued: func() row { return c.header(m.Message, position, c.labels.Continued) },
		paint:     paint{fill: white, stroke: border, line: hairline, radius: 6},
	}
	switch {
	case m.Type == domain.SystemMessage:
		b.align, b.paint = centred, paint{fill: shade, radius: 6}
	case m.FromMe:
		b.align, b.paint.fill = flushRight, ownFill
	}
	return b
}

// opening is the room that b needs on the page where it starts.
func (b bubble) opening() float64 {
	_, height := measure(b.body)
	if height += b.header.height + 2*bubblePadY; height > keepWhole {
		_, top := measure(b.body[:min(2, len(b.body))]) // a picture cannot be parted
		return max(leastPart, b.header.height+top+2*bubblePadY)
	}
	return height
}

// place draws b, in as many parts as it takes pages.
func (d *document) place(b bubble) {
	d.need(b.opening())
	bodyWidth, _ := measure(b.body)
	for header, rest := b.header, b.body; ; header = b.continued() {
		n, height := 0, header.height+2*bubblePadY
		for ; n < len(rest) && (n == 0 || height+rest[n].height <= d.room()+0.01); n++ {
			height += rest[n].height
		}
		inner := max(bodyWidth, header.width)
		x := marginLeft + (contentWidth-inner-2*bubblePadX)*float64(b.align)
		d.canvas.box(box{x, d.y, inner + 2*bubblePadX, height}, b.paint)
		header.draw(x+bubblePadX, d.y+bubblePadY, inner)
		drawRows(rest[:n], x+bubblePadX, d.y+bubblePadY+header.height, inner)
		d.y += height + bubbleGap
		if rest = rest[n:]; len(rest) == 0 {
			return
		}
		d.newPage()
	}
}
