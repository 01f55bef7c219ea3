package pdf

import "unicode/utf16"

// link makes an area of the current page lead to the top of another.
func (c *canvas) link(area box, page int) {
	target := c.pdf.AddLink()
	c.pdf.SetLink(target, 0, page)
	c.pdf.Link(area.x, area.y, area.width, area.height, target)
}

// bookmarkTitle makes outside text fit for a bookmark. gofpdf converts only sequences of up to three bytes
// to UTF-16, so it is given each half of a surrogate pair as one of those.
func bookmarkTitle(title string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(plainTitle(string(label(title).Runes)))) {
		encoded = append(encoded, 0xE0|byte(unit>>12), 0x80|byte(unit>>6)&0x3F, 0x80|byte(unit)&0x3F)
	}
	return string(encoded)
}
