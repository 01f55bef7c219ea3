// Package picture decodes the images that chats carry, within a limit on their size.
package picture

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/jpeg"
	"io"

	"golang.org/x/image/draw"

	"wamcp/media/mp4"
)

// ModelSide is a size at which a model can read a page, and not pay for more.
const ModelSide = 1280

// File is a picture file, in memory and not yet decoded.
type File struct {
	content []byte
	format  format
}

// Open takes in a picture file. It refuses a format that cannot be decoded.
func Open(file io.ReaderAt) (File, error) {
	content, err := io.ReadAll(io.NewSectionReader(file, 0, maxBytes+1))
	if err != nil {
		return File{}, err
	}
	if len(content) > maxBytes {
		return File{}, tooLarge("the picture's file has more than %d MiB", maxBytes>>20)
	}
	return identify(content)
}

// Pages is how many pages the file has, which is 1 but for a TIFF.
func (f File) Pages() int {
	if f.format != tiffFormat {
		return 1
	}
	return max(1, len(tiffPages(f.content)))
}

// LosesTransparency reports whether the file has transparent parts that are decoded as opaque.
func (f File) LosesTransparency() bool {
	return f.format == heicFormat && mp4.DescribeStills(f.content).HasAlpha
}

// Page is one decoded picture.
type Page struct {
	// OneOfMany is set for a frame of an animation, or a photo of a burst.
	OneOfMany bool

	stored      image.Image
	orientation int
}

// Page decodes a page, counted from 1. Of an animation it takes the first frame, unless that is blank.
func (f File) Page(ctx context.Context, number int) (page Page, err error) {
	size, turn, err := f.describe(ctx, number)
	if err != nil {
		return page, err
	}
	page.orientation = turn
	page.stored, page.OneOfMany, err = f.decode(ctx, number, size)
	return page, err
}

// On returns the page the right way up, on a backdrop, and no longer than side pixels either way.
func (p Page) On(backdrop color.Color, side int) *image.RGBA {
	return upright(shrink(p.stored, side, backdrop), p.orientation)
}

// Shown returns the page on the backdrop that suits it.
func (p Page) Shown(side int) *image.RGBA { return p.On(p.backdrop(), side) }

// Load returns a file's first page for showing: the right way up, and no longer than side pixels either way.
func Load(file io.ReaderAt, side int) (*image.RGBA, error) {
	opened, err := Open(file)
	if err != nil {
		return nil, err
	}
	page, err := opened.Page(context.Background(), 1)
	if err != nil {
		return nil, err
	}
	return page.Shown(side), nil
}

// Size returns the width and height of an image, the right way up, without decoding its pixels.
func Size(file io.ReaderAt) (image.Point, error) {
	opened, err := Open(file)
	if err != nil {
		return image.Point{}, err
	}
	size, turn, err := opened.describe(context.Background(), 1)
	return swapped(size, turn), err
}

// shrink scales down by at most half in each step, so that a scaler that looks at four pixels skips none.
// The exact scaler would take 32 bytes for each row of the source and column of the result.
func shrink(source image.Image, side int, backdrop color.Color) *image.RGBA {
	size := source.Bounds().Size()
	longest := max(size.X, size.Y)
	for length := longest; ; {
		length = min(length, max(side, (length+1)/2))
		scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.X*length/max(longest, 1)), max(1, size.Y*length/max(longest, 1))))
		draw.Draw(scaled, scaled.Bounds(), image.NewUniform(backdrop), image.Point{}, draw.Src)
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
