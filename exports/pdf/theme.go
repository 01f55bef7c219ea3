package pdf

import "wamcp/exports/markup"

// Lengths are in points, from the top left corner of the page.
const (
	pageWidth  = 595.28
	pageHeight = 841.89

	marginLeft   = 62.0 // wider than the right one, for binding
	marginRight  = 48.0
	contentTop   = 64.0
	contentEnd   = pageHeight - 58
	contentWidth = pageWidth - marginLeft - marginRight

	hairline = 0.5
)

// colour is a PDF RGB triple. Hue alone never carries meaning, as the document is often printed in grey.
type colour string

const (
	none     colour = ""
	white    colour = "1 1 1"
	ink      colour = ".07 .1 .12"
	muted    colour = ".32 .36 .39"
	border   colour = ".66 .69 .71"
	shade    colour = ".94 .945 .95"
	accent   colour = "0 .37 .31"
	ownFill  colour = ".89 .965 .88"
	warning  colour = ".52 .24 0"
	warnFill colour = "1 .96 .87"
)

type style = markup.Style

const (
	bold   = markup.Bold
	italic = markup.Italic
	mono   = markup.Mono
	strike = markup.Strike
)

// pen is the size, colour and style of a text.
type pen struct {
	size   float64
	colour colour
	style  style
}

var (
	titlePen    = pen{21, ink, bold}
	chatPen     = pen{16, ink, bold}
	headingPen  = pen{10, accent, bold}
	bodyPen     = pen{10, ink, 0}
	detailPen   = pen{9, ink, 0}
	senderPen   = pen{8.5, accent, bold}
	notePen     = pen{8, muted, 0}
	omissionPen = pen{8.5, warning, bold}
	endnotePen  = pen{8.5, ink, 0}
	commandPen  = pen{8, ink, mono}
)

func (p pen) with(s style) pen {
	p.style |= s
	return p
}

func (p pen) in(c colour) pen {
	p.colour = c
	return p
}

func (p pen) lineHeight() float64 { return p.size * 1.36 }

// baseline is how far below the top of its line a text is drawn.
func (p pen) baseline() float64 { return p.size * 1.02 }
