package picture

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// maxTilt is the most that is looked for, in degrees either way from a quarter turn.
const maxTilt = 35

// Tilt returns by how many degrees a page's lines are turned clockwise from the nearest quarter turn. It is 0 if no angle stands out.
func Tilt(page image.Image) (degrees int) {
	edges := edgesOf(shrink(page, glanceSide, color.White))
	best := 1.5 * alignment(edges, 0)
	for angle := -maxTilt; angle <= maxTilt; angle++ {
		if score := alignment(edges, angle); score > best {
			best, degrees = score, angle
		}
	}
	return degrees
}

// glanceSide is a size at which lines of print still stand apart.
const glanceSide = 600

// edgesOf lists the points at which the brightness changes sharply.
func edgesOf(small *image.RGBA) (edges []image.Point) {
	const leastStep = 32
	green := func(x, y int) int { return int(small.RGBAAt(x, y).G) }
	for y := range small.Rect.Dy() - 1 {
		for x := range small.Rect.Dx() - 1 {
			across, down := green(x+1, y)-green(x, y), green(x, y+1)-green(x, y)
			if across*across+down*down >= leastStep*leastStep {
				edges = append(edges, image.Pt(x, y))
			}
		}
	}
	return edges
}

// alignment is high if points gather in rows, or in columns, that lie at an angle.
func alignment(points []image.Point, degrees int) (score float64) {
	const bandWidth = 2
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	for _, normal := range [][2]float64{{-sin, cos}, {cos, sin}} {
		var bands [4 * glanceSide / bandWidth]float64
		for _, p := range points {
			bands[int((normal[0]*float64(p.X)+normal[1]*float64(p.Y)+glanceSide)/bandWidth)]++
		}
		for i := 1; i < len(bands); i++ {
			score += (bands[i] - bands[i-1]) * (bands[i] - bands[i-1])
		}
	}
	return score
}

// Rotate turns a page clockwise by some degrees. The corners that this adds take its mean colour, so that they do not pass for its paper.
func Rotate(page image.Image, degrees int) *image.RGBA {
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	width, height := float64(page.Bounds().Dx()), float64(page.Bounds().Dy())
	newWidth, newHeight := width*math.Abs(cos)+height*math.Abs(sin), width*math.Abs(sin)+height*math.Abs(cos)
	turned := image.NewRGBA(image.Rect(0, 0, int(newWidth), int(newHeight)))
	draw.Draw(turned, turned.Rect, image.NewUniform(shrink(page, 1, color.White).At(0, 0)), image.Point{}, draw.Src)
	aboutCentre := f64.Aff3{cos, -sin, (newWidth - cos*width + sin*height) / 2, sin, cos, (newHeight - sin*width - cos*height) / 2}
	draw.ApproxBiLinear.Transform(turned, aboutCentre, page, page.Bounds(), draw.Src, nil)
	return turned
}
