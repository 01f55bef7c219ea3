package picture

import (
	"bytes"
	"encoding/binary"
)

const (
	jpegStart = "\xFF\xD8"
	pngStart  = "\x89PNG\r\n\x1a\n"
)

// The markers of JPEG's segments.
const (
	firstRestart = 0xD0
	lastRestart  = 0xD7
	endOfImage   = 0xD9
	startOfScan  = 0xDA
	app0         = 0xE0
	app1         = 0xE1
	app2         = 0xE2
	app14        = 0xEE
)

// withoutMetadata returns only those segments of a JPEG that it takes to draw it, and apart from that its
// colour profile. What follows the image, such as the video of a motion photo, is left out too.
// It returns nil for a file that is not a well-formed JPEG.
func withoutMetadata(file []byte) (bare, profile []byte) {
	rest, isJPEG := bytes.CutPrefix(file, []byte(jpegStart))
	bare = []byte(jpegStart)
	for isJPEG && len(rest) >= 2 && rest[0] == 0xFF {
		marker := rest[1]
		switch {
		case marker == endOfImage:
			return append(bare, rest[:2]...), profile
		case marker == 0xFF: // padding
			rest = rest[1:]
			continue
		case len(rest) < 4 || marker < 0xC0 || marker >= firstRestart && marker <= lastRestart:
			return nil, nil
		}
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			return nil, nil
		}
		if marker == startOfScan {
			end += scanLength(rest[end:])
		}
		segment := rest[:end]
		if isProfile(segment) {
			profile = append(profile, segment...)
		}
		if isNeeded(segment) {
			bare = append(bare, segment...)
		}
		rest = rest[end:]
	}
	return nil, nil
}

func isProfile(segment []byte) bool {
	return segment[1] == app2 && bytes.HasPrefix(segment[4:], []byte("ICC_PROFILE\x00"))
}

// isNeeded keeps an application segment only if it says what the colours mean.
// At these lengths, JFIF's and Adobe's have room for nothing else.
func isNeeded(segment []byte) bool {
	const jfifLength, adobeLength = 18, 16
	marker, body := segment[1], segment[4:]
	switch marker {
	case app0:
		return len(segment) == jfifLength && bytes.HasPrefix(body, []byte("JFIF\x00"))
	case app14:
		return len(segment) == adobeLength && bytes.HasPrefix(body, []byte("Adobe"))
	}
	return marker < app0 || isProfile(segment)
}

// scanLength is how far compressed data goes before the next segment.
func scanLength(data []byte) int {
	for i := 0; i+1 < len(data); i++ {
		if next := data[i+1]; data[i] == 0xFF && next != 0 && (next < firstRestart || next > lastRestart) {
			return i
		}
	}
	return len(data)
}

// exif returns the EXIF data of a JPEG, PNG or WebP, which has the form of a TIFF file, or nil.
func exif(file []byte) []byte {
	const label = "Exif\x00\x00"
	if chunks, isPNG := bytes.CutPrefix(file, []byte(pngStart)); isPNG {
		return pngChunk(chunks, "eXIf")
	}
	if len(file) >= 12 && string(file[:4]) == "RIFF" {
		return bytes.TrimPrefix(webpChunk(file[12:], "EXIF"), []byte(label))
	}
	segments, isJPEG := bytes.CutPrefix(file, []byte(jpegStart))
	for isJPEG && len(segments) >= 4 && segments[0] == 0xFF && segments[1] != startOfScan {
		if segments[1] == 0xFF { // padding
			segments = segments[1:]
			continue
		}
		end := min(max(4, 2+int(binary.BigEndian.Uint16(segments[2:]))), len(segments))
		if tiff, isExif := bytes.CutPrefix(segments[4:end], []byte(label)); isExif && segments[1] == app1 {
			return tiff
		}
		segments = segments[end:]
	}
	return nil
}

// HasGPSTags reports whether a TIFF file, or a picture's EXIF data, says where it was taken.
func HasGPSTags(file []byte) bool {
	const gpsDirectoryTag = 0x8825
	if !bytes.HasPrefix(file, []byte("II")) && !bytes.HasPrefix(file, []byte("MM")) {
		file = exif(file)
	}
	_, found := firstDirectory(file).tag(gpsDirectoryTag)
	return found
}

func pngChunk(chunks []byte, name string) []byte {
	const header, checksum = 8, 4
	for len(chunks) >= header {
		end := min(header+int64(binary.BigEndian.Uint32(chunks)), int64(len(chunks)))
		if string(chunks[4:header]) == name {
			return chunks[header:end]
		}
		chunks = chunks[min(end+checksum, int64(len(chunks))):]
	}
	return nil
}
