package barcode

import (
	"cmp"
	"math"
	"slices"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode/detector"
)

const (
	// maxCandidates bounds the shapes in a picture that are taken for finders, and maxFinders the likeliest of them, which are combined.
	maxCandidates = 2000
	maxFinders    = 100
	// maxModules bounds the area of all that is tried as a code in vain. A Pix code has about 3,000.
	maxModules = 300_000
)

// finder is one of the three nested squares in the corners of a QR code.
type finder struct {
	point
	// module is the width of one of the code's small squares, along a row of the picture.
	module float64
}

// corners are three finders that may be one code's. From origin, down is a clockwise quarter turn from right.
type corners struct {
	origin, right, down finder
	// oddness is zero for a perfect square.
	oddness float64
}

// side is about how many modules the code has each way.
func (c corners) side() float64 {
	across, along := c.right.minus(c.origin.point), c.down.minus(c.origin.point)
	// A row of the picture crosses a turned module at a slant.
	turn := max(math.Abs(across.direction().x), math.Abs(across.direction().y))
	module := turn * (2*c.origin.module + c.right.module + c.down.module) / 4
	return 7 + (across.length()+along.length())/2/module
}

// qrSearch looks for QR codes in a picture, at several scales.
type qrSearch struct {
	texts []string
	// taken has the finders of the codes that were read, at the first scale.
	taken       []point
	modulesLeft int
}

// search adds the codes in page, which is the picture shrunk by scale.
func (s *qrSearch) search(page grey, scale float64) {
	isTaken := func(f finder) bool {
		return slices.ContainsFunc(s.taken, func(p point) bool { return p.times(1/scale).minus(f.point).length() < 3*f.module })
	}
	for _, page := range []grey{page, page.inverted()} {
		// One view may use only half of what is left, so that a texture does not keep the others from being searched.
		limit := s.modulesLeft / 2
		for _, c := range cornersOf(slices.DeleteFunc(findersIn(page), isTaken)) {
			if isTaken(c.origin) || isTaken(c.right) || isTaken(c.down) {
				continue
			}
			if s.modulesLeft <= limit {
				break
			}
			text, isRead := readQR(page, c)
			if !isRead {
				s.modulesLeft -= int(c.side() * c.side())
				continue
			}
			s.texts = append(s.texts, text)
			s.taken = append(s.taken, c.origin.times(scale), c.right.times(scale), c.down.times(scale))
		}
	}
}

// findersIn scans the rows itself, as gozxing's own scan has no limit on what it finds.
func findersIn(page grey) (finders []finder) {
	source, err := gozxing.NewPlanarYUVLuminanceSource(page.pixels, page.width, page.height, 0, 0, page.width, page.height, false)
	if err != nil {
		return nil
	}
	dark, err := gozxing.NewHybridBinarizer(source).GetBlackMatrix()
	if err != nil { // a small picture of one shade
		return nil
	}
	checker := detector.NewFinderPatternFinder(dark, nil)
	row := gozxing.NewBitArray(page.width)
	for y := 0; y < page.height && len(checker.GetPossibleCenters()) < maxCandidates; y += 2 {
		row = dark.GetRow(y, row)
		var runs [5]int // the last dark, light, dark, light and dark
		for end, start := 0, row.GetNextSet(0); start < page.width; start = row.GetNextSet(end) {
			gap := start - end
			end = row.GetNextUnset(start)
			runs = [5]int{runs[2], runs[3], runs[4], gap, end - start}
			if detector.FinderPatternFinder_foundPatternCross(runs[:]) {
				checker.HandlePossibleCenter(runs[:], y, end)
			}
		}
	}
	found := checker.GetPossibleCenters()
	slices.SortStableFunc(found, func(a, b *detector.FinderPattern) int { return b.GetCount() - a.GetCount() })
	for _, pattern := range found {
		f := finder{point{pattern.GetX(), pattern.GetY()}, pattern.GetEstimatedModuleSize()}
		if len(finders) < maxFinders && f.hasRings(page) {
			finders = append(finders, f)
		}
	}
	return finders
}

// hasRings tells a finder from the letters and textures that look like one along only some lines.
func (f finder) hasRings(page grey) bool {
	const rays = 16
	good := 0
	for i := range rays {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / rays)
		shade := func(modules float64) float64 { return page.at(f.plus(point{cos, sin}.times(modules * f.module))) }
		middle, lightest, isRing := shade(0.5), 0.0, false
		for distance := 1.25; distance <= 4.5; distance += 0.25 {
			now := shade(distance)
			if distance <= 3 {
				lightest = max(lightest, now)
			}
			isRing = isRing || lightest > middle+10 && lightest-now > (lightest-middle)/4
		}
		if isRing {
			good++
		}
	}
	return good >= rays-2
}

// cornersOf returns the sets of finders that may be a code, the likeliest first.
func cornersOf(finders []finder) (all []corners) {
	unlike := func(a, b float64) float64 { return math.Abs(a-b) / min(a, b) }
	for _, origin := range finders {
		for _, right := range finders {
			for _, down := range finders {
				across, along := right.minus(origin.point), down.minus(origin.point)
				modules := across.length() / origin.module
				if across.perpendicular().dot(along) <= 0 || modules < 8 || modules > 180 {
					continue
				}
				slant := math.Abs(across.direction().dot(along.direction()))
				sides := unlike(across.length(), along.length())
				sizes := max(unlike(origin.module, right.module), unlike(origin.module, down.module))
				if slant < 0.45 && sides < 0.6 && sizes < 0.6 {
					// On a sheet of codes, the finders of several make perfect squares too, but larger ones.
					all = append(all, corners{origin, right, down, slant + sides + sizes/2 + modules/100})
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b corners) int { return cmp.Compare(a.oddness, b.oddness) })
	return all
}
