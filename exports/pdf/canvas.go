package pdf

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strconv"
	"time"

	"github.com/go-text/typesetting/font"
	"github.com/jung-kurt/gofpdf"
)

// canvas draws on pages. Only its methods call gofpdf.
type canvas struct {
	pdf   *gofpdf.Fpdf
	kit   *Kit
	about properties
	// textLayer is the monospaced face of the invisible text over pictures and outlines.
	textLayer *face
	embedded  map[*face]bool
	pictures  map[font.GID]string
	outlines  map[outlineKey]string
	astral    astralCodes
	bookmarks []bookmark

	// The page's graphics state, kept so that it is not repeated.
	face *face
	size float64
	fill colour
}

type bookmark struct {
	title       string
	level, page int
	y           float64
}

func newCanvas(title string, created time.Time, textLayer *face, kit *Kit) *canvas {
	pdf := gofpdf.New("P", "pt", "A4", "")
	pdf.SetCompression(false) // see repack
	pdf.SetAutoPageBreak(false, 0)
	return &canvas{
		pdf: pdf, kit: kit, about: properties{title: plainTitle(title), created: created}, textLayer: textLayer, astral: astralCodes{codes: map[rune]rune{}},
		embedded: map[*face]bool{}, pictures: map[font.GID]string{}, outlines: map[outlineKey]string{},
	}
}

func (c *canvas) pages() int { return c.pdf.PageCount() }

func (c *canvas) addPage() {
	c.pdf.AddPage()
	c.face, c.fill = nil, none
}

// setPage returns to an existing page. Pages count from 1.
func (c *canvas) setPage(page int) {
	c.pdf.SetPage(page)
	c.face, c.fill = nil, none
}

// bookmark points to a place on the last page. A title that is not our own words must come from [bookmarkTitle].
func (c *canvas) bookmark(title string, level int, y float64) {
	c.bookmarks = append(c.bookmarks, bookmark{title, level, c.pages(), y})
}

// picture draws a JPEG. Equal ones are stored once.
func (c *canvas) picture(jpeg []byte, b box) {
	name, options := fmt.Sprintf("%x", sha256.Sum256(jpeg)), gofpdf.ImageOptions{ImageType: "jpg"}
	c.pdf.RegisterImageOptionsReader(name, options, bytes.NewReader(jpeg))
	c.pdf.ImageOptions(name, b.x, b.y, b.width, b.height, false, options, 0, "")
}

// file ends the document, and returns its bytes.
func (c *canvas) file(opts Options) ([]byte, error) {
	last := c.pages()
	for _, b := range c.bookmarks {
		c.pdf.SetPage(b.page)
		c.pdf.Bookmark(b.title, b.level, b.y)
	}
	c.pdf.SetPage(last) // gofpdf writes pages up to the current one
	var file bytes.Buffer
	if err := c.pdf.Output(&file); err != nil {
		return nil, fmt.Errorf("writing the PDF: %w", err)
	}
	c.about.language = opts.Language
	c.about.attachment, c.about.attachmentName = opts.Attachment, opts.AttachmentName
	fonts := embeddedFonts{count: len(c.embedded), cmap: unicodeMap(c.astral.runes), textLayer: c.textLayer.name}
	return repack(file.Bytes(), fonts, c.about)
}

func (c *canvas) setFont(f *face, size float64) {
	if !c.embedded[f] {
		c.embedded[f] = true
		c.pdf.AddUTF8FontFromBytes(f.name, "", bytes.Clone(f.ttf)) // gofpdf writes into the bytes
	}
	if f != c.face || size != c.size {
		c.face, c.size = f, size
		c.pdf.SetFont(f.name, "", size)
	}
}

func (c *canvas) setFill(fill colour) {
	if fill != c.fill {
		c.fill = fill
		c.pdf.RawWriteStr(string(fill) + " rg")
	}
}

type box struct{ x, y, width, height float64 }

// paint is how a box looks. Either colour may be none.
type paint struct {
	fill, stroke colour
	line, radius float64
}

// box draws its own path, as gofpdf's RoundedRect leaves the graphics stack unbalanced.
func (c *canvas) box(b box, p paint) {
	left, right := b.x, b.x+b.width
	top, bottom := pageHeight-b.y, pageHeight-b.y-b.height
	ops := make(operators, 0, 256)
	paintOp := "f"
	if p.fill != none {
		c.setFill(p.fill)
	}
	if p.stroke != none {
		ops = ops.add(string(p.stroke)+" RG").add("w", p.line)
		paintOp = "b"
		if p.fill == none {
			paintOp = "s"
		}
	}
	if r := min(p.radius, b.width/2, b.height/2); r > 0 {
		ops = ops.add("m", left+r, bottom).
			add("l", right-r, bottom).add("y", right, bottom, right, bottom+r).
			add("l", right, top-r).add("y", right, top, right-r, top).
			add("l", left+r, top).add("y", left, top, left, top-r).
			add("l", left, bottom+r).add("y", left, bottom, left+r, bottom)
	} else {
		ops = ops.add("re", left, bottom, b.width, b.height)
	}
	c.pdf.RawWriteStr(string(ops) + paintOp)
}

// rule draws a thin horizontal line.
func (c *canvas) rule(x, y, width float64) { c.box(box{x, y, width, hairline}, paint{fill: border}) }

// operators is a piece of a page's content stream.
type operators []byte

// add writes the operands in hundredths, which is several times faster than formatting them as floats.
func (o operators) add(operator string, operands ...float64) operators {
	for _, operand := range operands {
		hundredths := int64(operand * 100)
		if hundredths < 0 {
			o = append(o, '-')
			hundredths = -hundredths
		}
		o = strconv.AppendInt(o, hundredths/100, 10)
		if hundredths%100 != 0 {
			o = append(o, '.', byte('0'+hundredths/10%10), byte('0'+hundredths%10))
		}
		o = append(o, ' ')
	}
	return append(append(o, operator...), ' ')
}
