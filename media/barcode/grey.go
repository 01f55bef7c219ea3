package barcode

import (
	"image"
	"image/draw"
	"math"
)

// point is a place in a picture, or a step. The first pixel's middle is (0.5, 0.5).
type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) dot(q point) float64   { return p.x*q.x + p.y*q.y }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }
func (p point) perpendicular() point  { return point{-p.y, p.x} }
func (p point) direction() point      { return p.times(1 / p.length()) }

// grey is a picture's lightness, row after row.
type grey struct {
	pixels        []byte
	width, height int
}

func greyOf(picture image.Image) grey {
	bounds := picture.Bounds()
	g := grey{make([]byte, bounds.Dx()*bounds.Dy()), bounds.Dx(), bounds.Dy()}
	row := image.NewRGBA(image.Rect(0, 0, g.width, 1))
	for y := range g.height {
		draw.Draw(row, row.Rect, picture, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		for x := range g.width {
			g.pixels[y*g.width+x] = byte((77*int(row.Pix[4*x]) + 150*int(row.Pix[4*x+1]) + 29*int(row.Pix[4*x+2])) >> 8)
		}
	}
	return g
}

func (g grey) pixel(x, y int) int { return int(g.pixels[y*g.width+x]) }

func (g grey) halved() grey {
	half := grey{make([]byte, 0, g.width*g.height/4), g.width / 2, g.height / 2}
	for y := 0; y+1 < g.height; y += 2 {
		for x := 0; x+1 < g.width; x += 2 {
			half.pixels = append(half.pixels, byte((g.pixel(x, y)+g.pixel(x+1, y)+g.pixel(x, y+1)+g.pixel(x+1, y+1))/4))
		}
	}
	return half
}

func (g grey) inverted() grey {
	negative := grey{make([]byte, len(g.pixels)), g.width, g.height}
	for i, value := range g.pixels {
		negative.pixels[i] = ^value
	}
	return negative
}

// at returns the lightness at any point. Outside the picture it is white, since a code may be cropped to its very edge.
func (g grey) at(p point) float64 {
	if !(p.x >= 0 && p.y >= 0 && p.x <= float64(g.width) && p.y <= float64(g.height)) { // also if it is not a number
		return 255
	}
	left, top := max(0, min(int(p.x-0.5), g.width-2)), max(0, min(int(p.y-0.5), g.height-2))
	right, down := p.x-0.5-float64(left), p.y-0.5-float64(top)
	upper := float64(g.pixel(left, top))*(1-right) + float64(g.pixel(left+1, top))*right
	lower := float64(g.pixel(left, top+1))*(1-right) + float64(g.pixel(left+1, top+1))*right
	return upper*(1-down) + lower*down
}
