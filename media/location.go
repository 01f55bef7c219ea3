package media

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/media/mp4"
	"wamcp/media/picture"
)

// MayHoldLocation reports whether file is a photo or a video that is sent with its metadata.
func (file *Outgoing) MayHoldLocation() bool {
	return file.Type == domain.DocumentMessage && !file.Cleaned && (strings.HasPrefix(file.Mime, "image/") || strings.HasPrefix(file.Mime, "video/"))
}

// cleanDocument takes the location out of a photo or a video that is a document only because of its format,
// as an iPhone's are. It refuses one that would keep its location.
func (file *Outgoing) cleanDocument(path string) error {
	const hint = `With "as": "document" it goes as it is, with any location that it holds. Ask the user first.`
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	switch file.Mime {
	case "image/heic", "image/heif", "image/avif", "image/heic-sequence", "image/heif-sequence":
		content, err = mp4.StillForSending(content)
	case "video/quicktime", "video/x-m4v", "video/3gpp2":
		_, content, err = mp4.ForSending(content)
	default:
		if file.hasLocation(content) {
			return domain.Errorf(domain.InvalidRequest, "the file holds a location, which wamcp cannot take out of %s", file.Mime).WithHint(hint)
		}
		return nil
	}
	if err != nil {
		return domain.Errorf(domain.InvalidRequest, "the file may hold a location, which cannot be taken out: %v", err).WithHint(hint)
	}
	file.Cleaned = true
	return os.WriteFile(path, content, 0o600)
}

// hasLocation looks for EXIF's GPS tags and for XMP's. In a video it looks for the name of the tag in which
// a converter keeps a phone's location, as Matroska, Ogg and, in UTF-16, Windows Media write it.
func (file *Outgoing) hasLocation(content []byte) bool {
	names := []string{":GPSLatitude"}
	if strings.HasPrefix(file.Mime, "video/") {
		names = append(names, "LOCATION", "location", "l\x00o\x00c\x00a\x00t\x00i\x00o\x00n\x00")
	}
	return picture.HasGPSTags(content) || slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(content, []byte(name)) })
}
