package extract

import (
	"hash/maphash"
	"image"
	"slices"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
)

// unseen is how much of a page is not in its text. Stamps, headers and letterheads keep to the margins,
// so it is judged by the page's body: how much of that is pictures with no text on them.
type unseen int

const (
	nothingUnseen unseen = iota
	// smallPictures are left out, and the note says so.
	smallPictures
	// largePictures stand among text, as a receipt does that is pasted into a petition.
	largePictures
	// wholePage is a scan, whose text is at most a stamp.
	wholePage
)

// Shares of a page's area.
const (
	// leastPicture is about 2.5 cm square on A4. Anything smaller is a logo or a seal.
	leastPicture = 0.01
	smallPicture = 0.02
	largePicture = 0.08
	// littleText is about three lines, with the space around them.
	littleText = 0.06
)

const (
	// maxInkChecks is how many backgrounds of one PDF are drawn to see if they hold writing. Later ones are taken to.
	maxInkChecks = 40
	// outlineSegments is about how many curves and lines draw forty letters.
	outlineSegments = 800
)

// grid divides a page into cells, and marks some.
type grid [gridSide * gridSide]bool

const gridSide = 80

// mark marks the cells of page that b touches.
func (g *grid) mark(page, b box) {
	cell := func(offset, length float32) int { return int(min(max(offset/length*gridSide, -1), gridSide)) }
	for y := max(cell(page.top-b.top, page.height()), 0); y <= min(cell(page.top-b.bottom, page.height()), gridSide-1); y++ {
		for x := max(cell(b.left-page.left, page.width()), 0); x <= min(cell(b.right-page.left, page.width()), gridSide-1); x++ {
			g[y*gridSide+x] = true
		}
	}
}

// share is the part of the page whose cells pass a test.
func share(test func(cell int) bool) float32 {
	count := 0
	for cell := range len(grid{}) {
		if test(cell) {
			count++
		}
	}
	return float32(count) / float32(len(grid{}))
}

// scanJudge tells the scans among the pages of one PDF.
type scanJudge struct {
	seed maphash.Seed
	// inked remembers, by the hash of its pictures, whether a background holds writing.
	inked map[uint64]bool
}

func newScanJudge() scanJudge { return scanJudge{maphash.MakeSeed(), map[uint64]bool{}} }

// judge says what a page's text lacks.
func (j scanJudge) judge(p pdfPage, c contents) unseen {
	if len(c.pictures) == 0 && len(c.paths) == 0 {
		return nothingUnseen
	}
	bodyBox := p.area.grown(-0.1*p.area.width(), -0.12*p.area.height())
	var body, text, pictured grid
	body.mark(p.area, bodyBox)
	for _, o := range c.texts {
		// A run that is large both ways lies aslant, as a watermark does, and covers little of its box.
		if b := p.bounds(o); min(b.width(), b.height()) < 60 {
			text.mark(p.area, b.grown(3, 3))
		}
	}
	bodyText := share(func(i int) bool { return body[i] && text[i] })
	if bodyText < littleText && p.hasOutlinedText(c.paths, bodyBox) {
		return wholePage
	}
	for _, picture := range c.pictures {
		pictured.mark(p.area, p.bounds(picture))
	}
	all := share(func(i int) bool { return pictured[i] })
	bare := share(func(i int) bool { return body[i] && pictured[i] && !text[i] })
	covered := share(func(i int) bool { return body[i] && pictured[i] && text[i] })
	switch {
	case all < leastPicture, p.hasOCRLayer(c.texts, bodyBox):
		return nothingUnseen
	case bodyText == 0:
		return wholePage
	case bare < leastPicture, len(c.pictures) == 1 && all > 0.5 && covered > bare: // the second is a full page on a background
		return nothingUnseen
	case covered > bodyText/2 && !j.hasInk(p, c, func(i int) bool { return body[i] && pictured[i] && !text[i] }):
		return nothingUnseen
	case bare > bodyText:
		return wholePage
	case bare >= largePicture:
		return largePictures
	case bare >= smallPicture:
		return smallPictures
	}
	return nothingUnseen
}

