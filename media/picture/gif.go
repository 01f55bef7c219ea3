package picture

import (
	"bytes"
	"image"
	"image/gif"
	"io"
	"strings"
)

// decodeGIF returns a frame of a GIF whose canvas has some size.
func decodeGIF(file []byte, size image.Point) (stored image.Image, oneOfMany bool, err error) {
	ends := gifFrameEnds(file)
	if len(ends) <= 1 {
		stored, err = gif.Decode(bytes.NewReader(file))
		return stored, false, err
	}
	// The decoder takes one frame or all, which may not fit in memory, so it gets a file that ends early.
	const trailer = ";"
	end := ends[min(len(ends), framesToSearch(size))-1]
	all, err := gif.DecodeAll(io.MultiReader(bytes.NewReader(file[:end]), strings.NewReader(trailer)))
	if err != nil {
		return nil, false, err
	}
	stored, err = still(size, func(yield func(frame, error) bool) {
		for i, pixels := range all.Image {
			if !yield(frame{pixels: pixels, area: pixels.Rect, isErased: all.Disposal[i] >= gif.DisposalBackground}, nil) {
				return
			}
		}
	})
	return stored, true, err
}

// gifFrameEnds returns the offset after each of the first whole frames of a GIF.
func gifFrameEnds(file []byte) (ends []int) {
	const extension, picture = '!', ','
	// afterPalette skips the palette that some flags may announce.
	afterPalette := func(flags, end int) int {
		if flags < len(file) && file[flags]&0x80 != 0 {
			return end + 6<<(file[flags]&7)
		}
		return end
	}
	for at := afterPalette(10, 13); at < len(file) && len(ends) < maxFrames; {
		kind := file[at]
		switch kind {
		case extension:
			at += 2
		case picture:
			at = afterPalette(at+9, at+10) + 1
		default:
			return ends
		}
		for at < len(file) && file[at] != 0 { // blocks, each led by its length
			at += 1 + int(file[at])
		}
		if at++; kind == picture && at <= len(file) {
			ends = append(ends, at)
		}
	}
	return ends
}
