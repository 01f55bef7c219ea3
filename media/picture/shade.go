package picture

import (
	"image"
	"image/color"
)

// HasShadedMarks reports whether a page has marks, which may be print, on a ground much darker than its lightest, as under a phone's shadow.
func HasShadedMarks(page image.Image) bool {
	const cellSide, leastContrast, leastCells = 15, 24, 6
	small := shrink(page, glanceSide, color.White)
	var grounds []int // of the cells with marks
	lightestOfAll := 0
	for top := 0; top+cellSide <= small.Rect.Dy(); top += cellSide {
		for left := 0; left+cellSide <= small.Rect.Dx(); left += cellSide {
			darkest, lightest := 255, 0
			for i := range cellSide * cellSide {
				green := int(small.RGBAAt(left+i%cellSide, top+i/cellSide).G)
				darkest, lightest = min(darkest, green), max(lightest, green)
			}
			if lightestOfAll = max(lightestOfAll, lightest); lightest-darkest >= leastContrast {
				grounds = append(grounds, lightest)
			}
		}
	}
	shaded := 0
	for _, ground := range grounds {
		if 4*ground < 3*lightestOfAll {
			shaded++
		}
	}
	return shaded >= leastCells
}
