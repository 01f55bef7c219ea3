package pdf

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/jung-kurt/gofpdf"
)

// Lengths in ems.
const (
	maxRise       = 1.0 // keeps a pile of accents from printing over other messages
	maxGlyphReach = 16  // from its origin; some Arabic ligatures are a whole phrase
)

type outlineKey struct {
	face *face
	id   font.GID
}

// glyphs draws a shaped run on the baseline y.
func (c *canvas) glyphs(run []cell, x, y, size float64) {
	for _, cell := range run {
		for _, g := range cell.glyphs {
			switch {
			case g.id == 0:
				c.box(box{x + 0.1*size, y - 0.72*size, (missingWidth - 0.2) * size, 0.72 * size}, paint{stroke: muted, line: hairline})
			case cell.face.hasBitmaps:
				c.emoji(cell.face, g, x, y, size)
			case math.Abs(g.dy) <= maxRise:
				c.outline(outlineKey{cell.face, g.id}, cell.style, x+g.dx*size, y-g.dy*size, size)
			}
			x += g.advance * size
		}
	}
}

func (c *canvas) emoji(f *face, g glyph, x, y, size float64) {
	name, known := c.pictures[g.id]
	if !known {
		name = c.registerEmoji(f, g.id)
		c.pictures[g.id] = name
	}
	if width := g.advance * size; name != "" && width > 0 {
		c.pdf.ImageOptions(name, x, y-0.93*size, width, 0, false, gofpdf.ImageOptions{}, 0, "")
	}
}

// registerEmoji stores a glyph's picture and returns its name, or "" for a blank glyph.
func (c *canvas) registerEmoji(f *face, id font.GID) string {
	name := fmt.Sprint("emoji", id)
	if c.reuseEmoji(id, name) {
		return name
	}
	bitmap, ok := f.font().GlyphDataBitmap(id)
	if !ok || len(bitmap.Data) == 0 {
		return ""
	}
	paletted, err := png.Decode(bytes.NewReader(bitmap.Data))
	if err != nil {
		c.pdf.SetError(err)
		return ""
	}
	// gofpdf keeps soft edges only in a picture with an alpha channel.
	rgba := image.NewNRGBA(paletted.Bounds())
	draw.Draw(rgba, rgba.Rect, paletted, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	c.pdf.SetError((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, rgba))
	c.kit.keepEmoji(id, c.pdf.RegisterImageOptionsReader(name, gofpdf.ImageOptions{ImageType: "png"}, &encoded))
	return name
}

// outline draws a glyph as a path, in the current colour. Fallback faces have one style, so it imitates the others.
func (c *canvas) outline(key outlineKey, s style, x, y, size float64) {
	form, known := c.outlines[key]
	if !known {
		form = c.registerOutline(key)
		c.outlines[key] = form
	}
	if form == "" {
		return
	}
	if key.face.name != "" { // it was chosen for its style
		s = 0
	}
	slant := 0.0
	if s&italic != 0 {
		slant = 0.2 * size
	}
	drawAt := func(x float64) {
		c.pdf.RawWriteStr(string(operators("q ").add("cm", size, 0, slant, size, x, pageHeight-y)) + form + " Do Q")
	}
	drawAt(x)
	if s&bold != 0 {
		drawAt(x + 0.035*size)
	}
}

// registerOutline stores a glyph's path once, as a form one em in size, and returns its name, or "" for a blank glyph.
// The form is written by hand: gofpdf's templates list every font, which poppler then loads for each glyph.
func (c *canvas) registerOutline(key outlineKey) string {
	outline, _ := key.face.font().GlyphDataOutline(key.id)
	if len(outline.Segments) == 0 {
		return ""
	}
	em := float64(key.face.font().Upem())
	stream := path(outline.Segments).add("f")
	name := fmt.Sprint("/G", len(c.outlines))
	c.pdf.ImportObjects(map[string][]byte{name: fmt.Appendf(nil,
		"<</Type /XObject /Subtype /Form /Resources <<>> /BBox [-%.0f -%.0[1]f %.0[1]f %.0[1]f] /Matrix [%.8f 0 0 %.8[2]f 0 0] /Length %d>>\nstream\n%s\nendstream\nendobj",
		maxGlyphReach*em, 1/em, len(stream), stream)})
	c.pdf.ImportTemplates(map[string]string{name: name})
	return name
}

func path(segments []opentype.Segment) (ops operators) {
	var x, y float64
	for _, segment := range segments {
		var p []float64
		for _, point := range segment.ArgsSlice() {
			p = append(p, float64(point.X), float64(point.Y))
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			ops = ops.add("m", p...)
		case opentype.SegmentOpLineTo:
			ops = ops.add("l", p...)
		case opentype.SegmentOpQuadTo: // PDF has only cubic curves
			ops = ops.add("c", (x+2*p[0])/3, (y+2*p[1])/3, (p[2]+2*p[0])/3, (p[3]+2*p[1])/3, p[2], p[3])
		case opentype.SegmentOpCubeTo:
			ops = ops.add("c", p...)
		}
		x, y = p[len(p)-2], p[len(p)-1]
	}
	return ops
}

// line draws l with its top left corner at x, y.
func (c *canvas) line(l line, x, y float64) {
	y += l.pen.baseline()
	size := l.pen.size
	c.setFill(l.pen.colour)
	for cells := l.cells; len(cells) > 0; {
		n := 1
		for n < len(cells) && cells[n].appearance == cells[0].appearance {
			n++
		}
		run := cells[:n]
		width := widthOf(run) * size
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
		x += width
		cells = cells[n:]
	}
}

// visualRunes lists a run's characters from left to right, which is the order that PDF readers expect.
func visualRunes(run []cell, runes []rune) (visual []rune) {
	for _, c := range run {
		visual = append(visual, runes[c.start:c.end]...)
		if c.rtl() && !c.face.hasBitmaps {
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
	for i, r := range runes {
		if i > 0 && i%maxStringCodes == 0 { // accents take no room, so a line may hold any number
			ops = append(ops, "> Tj <"...)
		}
		ops = fmt.Appendf(ops, "%04X", c.astral.code(r))
	}
	c.pdf.RawWriteStr(string(ops) + "> Tj ET Q")
}
