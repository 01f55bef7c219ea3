package heic

import (
	"context"
	"encoding/binary"
	"image"
)

// The colour spaces in which libheif hands over a picture.
const (
	yCbCr = iota
	rgb
	grey
)

// Decode returns the picture. The caller has checked that Size is reasonable.
func (p *Photo) Decode(ctx context.Context) (image.Image, error) {
	const halfSize = 1
	switch space := p.fact(colourSpaceFact); {
	case space == yCbCr && p.fact(chromaFact) == halfSize:
		return p.decodeYCbCr(ctx)
	case space == rgb:
		return p.decodeRGB(ctx)
	case space == grey && p.greyBits > 0:
		return p.decodeGrey(ctx)
	}
	return nil, ErrRefused
}

// stride is the length to which libheif pads a row.
func stride(width, bytesEach int) int { return (max(width, 64)*bytesEach + 15) &^ 15 }

// decodeYCbCr gets no transparency from this build.
func (p *Photo) decodeYCbCr(ctx context.Context) (image.Image, error) {
	picture := &image.YCbCr{
		Rect: image.Rectangle{Max: p.Size}, SubsampleRatio: image.YCbCrSubsampleRatio420,
		YStride: stride(p.Size.X, 1), CStride: stride((p.Size.X+1)/2, 1),
	}
	luma, chroma := picture.YStride*p.Size.Y, picture.CStride*((p.Size.Y+1)/2)
	planes, err := p.samples(ctx, luma+2*chroma)
	if err != nil {
		return nil, err
	}
	picture.Y, picture.Cb, picture.Cr = planes[:luma], planes[luma:luma+chroma], planes[luma+chroma:]
	return picture, nil
}

func (p *Photo) decodeRGB(ctx context.Context) (_ image.Image, err error) {
	picture := &image.NRGBA{Rect: image.Rectangle{Max: p.Size}, Stride: stride(p.Size.X, 4)}
	picture.Pix, err = p.samples(ctx, picture.Stride*p.Size.Y)
	return picture, err
}

func (p *Photo) decodeGrey(ctx context.Context) (_ image.Image, err error) {
	bytesEach := (p.greyBits + 7) / 8
	picture := &image.Gray{Rect: image.Rectangle{Max: p.Size}, Stride: stride(p.Size.X, bytesEach) / bytesEach}
	picture.Pix, err = p.samples(ctx, bytesEach*picture.Stride*p.Size.Y)
	for i := 0; bytesEach == 2 && i < len(picture.Pix)/2; i++ {
		picture.Pix[i] = byte(binary.LittleEndian.Uint16(picture.Pix[2*i:]) >> (p.greyBits - 8))
	}
	return picture, err
}
