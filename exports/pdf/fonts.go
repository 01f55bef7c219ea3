package pdf

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	notoemoji "eliasnaur.com/font/noto/emoji/color"
	"eliasnaur.com/font/roboto/robotobold"
	"eliasnaur.com/font/roboto/robotobolditalic"
	"eliasnaur.com/font/roboto/robotoitalic"
	"eliasnaur.com/font/roboto/robotoregular"
	"github.com/go-text/typesetting/font"
)

const (
	textSelector  = '\uFE0E'
	emojiSelector = '\uFE0F'
	keycap        = '\u20E3'
)

// face is a typeface, parsed on first use.
type face struct {
	// name and ttf are set for the faces that gofpdf embeds. It must be given no others:
	// it reports a font that it cannot read on stdout.
	name string
	ttf  []byte

	hasBitmaps bool // as colour emoji have
	font       func() *font.Face
	widths     map[rune]float64
	// latin1 is a faster copy of the widths that most text needs.
	latin1 [unicode.MaxLatin1 + 1]float64
}

func builtIn(name string, ttf []byte) *face {
	return &face{name: name, ttf: ttf, widths: map[rune]float64{}, font: sync.OnceValue(func() *font.Face {
		parsed, err := font.ParseTTF(bytes.NewReader(ttf))
		if err != nil {
			panic(err) // the bytes are part of the program
		}
		return parsed
	})}
}

func (f *face) has(r rune) bool {
	_, ok := f.font().NominalGlyph(r)
	return ok
}

func (f *face) covers(grapheme []rune) bool {
	return !slices.ContainsFunc(grapheme, func(r rune) bool { return !f.has(r) && !invisible(r) })
}

// plainWidth is r's advance in ems if gofpdf can draw r in f without shaping, and otherwise 0.
func (f *face) plainWidth(r rune) float64 {
	if r <= unicode.MaxLatin1 && f.latin1[r] > 0 {
		return f.latin1[r]
	}
	width, known := f.widths[r]
	if known || f.name == "" {
		return width
	}
	simple := r <= 0xFFFF && !invisible(r) && unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Common)
	if id, ok := f.font().NominalGlyph(r); ok && simple {
		width = math.Round(1000*float64(f.font().HorizontalAdvance(id))/float64(f.font().Upem())) / 1000 // as gofpdf rounds
	}
	f.widths[r] = width
	if r <= unicode.MaxLatin1 {
		f.latin1[r] = width
	}
	return width
}

// fonts are the faces of one [Kit]. Faces are not safe for concurrent use, and this way
// their memory goes with the kit.
type fonts struct {
	body                  [bold | italic + 1]*face
	mono, fallback, emoji *face
	system                systemFonts
}

func newFonts() *fonts {
	f := &fonts{
		body: [...]*face{
			0:             builtIn("roboto", robotoregular.TTF),
			bold:          builtIn("robotobold", robotobold.TTF),
			italic:        builtIn("robotoitalic", robotoitalic.TTF),
			bold | italic: builtIn("robotobolditalic", robotobolditalic.TTF),
		},
		mono:     builtIn("dejavumono", dejavusansmono.TTF),
		fallback: builtIn("", dejavusans.TTF),
		emoji:    builtIn("", notoemoji.TTF),
	}
	f.emoji.hasBitmaps = true
	return f
}

func (f *fonts) primary(s style) *face {
	if s&mono != 0 {
		return f.mono
	}
	return f.body[s&(bold|italic)]
}

// faceFor chooses one face for a whole grapheme, which keeps emoji sequences and accents together.
// If no face has all of it, shaping finds out what is missing.
func (f *fonts) faceFor(grapheme []rune, s style) *face {
	base := grapheme[0]
	primary := f.primary(s)
	asksEmoji := slices.Contains(grapheme, emojiSelector) || slices.Contains(grapheme, keycap)
	asksText := slices.Contains(grapheme, textSelector)
	switch {
	case asksEmoji && base != ' ' && f.emoji.has(base):
		return f.emoji
	case f.body[0].covers(grapheme) && primary.covers(grapheme): // the monospaced face has emoji in outline
		return primary
	case !asksText && base > unicode.MaxLatin1 && !unicode.IsLetter(base) && f.emoji.has(base):
		return f.emoji
	case primary.plainWidth(base) > 0 && primary.covers(grapheme):
		return primary
	case f.fallback.covers(grapheme):
		return f.fallback
	case base > unicode.MaxLatin1 && f.emoji.has(base):
		return f.emoji
	}
	return cmp.Or(f.system.find(grapheme), f.fallback)
}
