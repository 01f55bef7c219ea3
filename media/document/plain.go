package document

import (
	"cmp"
	"io"
	"iter"
	"mime/quotedprintable"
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

const cardStart = "BEGIN:VCARD"

var cardLabels = map[string]string{
	"NICKNAME": "Nickname", "ORG": "Organisation", "TITLE": "Title", "TEL": "Phone", "EMAIL": "Email",
	"ADR": "Address", "URL": "Site", "BDAY": "Birthday", "NOTE": "Note", "X-WA-BIZ-NAME": "Business", "X-WA-BIZ-DESCRIPTION": "About",
}

func isCard(text string) bool {
	text = strings.TrimSpace(text)
	return strings.EqualFold(text[:min(len(text), len(cardStart))], cardStart)
}

// cards gives a labelled line for each field that a person would read.
func cards(text string) string {
	unescape := strings.NewReplacer(`\n`, " ", `\N`, " ", `\,`, ",", `\;`, ";", `\\`, `\`, ";", " ")
	line := func(label, value string) string {
		value = strings.Join(strings.Fields(unescape.Replace(value)), " ")
		if label == "" || value == "" {
			return ""
		}
		return label + ": " + value + "\n"
	}
	var out, rest strings.Builder
	var fullName, joinedName string
	// The last END is for a card that was cut short.
	for name, value := range properties(strings.TrimSpace(text) + "\nEND:") {
		switch name {
		case "FN":
			fullName = line("Name", value)
		case "N":
			family, given, _ := strings.Cut(value, ";")
			joinedName = line("Name", given+" "+family)
		case "END":
			if card := cmp.Or(fullName, joinedName) + rest.String(); card != "" {
				out.WriteString(card + "\n")
			}
			fullName, joinedName = "", ""
			rest.Reset()
		default:
			rest.WriteString(line(cardLabels[name], value))
		}
	}
	return out.String()
}

// properties yields the name, without its group, and the value of each unfolded line.
func properties(text string) iter.Seq2[string, string] {
	lines := strings.Split(strings.NewReplacer("\n ", "", "\n\t", "").Replace(text), "\n")
	return func(yield func(name, value string) bool) {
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
			if !yield(name[strings.LastIndexByte(name, '.')+1:], value) {
				return
			}
		}
	}
}