// hasOCRLayer reports whether the body has invisible text, as a scanner lays over the words that it has recognised.
func (p pdfPage) hasOCRLayer(texts []object, body box) bool {
	hidden, inBody := 0, false
	for _, o := range texts {
		mode := ask(p.pdf, p.engine.FPDFTextObj_GetTextRenderMode, requests.FPDFTextObj_GetTextRenderMode{PageObject: o.ref}).TextRenderMode
		if mode == enums.FPDF_TEXTRENDERMODE_INVISIBLE {
			hidden++
			inBody = inBody || body.holds(p.bounds(o))
		}
	}
	return inBody || hidden > 0 && hidden == len(texts)
}

// hasOutlinedText reports whether the body has letters that are drawn as shapes, as some printer drivers write them.
func (p pdfPage) hasOutlinedText(paths []object, body box) bool {
	const leastSegments = 8
	total := 0
	for _, o := range paths {
		count := ask(p.pdf, p.engine.FPDFPath_CountSegments, requests.FPDFPath_CountSegments{PageObject: o.ref}).Count
		isCurve := func(index int) bool {
			segment := ask(p.pdf, p.engine.FPDFPath_GetPathSegment, requests.FPDFPath_GetPathSegment{PageObject: o.ref, Index: index}).PathSegment
			return ask(p.pdf, p.engine.FPDFPathSegment_GetType, requests.FPDFPathSegment_GetType{PathSegment: segment}).Type == enums.FPDF_SEGMENT_BEZIERTO
		}
		// The squares of a QR code and the rules of a table have no curves.
		if count >= leastSegments && body.holds(p.bounds(o)) && slices.ContainsFunc([]int{count / 4, count / 2, count * 3 / 4}, isCurve) {
			if total += count; total >= outlineSegments {
				return true
			}
		}
	}
	return false
}

// hasInk tells a scan with a stamp across it from printed paper: it looks for sharp contrast in the cells that are bare. In doubt it says yes.
func (j scanJudge) hasInk(p pdfPage, c contents, isBare func(cell int) bool) bool {
	const pixelsPerCell, leastCells = 12, 6
	var pictures maphash.Hash
	pictures.SetSeed(j.seed)
	for _, o := range c.pictures {
		_, _ = pictures.Write(ask(p.pdf, p.engine.FPDFImageObj_GetImageDataRaw, requests.FPDFImageObj_GetImageDataRaw{ImageObject: o.ref}).Data) // it cannot fail
	}
	if inked, isKnown := j.inked[pictures.Sum64()]; isKnown || len(j.inked) >= maxInkChecks {
		return inked || !isKnown
	}
	defer p.hide(slices.Concat(c.texts, c.paths))()
	drawn, err := p.render(gridSide * pixelsPerCell)
	inked := err != nil || share(func(i int) bool { return isBare(i) && hasContrast(drawn, i) })*float32(len(grid{})) >= leastCells
	j.inked[pictures.Sum64()] = inked
	return inked
}

// hasContrast reports whether a cell of a page has both light and dark, by more than a watermark or the grain of paper does.
func hasContrast(page *image.RGBA, cell int) bool {
	const leastContrast = 64
	size, column, row := page.Bounds().Size(), cell%gridSide, cell/gridSide
	darkest, lightest := 255, 0
	for y := row * size.Y / gridSide; y < (row+1)*size.Y/gridSide; y++ {
		for x := column * size.X / gridSide; x < (column+1)*size.X/gridSide; x++ {
			pixel := page.RGBAAt(x, y)
			grey := (int(pixel.R) + int(pixel.G) + int(pixel.B)) / 3
			darkest, lightest = min(darkest, grey), max(lightest, grey)
		}
	}
	return lightest-darkest >= leastContrast
}
