// Package picture decodes the images that chats carry, within a limit on their size.
package picture

import (
	"bytes"
	"image"
	_ "image/gif" // the formats that chats carry
	"image/jpeg"
	_ "image/png"
	"io"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"wamcp/domain"
)

const (
	// ModelSide is a size at which a model can read a page, and not pay for more.
	ModelSide = 1280
	maxPixels = 50_000_000
)

// Load returns an image the right way up, on white, and no longer than side pixels either way.
func Load(file io.ReadSeeker, side int) (*image.RGBA, error) {
	size, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, errUnreadable()
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return nil, domain.Errorf(domain.TooLarge, "the picture has more than %d megapixels", maxPixels/1_000_000).WithHint("Open it on the phone.")
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	var head bytes.Buffer
	if _, err := io.Copy(&head, io.LimitReader(file, exifReach)); err != nil {
		return nil, err
	}
	turn := orientation(head.Bytes())
	source, _, err := image.Decode(io.MultiReader(&head, file))
	if err != nil {
		return nil, errUnreadable()
	}
	return upright(shrink(source, side), turn), nil
}

func errUnreadable() error {
	return domain.Errorf(domain.MediaUnavailable, "the picture is damaged, animated, or not JPEG, PNG, WebP, GIF or TIFF").WithHint("Open it on the phone.")
}

func shrink(source image.Image, side int) *image.RGBA {
	size := source.Bounds().Size()
	longest := max(size.X, size.Y, side)
	scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.X*side/longest), max(1, size.Y*side/longest)))
	draw.Draw(scaled, scaled.Bounds(), image.White, image.Point{}, draw.Src)
	if longest == side {
		draw.Draw(scaled, scaled.Bounds(), source, source.Bounds().Min, draw.Over)
	} else {
		draw.BiLinear.Scale(scaled, scaled.Bounds(), source, source.Bounds(), draw.Over, nil)
	}
	return scaled
}

// JPEG encodes an image for showing.
func JPEG(picture image.Image) ([]byte, error) {
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 80})
	return encoded.Bytes(), err
}
