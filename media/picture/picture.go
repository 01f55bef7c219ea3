// Package picture decodes the images that chats carry, within a limit on their size.
package picture

import (
	"bytes"
	"image"
	_ "image/gif" // the formats that chats carry
	"image/jpeg"
	_ "image/png"
	"io"
	"math"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"wamcp/domain"
)

const (
	// ModelSide is a size at which a model can read a page, and not pay for more.
	ModelSide = 1280
	maxPixels = 50_000_000
	// maxSide is JPEG's own limit. A decoder's work for each row makes a longer, thin image costly.
	maxSide = 65_535
)

// Load returns an image the right way up, on white, and no longer than side pixels either way.
func Load(file io.ReaderAt, side int) (*image.RGBA, error) {
	head, err := io.ReadAll(io.NewSectionReader(file, 0, exifSearchBytes))
	if err != nil {
		return nil, err
	}
	source, err := decode(file)
	if err != nil {
		return nil, err
	}
	return upright(shrink(source, side), orientation(head)), nil
}

// decode returns an image as it is stored, unless it is too large.
func decode(file io.ReaderAt) (image.Image, error) {
	size, _, err := image.DecodeConfig(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return nil, errUnreadable()
	}
	if int64(size.Width)*int64(size.Height) > maxPixels || max(size.Width, size.Height) > maxSide {
		return nil, domain.Errorf(domain.TooLarge, "the picture has %d by %d pixels, and the limits are %d megapixels and %d a side",
			size.Width, size.Height, maxPixels/1_000_000, maxSide).WithHint("Open it on the phone.")
	}
	source, _, err := image.Decode(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return nil, errUnreadable()
	}
	return source, nil
}

func errUnreadable() error {
	return domain.Errorf(domain.MediaUnavailable, "the picture is damaged, animated, or not JPEG, PNG, WebP, GIF or TIFF").WithHint("Open it on the phone.")
}

// shrink scales down by at most half in each step, so that a scaler that looks at four pixels skips none.
// The exact scaler would take 32 bytes for each row of the source and column of the result.
func shrink(source image.Image, side int) *image.RGBA {
	size := source.Bounds().Size()
	longest := max(size.X, size.Y)
	for length := longest; ; {
		length = min(length, max(side, (length+1)/2))
		scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.X*length/max(longest, 1)), max(1, size.Y*length/max(longest, 1))))
		draw.Draw(scaled, scaled.Bounds(), image.White, image.Point{}, draw.Src)
		draw.ApproxBiLinear.Scale(scaled, scaled.Bounds(), source, source.Bounds(), draw.Over, nil)
		if length <= side {
			return scaled
		}
		source = scaled
	}
}

// JPEG encodes an image for showing.
func JPEG(picture image.Image) ([]byte, error) {
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 80})
	return encoded.Bytes(), err
}

// Size returns the width and height of an image, the right way up, without decoding its pixels.
func Size(file io.Reader) (image.Point, error) {
	head, err := io.ReadAll(io.LimitReader(file, exifSearchBytes))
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
