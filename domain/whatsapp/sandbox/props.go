package sandbox

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/bits"
	"slices"
)

// stainedWall draws a JPEG of a damp patch on a pale wall.
func stainedWall() []byte {
	wall := image.NewRGBA(image.Rect(0, 0, 320, 240))
	for y := range 240 {
		for x := range 320 {
			dx, dy := float64(x-170), float64(y-40)
			edge := 110 + 14*math.Sin(7*math.Atan2(dy, dx))
			damp := math.Sqrt(max(0, 1-math.Hypot(dx, dy*0.8)/edge))
			wall.Set(x, y, color.RGBA{uint8(236 - 110*damp), uint8(230 - 125*damp), uint8(214 - 140*damp), 255})
		}
	}
	var file bytes.Buffer
	check(jpeg.Encode(&file, wall, nil))
	return file.Bytes()
}

// Silence is a playable Ogg Opus file (RFC 7845) in which nothing is said.
func Silence(seconds int) []byte {
	const (
		firstPage, lastPage = 2, 4
		samplesPerSecond    = 48000
		head                = "OpusHead\x01\x01\x00\x00\x80\xbb\x00\x00\x00\x00\x00" // mono, 48 kHz
		tags                = "OpusTags\x00\x00\x00\x00\x00\x00\x00\x00"
		quiet20ms           = "\xf8\xff\xfe"
	)
	file := slices.Concat(oggPage(0, firstPage, 0, head), oggPage(1, 0, 0, tags))
	for n := 1; n <= seconds; n++ {
		var flags byte
		if n == seconds {
			flags = lastPage
		}
		file = append(file, oggPage(n+1, flags, n*samplesPerSecond, slices.Repeat([]string{quiet20ms}, 50)...)...)
	}
	return file
}

// oggPage frames packets of under 255 bytes each (RFC 3533).
func oggPage(number int, flags byte, samples int, packets ...string) []byte {
	page := binary.LittleEndian.AppendUint64(append([]byte("OggS\x00"), flags), uint64(samples))
	page = binary.LittleEndian.AppendUint32(append(page, 1, 0, 0, 0), uint32(number))
	page = append(page, 0, 0, 0, 0, byte(len(packets)))
	for _, p := range packets {
		page = append(page, byte(len(p)))
	}
	for _, p := range packets {
		page = append(page, p...)
	}
	// Ogg's checksum is IEEE's with the bits in the other order and without its inversions.
	mirrored := make([]byte, len(page))
	for i, b := range page {
		mirrored[i] = bits.Reverse8(b)
	}
	binary.LittleEndian.PutUint32(page[22:], bits.Reverse32(^crc32.Update(math.MaxUint32, crc32.IEEETable, mirrored)))
	return page
}
