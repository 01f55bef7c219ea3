package extract

import (
	"image"
	"strings"

	"wamcp/media/barcode"
)

// lineBreaks keeps a code that holds several lines, such as a contact's, on one.
var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")

// withCodes adds to a page's text a line for each QR code and barcode on it, unless the text has what the code holds.
func withCodes(text string, page image.Image) string {
	for _, code := range barcode.Read(page) {
		if held := strings.TrimSpace(lineBreaks.Replace(code.Text)); !strings.Contains(text, held) {
			text = strings.TrimSpace(text + "\n" + string(code.Kind) + ": " + held)
		}
	}
	return text
}
