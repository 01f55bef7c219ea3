package document

import (
	"bytes"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// sampleSize is how much of its input the library looks at.
const sampleSize = 1024

// encodingOf has the library decide: by a byte order mark, then by label, then between UTF-8 and Windows-1252.
// The library is shown only what is outside ASCII. The rest is the same in both, would push a late accent out of
// its sight, and might be taken for an HTML page's declaration.
func encodingOf(data []byte, label string) (e encoding.Encoding, name string) {
	var sample []byte
	for letters := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r < utf8.RuneSelf }) {
		if sample = append(append(sample, letters[:min(len(letters), sampleSize)]...), ' '); len(sample) > sampleSize {
			break
		}
	}
	e, name, _ = charset.DetermineEncoding(sample, mime.FormatMediaType("text/plain", map[string]string{"charset": label}))
	return e, name
}

// decode turns bytes into text. label is the charset that is declared for them, or "".
func decode(data []byte, label string, notes *notes) (string, error) {
	switch _, declared := charset.Lookup(label); {
	case declared == "utf-8", declared == "windows-1252":
		label = "" // banks and shops' systems declare one of these and write the other, and the library tells them apart
	case declared == "" && label != "":
		notes.remark(badCharsetRemark)
	}
	e, _ := encodingOf(data, label)
	decoded, err := e.NewDecoder().Bytes(data)
	text := strings.ToValidUTF8(strings.TrimPrefix(string(decoded), "\uFEFF"), "\uFFFD")
	if strings.Contains(text, "\uFFFD") {
		notes.remark(undecodedRemark)
	}
	return text, err
}

// ZipName decodes the name of a file in a zip. The legacy encoding there is the code page of DOS, which is 850 in Brazil.
// A zip's flag for UTF-8 is no guide, since a Mac leaves it out.
func ZipName(stored string) string {
	if _, name := encodingOf([]byte(stored), ""); name == "windows-1252" {
		stored, _ = charmap.CodePage850.NewDecoder().String(stored) // every byte has a meaning
	}
	return stored
}
