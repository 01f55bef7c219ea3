// Package barcode finds the QR codes in a picture, and the barcodes of boletos and of NF-e keys.
package barcode

import (
	"image"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/multi/qrcode"
	"github.com/makiuchi-d/gozxing/oned"
)

// Kind is how a code is drawn, in the words that a reading uses for it.
type Kind string

// The kinds of code.
const (
	QR   Kind = "QR code"
	Bars Kind = "Barcode"
)

// Code is what one code holds. Text is as untrusted as any message.
type Code struct {
	Kind Kind
	Text string
}

// Read returns the codes in a picture, each once.
func Read(picture image.Image) (codes []Code) {
	bitmap, err := gozxing.NewBinaryBitmapFromImage(picture)
	if err != nil {
		return nil
	}
	hints := map[gozxing.DecodeHintType]any{gozxing.DecodeHintType_TRY_HARDER: true, gozxing.DecodeHintType_ALLOWED_LENGTHS: []int{44}}
	found, _ := qrcode.NewQRCodeMultiReader().DecodeMultiple(bitmap, hints) // an error means that there is none
	for _, result := range found {
		codes = append(codes, Code{QR, result.GetText()})
	}
	for _, reader := range []gozxing.Reader{oned.NewITFReader(), oned.NewCode128Reader()} {
		if result, err := reader.Decode(bitmap, hints); err == nil {
			codes = append(codes, Code{Bars, result.GetText()})
		}
	}
	return codes
}
