package picture

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"wamcp/media/mp4"
)

// format is the name that people know a kind of picture file by.
type format string

// The formats that are decoded.
const (
	jpegFormat format = "JPEG"
	pngFormat  format = "PNG"
	webpFormat format = "WebP"
	gifFormat  format = "GIF"
	tiffFormat format = "TIFF"
	bmpFormat  format = "BMP"
	heicFormat format = "HEIC"
)

var decoded = []format{jpegFormat, pngFormat, webpFormat, gifFormat, tiffFormat, bmpFormat, heicFormat}

const decodedList = "JPEG, PNG, WebP, GIF, TIFF, BMP and HEIC"

// signatures are how the files of most formats start.
var signatures = []struct {
	start  string
	format format
}{
	{jpegStart + "\xFF", jpegFormat}, {pngStart, pngFormat}, {"GIF87a", gifFormat}, {"GIF89a", gifFormat},
	{"II*\x00", tiffFormat}, {"MM\x00*", tiffFormat}, {"II+\x00", "BigTIFF"}, {"MM\x00+", "BigTIFF"},
	{"\xFF\x0A", "JPEG XL"}, {"\x00\x00\x00\x0CJXL ", "JPEG XL"}, {"\x00\x00\x00\x0CjP  ", "JPEG 2000"},
	{"8BPS\x00", "Photoshop"}, {"\x00\x00\x01\x00", "ICO"},
}

// Is reports whether the file that starts with head is a picture, even if of a format that is not decoded.
func Is(head []byte) bool { return formatOf(head) != "" }

// BrowsersShow reports whether every web browser shows the picture that starts with head.
func BrowsersShow(head []byte) bool {
	return slices.Contains([]format{jpegFormat, pngFormat, webpFormat, gifFormat, bmpFormat, "AVIF"}, formatOf(head))
}

// Extension returns the usual extension of the picture that starts with head, or "" if it is not one that is decoded.
func Extension(head []byte) string {
	switch found := formatOf(head); {
	case found == jpegFormat:
		return ".jpg"
	case slices.Contains(decoded, found):
		return "." + strings.ToLower(string(found))
	}
	return ""
}

// formatOf returns "" for a file that is no picture.
func formatOf(head []byte) format {
	has := func(offset int, text string) bool {
		return bytes.HasPrefix(head[min(offset, len(head)):], []byte(text))
	}
	switch {
	case has(0, "RIFF") && has(8, "WEBP"):
		return webpFormat
	case has(0, "BM") && has(6, "\x00\x00\x00\x00") && has(15, "\x00\x00\x00"):
		return bmpFormat
	case has(4, "ftyp"):
		return formatOfBrands(head[8:max(8, min(int64(binary.BigEndian.Uint32(head)), int64(len(head))))])
	}
	for _, signature := range signatures {
		if has(0, signature.start) {
			return signature.format
		}
	}
	return ""
}

// formatOfBrands tells the pictures among the files that are made of MP4's boxes.
func formatOfBrands(brands []byte) (found format) {
	for brand := range slices.Chunk(brands, 4) {
		switch string(brand) {
		case "avif", "avis":
			return "AVIF"
		case "heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1":
			found = heicFormat
		}
	}
	return found
}

// identify refuses a file of a format that is not decoded.
func identify(content []byte) (File, error) {
	f := File{content, formatOf(content)}
	switch {
	case f.format == "":
		return f, unreadable("the file is not a picture of a kind that wamcp reads: %s", decodedList)
	case !slices.Contains(decoded, f.format):
		return f, unreadable("the picture is in the format %s, and wamcp reads only %s", f.format, decodedList)
	case f.format != heicFormat:
		return f, nil
	}
	switch stills := mp4.DescribeStills(content); {
	case !stills.IsWhole:
		return f, f.errCutShort()
	case !stills.IsHEVC:
		return f, unreadable("the file is a HEIF that holds no HEIC photo, and wamcp reads only %s", decodedList)
	}
	return f, nil
}
