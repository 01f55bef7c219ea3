package pdf

import (
	"encoding/binary"
	"math"
	"slices"
)

// sRGBName is how the ICC's registry of output conditions calls sRGB.
const sRGBName = "sRGB IEC61966-2.1"

// sRGBProfile returns an ICC profile of version 2.1 for sRGB, which says what the document's colours mean.
// Its numbers are those of IEC 61966-2-1, with the primaries adapted to the ICC's white, D50.
func sRGBProfile() []byte {
	const (
		headerSize = 128
		entrySize  = 12
	)
	white := xyz(0.9642, 1, 0.8249)
	tags := []struct {
		names []string // that share the data
		data  []byte
	}{
		{[]string{"desc"}, description(sRGBName)},
		{[]string{"cprt"}, tagData("text", []byte("No copyright\x00"))},
		{[]string{"wtpt"}, tagData("XYZ ", white)},
		{[]string{"rXYZ"}, tagData("XYZ ", xyz(0.43607, 0.22249, 0.01392))},
		{[]string{"gXYZ"}, tagData("XYZ ", xyz(0.38515, 0.71690, 0.09708))},
		{[]string{"bXYZ"}, tagData("XYZ ", xyz(0.14298, 0.06061, 0.71390))},
		{[]string{"rTRC", "gTRC", "bTRC"}, sRGBCurve()},
	}
	count := 0
	for _, tag := range tags {
		count += len(tag.names)
	}
	table := bigEndian(count)
	start := headerSize + len(table) + count*entrySize
	var data []byte
	for _, tag := range tags {
		for _, name := range tag.names {
			table = slices.Concat(table, []byte(name), bigEndian(start+len(data), len(tag.data)))
		}
		data = append(data, tag.data...)
		data = append(data, make([]byte, -len(data)&3)...) // each starts at a multiple of four
	}
	header := make([]byte, headerSize)
	copy(header, bigEndian(start+len(data)))
	copy(header[8:], "\x02\x10\x00\x00mntrRGB XYZ ") // the version, and a display's RGB converted to XYZ
	copy(header[24:], bigEndian(2026<<16|1, 1<<16))  // the year, month and day of the profile
	copy(header[36:], "acsp")
	copy(header[68:], white)
	return slices.Concat(header, table, data)
}

// sRGBCurve gives the light of evenly spaced values of a channel.
func sRGBCurve() []byte {
	const points = 256
	curve := bigEndian(points)
	for i := range points {
		value := float64(i) / (points - 1)
		light := value / 12.92
		if value > 0.04045 {
			light = math.Pow((value+0.055)/1.055, 2.4)
		}
		curve = binary.BigEndian.AppendUint16(curve, uint16(math.Round(light*math.MaxUint16)))
	}
	return tagData("curv", curve)
}

// description has a name in ASCII, and leaves empty the places for it in Unicode and in a Macintosh script.
func description(name string) []byte {
	const otherScripts = 8 + 3 + 67
	return tagData("desc", slices.Concat(bigEndian(len(name)+1), []byte(name), make([]byte, 1+otherScripts)))
}

func tagData(kind string, content []byte) []byte {
	return slices.Concat([]byte(kind), make([]byte, 4), content)
}

// xyz writes a colour in numbers with 16 bits of fraction.
func xyz(x, y, z float64) []byte {
	fixed := func(value float64) int { return int(math.Round(value * (1 << 16))) }
	return bigEndian(fixed(x), fixed(y), fixed(z))
}

// bigEndian writes each number in four bytes.
func bigEndian(numbers ...int) (encoded []byte) {
	for _, n := range numbers {
		encoded = binary.BigEndian.AppendUint32(encoded, uint32(n))
	}
	return encoded
}
