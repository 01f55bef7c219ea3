package barcode

import (
	"cmp"
	"math"
	"slices"
)

const (
	// cellSide is the size in pixels of the squares in which stripes are looked for.
	cellSide = 12
	// minCells is less than the smallest legible barcode covers.
	minCells = 10
)

// stripes is a part of a picture with parallel lines, which may be a barcode.
type stripes struct {
	// cells has the middle of each of its cells.
	cells []point
	// slopes is the sum of the cells' slopes.
	slopes point
}

// halfAngle undoes the doubling of an angle. Doubled, opposite directions are the same, and so can be added up.
func halfAngle(doubled point) point {
	sin, cos := math.Sincos(math.Atan2(doubled.y, doubled.x) / 2)
	return point{cos, sin}
}

// slopeOfCell returns the direction in which a cell's lightness changes, with its angle doubled,
// or zero unless that is nearly the same all over the cell.
func slopeOfCell(page grey, left, top int) point {
	var xx, yy, xy, changing int
	for y := top; y < top+cellSide; y++ {
		for x := left; x < left+cellSide; x++ {
			falling, rising := page.pixel(x+1, y+1)-page.pixel(x, y), page.pixel(x+1, y)-page.pixel(x, y+1)
			dx, dy := falling+rising, falling-rising
			xx, yy, xy = xx+dx*dx, yy+dy*dy, xy+dx*dy
			if dx*dx+dy*dy > 12*12 {
				changing++
			}
		}
	}
	slope := point{float64(xx - yy), float64(2 * xy)}
	if changing < cellSide || slope.length() < 0.75*float64(xx+yy) {
		return point{}
	}
	return slope.direction()
}

// stripesIn joins neighbouring cells that slope alike. The largest come first.
func stripesIn(page grey) (all []stripes) {
	columns, rows := (page.width-1)/cellSide, (page.height-1)/cellSide
	slopes := make([]point, columns*rows)
	for i := range slopes {
		slopes[i] = slopeOfCell(page, i%columns*cellSide, i/columns*cellSide)
	}
	for first, slope := range slopes {
		if slope == (point{}) {
			continue
		}
		found := stripes{slopes: slope}
		slopes[first] = point{}
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			x, y := queue[0]%columns, queue[0]/columns
			found.cells = append(found.cells, point{float64(x) + 0.5, float64(y) + 0.5}.times(cellSide))
			for i := range 25 { // two cells each way, to step over a wide bar
				column, row := x+i%5-2, y+i/5-2
				next := row*columns + column
				if column >= 0 && column < columns && row >= 0 && row < rows && slopes[next].dot(found.slopes.direction()) > 0.9 {
					found.slopes, slopes[next] = found.slopes.plus(slopes[next]), point{}
					queue = append(queue, next)
				}
			}
		}
		if len(found.cells) >= minCells {
			all = append(all, found)
		}
	}
	slices.SortStableFunc(all, func(a, b stripes) int { return cmp.Compare(len(b.cells), len(a.cells)) })
	return all
}

// line is a way across some bars.
type line struct {
	start, direction point
	length           float64
	// bars is the direction in which they run.
	bars point
}

// lines returns ways across the stripes and their margins, or none if they are too short for a barcode.
func (s stripes) lines() (all []line) {
	across := halfAngle(s.slopes)
	var middle, spread point
	for _, cell := range s.cells {
		middle = middle.plus(cell.times(1 / float64(len(s.cells))))
	}
	for _, cell := range s.cells {
		d := cell.minus(middle)
		spread = spread.plus(point{d.x*d.x - d.y*d.y, 2 * d.x * d.y})
	}
	// In perspective, a barcode's length is not square to its bars.
	directions := []point{across}
	if longest := halfAngle(spread); math.Abs(longest.dot(across)) > 0.85 {
		directions = append(directions, longest)
	}
	for _, direction := range directions {
		first, last := s.extent(middle, direction)
		if last-first < 7*cellSide {
			continue
		}
		margin := 2*cellSide + (last-first)/10
		top, bottom := s.extent(middle, direction.perpendicular())
		count := min(24, max(8, int(bottom-top)/8))
		for i := range count {
			aside := top - cellSide/2 + (bottom-top+cellSide)*(float64(i)+0.5)/float64(count)
			start := middle.plus(direction.times(first - margin)).plus(direction.perpendicular().times(aside))
			all = append(all, line{start, direction, last - first + 2*margin, across.perpendicular()})
		}
	}
	return all
}

// extent returns how far the cells go from a point, against a direction and with it.
func (s stripes) extent(from, direction point) (least, most float64) {
	for _, cell := range s.cells {
		distance := cell.minus(from).dot(direction)
		least, most = min(least, distance), max(most, distance)
	}
	return least, most
}
