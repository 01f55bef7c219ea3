package media

import (
	"bytes"
	"errors"
	"image"
	_ "image/gif" // the formats that chats carry
	"image/jpeg"
	_ "image/png"
	"io"
	"os"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"
)

const (
	// MaxPixels is the largest picture that is decoded.
	MaxPixels   = 50_000_000
	pictureSide = 1280
)

// Picture returns the image in f as a JPEG that is small enough to show to a model.
func (f File) Picture() ([]byte, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, err
	}
	if int64(size.Width)*int64(size.Height) > MaxPixels {
		return nil, errors.New("it has more than 50 megapixels")
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	source, _, err := image.Decode(file)
	if err != nil {
		return nil, err
	}
	longest := max(size.Width, size.Height, pictureSide)
	scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.Width*pictureSide/longest), max(1, size.Height*pictureSide/longest)))
	draw.Draw(scaled, scaled.Bounds(), image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(scaled, scaled.Bounds(), source, source.Bounds(), draw.Over, nil)
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, scaled, &jpeg.Options{Quality: 80})
	return encoded.Bytes(), err
}
