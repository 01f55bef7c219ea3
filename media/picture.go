package media

import (
	"strings"

	"wamcp/media/picture"
)

// pictureHead is enough of a file to tell a picture's format.
const pictureHead = 256

// IsPicture reports whether f is a picture, or is said to be one. Phones send many as documents with no useful type.
func (f File) IsPicture() bool {
	return strings.HasPrefix(f.Mime, "image/") || f.holdsPicture()
}

func (f File) holdsPicture() bool {
	head, _ := readStart(f.Path, pictureHead) // whoever then opens it gets the error
	return picture.Is(head)
}

// BrowsersShow reports whether f is a picture that every web browser shows.
func (f File) BrowsersShow() bool {
	head, _ := readStart(f.Path, pictureHead) // no browser shows what cannot be read
	return picture.BrowsersShow(head)
}
