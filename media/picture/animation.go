package picture

import (
	"image"
	"image/draw"
	"iter"
	"slices"
)

// maxFrames bounds the search for a frame that is not blank.
const maxFrames = 200

// frame is one step of an animation, which changes a part of the canvas.
type frame struct {
	pixels image.Image
	area   image.Rectangle
	op     draw.Op
	// isErased is set if the area is cleared before the next frame.
	isErased bool
}

// framesToSearch is how many frames of a size take no more work than the largest picture.
func framesToSearch(size image.Point) int { return min(maxFrames, max(1, maxPixels/(size.X*size.Y))) }

// still returns the first frame of an animation or, if that is blank, the one with most in it.
// The next one that is not blank would often be a faint or tiny start.
func still(size image.Point, frames iter.Seq2[frame, error]) (image.Image, error) {
	canvas := image.NewRGBA(image.Rectangle{Max: size})
	var best image.Image
	mostEdges, count := -1, 0
	for next, err := range frames {
		if err != nil {
			return nil, err
		}
		draw.Draw(canvas, next.area, next.pixels, next.pixels.Bounds().Min, next.op)
		edges := countEdges(canvas)
		if isBlank := edges*1000 < size.X*size.Y; count == 0 && !isBlank {
			return canvas, nil
		}
		if edges > mostEdges {
			best, mostEdges = &image.RGBA{Pix: slices.Clone(canvas.Pix), Stride: canvas.Stride, Rect: canvas.Rect}, edges
		}
		if count++; count == framesToSearch(size) {
			break
		}
		if next.isErased {
			draw.Draw(canvas, next.area, image.Transparent, image.Point{}, draw.Src)
		}
	}
	if best == nil {
		return nil, errMalformed
	}
	return best, nil
}

// countEdges counts the pixels that clearly differ from the next, in colour or in transparency.
func countEdges(canvas *image.RGBA) (edges int) {
	const clearly = 48
	for pixels := canvas.Pix; len(pixels) >= 8; pixels = pixels[4:] {
		for channel, value := range pixels[:4] {
			if next := pixels[4+channel]; max(value, next)-min(value, next) > clearly {
				edges++
				break
			}
		}
	}
	return edges
}
