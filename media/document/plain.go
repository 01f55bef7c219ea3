package document

import (
	"io"
	"mime/quotedprintable"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Plain reads UTF-8, or UTF-16 that starts with a byte order mark, and names its format: text or vcard.
// It stops soon after the text passes limit bytes.
func Plain(file io.Reader, limit int) (text, format string, err error) {
	// Contact cards hold photos, which are dropped afterwards.
	const room = 16
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), room*int64(limit)))
	text = strings.ReplaceAll(string(data), "\r\n", "\n")
	switch {
	case err != nil:
		return "", "", err
	case strings.Contains(text, "\x00"):
		return "", "", ErrUnknown
	case strings.EqualFold(text[:min(len(text), len(cardStart))], cardStart):
		return cards(text), "vcard", nil
	}
	return text, "text", nil
}

const cardStart = "BEGIN:VCARD"

var cardLabels = map[string]string{
	"FN": "Name", "NICKNAME": "Nickname", "ORG": "Organisation", "TITLE": "Title", "TEL": "Phone", "EMAIL": "Email",
	"ADR": "Address", "URL": "Site", "BDAY": "Birthday", "NOTE": "Note", "X-WA-BIZ-NAME": "Business", "X-WA-BIZ-DESCRIPTION": "About",
}

// cards gives a labelled line for each field that a person would read.
func cards(text string) string {
	var out strings.Builder
	unescape := strings.NewReplacer(`\n`, " ", `\N`, " ", `\,`, ",", `\;`, ";", `\\`, `\`, ";", " ")
	lines := strings.Split(strings.NewReplacer("\n ", "", "\n\t", "").Replace(text), "\n")
	for i := 0; i < len(lines); i++ {
		head, value, _ := strings.Cut(lines[i], ":")
		name, parameters, _ := strings.Cut(strings.ToUpper(head), ";")
		if strings.Contains(parameters, "QUOTED-PRINTABLE") { // as Android writes accents
			first := i
			for i+1 < len(lines) && strings.HasSuffix(lines[i], "=") {
				i++
			}
			encoded := strings.Join(append([]string{value}, lines[first+1:i+1]...), "\n")
			if decoded, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(encoded))); err == nil {
				value = string(decoded)
			}
		}
		value = strings.Join(strings.Fields(unescape.Replace(value)), " ")
		if label := cardLabels[name[strings.LastIndexByte(name, '.')+1:]]; label != "" && value != "" {
			out.WriteString(label + ": " + value + "\n")
		} else if name == "END" {
			out.WriteString("\n")
		}
	}
	return out.String()
}
