package barcode

import (
	"cmp"
	"math"
	"slices"

	"github.com/makiuchi-d/gozxing/common"
	"github.com/makiuchi-d/gozxing/qrcode/decoder"
)

// grid lays the modules of a QR code over a picture.
type grid struct {
	page grey
	// size is how many modules a side has.
	size int
	// anchors are the middles of the three finders, and of the alignment mark near the fourth corner.
	anchors [4]point
	// match is higher the more the code's fixed patterns are where the grid has them.
	match float64
}

// readQR tries the sizes that a code with some corners may have. Its own error correction rejects a wrong grid.
func readQR(page grey, c corners) (text string, isRead bool) {
	estimate := c.side()
	var grids []grid
	for size := 21; size <= 177; size += 4 {
		if math.Abs(float64(size)-estimate) <= 3+estimate/7 {
			grids = append(grids, aligned(page, c, size))
		}
	}
	slices.SortStableFunc(grids, func(a, b grid) int { return cmp.Compare(b.match, a.match) })
	const leastMatch = 0.15
	for _, g := range grids[:min(2, len(grids))] {
		if g.match < leastMatch {
			break
		}
		if text, isRead = g.decode(); !isRead {
			text, isRead = g.sharpest().decode()
		}
		if isRead {
			break
		}
	}
	return text, isRead
}

// aligned returns the grid of some size whose fourth anchor matches best. Perspective moves that from where a square has it.
func aligned(page grey, c corners, size int) grid {
	right := c.right.minus(c.origin.point).times(1 / float64(size-7))
	down := c.down.minus(c.origin.point).times(1 / float64(size-7))
	expected := c.origin.plus(right.plus(down).times(float64(size - 10)))
	g := grid{page: page, size: size, anchors: [4]point{c.origin.point, c.right.point, c.down.point, expected}}
	contrast := g.contrast()
	best := g
	best.match = g.timing() / contrast
	reach := float64(min(10, 2+size/7))
	for y := -reach; y <= reach && size > 21; y += 0.5 { // the smallest code has no mark
		for x := -reach; x <= reach; x += 0.5 {
			g.anchors[3] = expected.plus(right.times(x)).plus(down.times(y))
			mark := markAt(page, g.anchors[3], right, down) / contrast
			if mark < 0.3 {
				continue
			}
			if g.match = g.timing() / contrast * (1 + mark); g.match > best.match {
				best = g
			}
		}
	}
	return best
}

// contrast is how much lighter than its middle the first finder's light ring is.
func (g grid) contrast() float64 {
	shades := g.shades([]float64{3.5, 3.5, 1.5, 3.5, 5.5, 3.5, 3.5, 1.5, 3.5, 5.5})
	return max(10, slices.Max(shades)-shades[0])
}

// markAt is how much lighter the ring around a point is than both the point and the next ring, as in an alignment mark.
func markAt(page grey, middle, right, down point) float64 {
	var inner, outer float64
	for _, step := range [...]point{right, down, right.plus(down), right.minus(down)} {
		inner += page.at(middle.plus(step)) + page.at(middle.minus(step))
		outer += page.at(middle.plus(step.times(2))) + page.at(middle.minus(step.times(2)))
	}
	return inner/8 - (outer/8+page.at(middle))/2
}

// timing is near the contrast if dark and light alternate along the two lines between the finders, as in every code, and near 0 by chance.
func (g grid) timing() float64 {
	var places []float64
	for i := 7; i < g.size-7; i++ {
		places = append(places, float64(i)+0.5, 6.5, 6.5, float64(i)+0.5)
	}
	shades := g.shades(places)
	var sum float64
	for i := 2; i < len(shades); i++ {
		sum += (shades[i-2] - shades[i]) * float64(i/2%2*2-1)
	}
	return sum / float64(len(shades)-2)
}

// shades returns the lightness at some places, which are pairs of a column and a row. It overwrites them.
func (g grid) shades(places []float64) []float64 {
	far, mark, a := float64(g.size)-3.5, float64(g.size)-6.5, g.anchors
	common.PerspectiveTransform_QuadrilateralToQuadrilateral(3.5, 3.5, far, 3.5, mark, mark, 3.5, far,
		a[0].x, a[0].y, a[1].x, a[1].y, a[3].x, a[3].y, a[2].x, a[2].y).TransformPoints(places)
	for i := range len(places) / 2 {
		places[i] = g.page.at(point{places[2*i], places[2*i+1]})
	}
	return places[:len(places)/2]
}

// modules returns the lightness of each module, row after row.
func (g grid) modules() []float64 {
	places := make([]float64, 0, 2*g.size*g.size)
	for y := range g.size {
		for x := range g.size {
			places = append(places, float64(x)+0.5, float64(y)+0.5)
		}
	}
	return g.shades(places)
}

// sharpest moves the anchors by parts of a module, for as long as that makes neighbouring modules differ more.
func (g grid) sharpest() grid {
	sharpness := func(g grid) (sum float64) {
		shades := g.modules()
		for i := g.size; i < len(shades); i++ {
			across, down := shades[i]-shades[i-1], shades[i]-shades[i-g.size]
			sum += across*across + down*down
		}
		return sum
	}
	module := g.anchors[1].minus(g.anchors[0]).length() / float64(g.size-7)
	most := sharpness(g)
	for _, part := range []float64{0.4, 0.2, 0.1} {
		for anchor := range slices.Backward(g.anchors[:]) {
			for _, way := range []point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
				moved := g
				moved.anchors[anchor] = g.anchors[anchor].plus(way.times(part * module))
				if now := sharpness(moved); now > most {
					g, most = moved, now
				}
			}
		}
	}
	return g
}

// decode compares each module with those around it, which copes with shadows. It then gives the nearest more weight, which undoes blur.
func (g grid) decode() (text string, isRead bool) {
	shades := g.modules()
	mean := func(x, y, reach int) float64 {
		var sum, count float64
		for row := max(0, y-reach); row <= min(g.size-1, y+reach); row++ {
			for _, shade := range shades[row*g.size:][max(0, x-reach):min(g.size, x+reach+1)] {
				sum, count = sum+shade, count+1
			}
		}
		return sum / count
	}
	for _, nearWeight := range []float64{0, 0.5, 0.8} {
		isDark := make([][]bool, g.size)
		for y := range isDark {
			for x := range g.size {
				isDark[y] = append(isDark[y], shades[y*g.size+x] < nearWeight*mean(x, y, 1)+(1-nearWeight)*mean(x, y, 4))
			}
		}
		if result, err := decoder.NewDecoder().DecodeBoolMapWithoutHint(isDark); err == nil {
			return result.GetText(), true
		}
	}
	return "", false
}
