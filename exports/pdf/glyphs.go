package pdf

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/jung-kurt/gofpdf"
)

const (
	// maxRise, in ems, keeps a pile of accents from printing over other messages.
	maxRise = 1.0

	// An outline is stored at formEm units to the em, in the middle of a square form.
	formEm   = 1000
	formSide = 8 * formEm
)

type outlineKey struct {
	face   *face
	id     font.GID
	colour colour // gofpdf starts every form in black, so a form cannot take the page's colour
}

// glyphs draws a shaped run on the baseline y.
func (c *canvas) glyphs(run []cell, x, y, size float64) {
	for _, cell := range run {
		for _, g := range cell.glyphs {
			switch {
			case g.id == 0:
				c.box(box{x + 0.1*size, y - 0.72*size, (missingWidth - 0.2) * size, 0.72 * size}, paint{stroke: muted, line: hairline})
			case cell.face.colourful:
				c.emoji(cell.face, g, x, y, size)
			case math.Abs(g.dy) <= maxRise:
				c.outline(outlineKey{cell.face, g.id, c.fill}, cell.style, x+g.dx*size, y-g.dy*size, size)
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
	name := fmt.Sprint("emoji", id)
	c.pdf.RegisterImageOptionsReader(name, gofpdf.ImageOptions{ImageType: "png"}, &encoded)
	return name
}

// outline draws a glyph as a path. Fallback faces have one style, so it imitates the others.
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
	scale, slant := size/formEm, 0.0
	if s&italic != 0 {
		slant = 0.2 * scale
	}
	stamp := func(x float64) {
		c.pdf.RawWriteStr(fmt.Sprintf("q %.4f 0 %.4f %.4f %.2f %.2f cm /TPL%s Do Q",
			scale, slant, scale, x-(scale+slant)*formSide/2, pageHeight-y-scale*formSide/2, form))
	}
	if stamp(x); s&bold != 0 {
		stamp(x + 0.035*size)
	}
}

// registerOutline stores a glyph's path once, as a form, and returns its ID, or "" for a blank glyph.
func (c *canvas) registerOutline(key outlineKey) string {
	outline, _ := key.face.font().GlyphDataOutline(key.id)
	if len(outline.Segments) == 0 {
		return ""
	}
	scale := formEm / float64(key.face.font().Upem())
	form := gofpdf.CreateTpl(gofpdf.PointType{}, gofpdf.SizeType{Wd: formSide, Ht: formSide}, "P", "pt", "", func(t *gofpdf.Tpl) {
		t.RawWriteStr(fmt.Sprintf("%s rg %.6f 0 0 %.6f %d %d cm %sf", key.colour, scale, scale, formSide/2, formSide/2, path(outline.Segments)))
	})
	// gofpdf stores only forms that it has drawn itself, so it draws this one off the page.
	c.pdf.UseTemplateScaled(form, gofpdf.PointType{X: -100, Y: -100}, gofpdf.SizeType{Wd: 8, Ht: 8})
	return form.ID()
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
