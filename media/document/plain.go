package document

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Plain reads UTF-8, or UTF-16 that starts with a byte order mark, and names its format: text or vcard.
// It stops soon after the text passes limit bytes.
func Plain(file io.Reader, limit int) (text, format string, err error) {
	// Contact cards hold photos, which are dropped afterwards.
	room := 64 * limit
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), int64(room)))
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	switch {
	case err != nil:
		return "", "", err
	case strings.Contains(text, "\x00"):
		return "", "", ErrUnknown
	case !isCard(text):
		return text, "text", nil
	case len(data) == room:
		return "", "", ErrTooLarge
	}
	return cards(text), "vcard", nil
}
