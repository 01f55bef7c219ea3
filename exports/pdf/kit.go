package pdf

import (
	"bytes"
	"image"
	"image/png"

	"github.com/go-text/typesetting/font"
	"github.com/jung-kurt/gofpdf"
)

// maxKeptEmoji bounds a kit's memory: a picture takes some 15 kB.
const maxKeptEmoji = 300

// Kit keeps the parsed fonts and the converted emoji of one document for the next, since making them takes longer than
// writing a short chat. Its zero value is ready. It serves one document at a time.
type Kit struct {
	builtIn *fonts
	emoji   map[font.GID]gofpdf.ImageInfoType
	// blank is a PNG of one pixel.
	blank bytes.Buffer
}

// fonts leaves out the system's faces that the last document loaded, since a document may have only so many.
func (k *Kit) fonts() *fonts {
	if k.builtIn == nil {
		k.builtIn = newFonts()
	}
	k.builtIn.system = systemFonts{}
	return k.builtIn
}

func (k *Kit) keepEmoji(id font.GID, picture *gofpdf.ImageInfoType) {
	if k.emoji == nil {
		k.emoji = map[font.GID]gofpdf.ImageInfoType{}
	}
	if picture != nil && len(k.emoji) < maxKeptEmoji {
		k.emoji[id] = *picture
	}
}

// reuseEmoji stores a kept picture under a name, and reports whether there was one.
// gofpdf takes a picture only as a file to parse, so it is given a blank one, which is then overwritten.
func (c *canvas) reuseEmoji(id font.GID, name string) bool {
	kept, isKept := c.kit.emoji[id]
	if !isKept {
		return false
	}
	if c.kit.blank.Len() == 0 {
		c.pdf.SetError(png.Encode(&c.kit.blank, image.NewGray(image.Rect(0, 0, 1, 1))))
	}
	if stored := c.pdf.RegisterImageOptionsReader(name, gofpdf.ImageOptions{ImageType: "png"}, bytes.NewReader(c.kit.blank.Bytes())); stored != nil {
		*stored = kept
	}
	return true
}
