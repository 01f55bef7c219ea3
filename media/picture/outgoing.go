package picture

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"slices"
)

const (
	// sentPixels is what a phone sends in HD. It bounds the area, so that a long screenshot stays legible.
	sentPixels  = 4096 * 4096
	sentQuality = 90
)

// Outgoing is a picture that is ready to be sent.
type Outgoing struct {
	// JPEG is upright, and says nothing of where, when or with what it was taken.
	JPEG          []byte
	Width, Height int
	Thumbnail     []byte
}

// ForSending converts a picture file. A JPEG that needs no turning or shrinking is not compressed again.
func ForSending(file []byte) (Outgoing, error) {
	if IsAnimatedWebP(file) {
		return Outgoing{}, unreadable("the picture is animated")
	}
	opened, err := identify(file)
	if err != nil {
		return Outgoing{}, err
	}
	page, err := opened.Page(context.Background(), 1)
	if err != nil {
		return Outgoing{}, err
	}
	source, turn := page.stored, page.orientation
	size := source.Bounds().Size()
	small, err := JPEG(page.On(color.White, thumbnailSide))
	if err != nil {
		return Outgoing{}, err
	}
	bare, profile := withoutMetadata(file)
	_, isColour := source.(*image.YCbCr)
	_, isGrey := source.(*image.Gray)
	excess := max(1, math.Sqrt(float64(size.X*size.Y)/sentPixels))
	if bare != nil && (isColour || isGrey) && turn == asStored && excess == 1 {
		return Outgoing{JPEG: bare, Width: size.X, Height: size.Y, Thumbnail: small}, nil
	}
	shown := page.On(color.White, int(float64(max(size.X, size.Y))/excess))
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, shown, &jpeg.Options{Quality: sentQuality}); err != nil {
		return Outgoing{}, err
	}
	if !isColour {
		profile = nil // it describes other channels than those written
	}
	whole := slices.Insert(encoded.Bytes(), len(jpegStart), profile...)
	return Outgoing{JPEG: whole, Width: shown.Rect.Dx(), Height: shown.Rect.Dy(), Thumbnail: small}, nil
}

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
