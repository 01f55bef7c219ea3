package picture

import (
	"bytes"
	"image"
	"io"
)

// Size returns the width and height of an image, the right way up, without decoding its pixels.
func Size(file io.Reader) (image.Point, error) {
	head, err := io.ReadAll(io.LimitReader(file, exifReach))
	if err != nil {
		return image.Point{}, err
	}
	stored, _, err := image.DecodeConfig(io.MultiReader(bytes.NewReader(head), file))
	if err != nil {
		return image.Point{}, errUnreadable()
	}
	if turned := orientation(head) >= 5; turned {
		return image.Pt(stored.Height, stored.Width), nil
	}
	return image.Pt(stored.Width, stored.Height), nil
}
