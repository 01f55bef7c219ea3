package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
)

// thumbnailSide is the size of what a phone draws before it has downloaded a picture or a video.
const thumbnailSide = 72

// Thumbnail returns a small JPEG of a picture file.
func Thumbnail(file []byte) ([]byte, error) {
	small, err := Load(bytes.NewReader(file), thumbnailSide)
	if err != nil {
		return nil, err
	}
	return JPEG(small)
}

// BlankThumbnail returns a small dark JPEG with the given proportions.
func BlankThumbnail(width, height int) ([]byte, error) {
	longest := max(width, height, 1)
	blank := image.NewRGBA(image.Rect(0, 0, max(1, width*thumbnailSide/longest), max(1, height*thumbnailSide/longest)))
	draw.Draw(blank, blank.Rect, image.NewUniform(color.Gray{Y: 0x30}), image.Point{}, draw.Src)
	return JPEG(blank)
}
