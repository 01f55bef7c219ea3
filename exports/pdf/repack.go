package pdf

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
)

// This file is the only code that parses gofpdf's output. Another version of gofpdf must keep:
//   - the patterns and marks below, with compression off, and the first two within an object's first 200 bytes;
//   - each font before its ToUnicode map, and its map of glyphs glyphMapAfterFont objects later;
//   - the properties and the catalog as the last two objects, and the catalog's names as its last entry;
//   - one xref table that lists the objects in order from 1, on lines that end in usedEntry.
//
// A change to the fonts, the catalog or the trailer fails with errLayout, and a change to streams leaves them uncompressed.
// [canvas.registerOutline] also depends on how gofpdf imports objects.
const (
	fontPattern       = `^\d+ 0 obj\n<</Type /Font\n[^>]*/BaseFont /utf8(\w+)\n[^>]*/ToUnicode (\d+) 0 R>>`
	streamPattern     = `^\d+ 0 obj\n<</Length (\d+)(/Filter /FlateDecode)?>>\nstream\n`
	trailerPattern    = `\ntrailer\n<<[^<>]*>>\nstartxref\n(\d+)\n%%EOF\n$`
	pageMark          = " 0 obj\n<</Type /Page\n"
	linkMark          = "/Subtype /Link "
	catalogMark       = "<<\n/Type /Catalog\n"
	namesMark         = "/Names <<"
	usedEntry         = " 00000 n \n"
	glyphMapAfterFont = 5
)

var errLayout = errors.New("writing the PDF: gofpdf's output is not laid out as expected")

// object is a numbered object of a file, and where it starts.
type object struct {
	number, offset int
	body           []byte
}

// embeddedFonts is what repack must know of a file's fonts.
type embeddedFonts struct {
	count int
	// cmap takes the place of the fixed ToUnicode map of each.
	cmap string
	// textLayer names the one that invisible text is set in.
	textLayer string
}

// repack rewrites gofpdf's file as PDF/A, with its plain streams compressed.
// gofpdf's own compression allocates a megabyte for every page.
func repack(file []byte, fonts embeddedFonts, about properties) ([]byte, error) {
	objects, err := readIndex(file)
	if err != nil {
		return nil, err
	}
	out := newOutput(len(objects))
	info, catalog := objects[len(objects)-2], objects[len(objects)-1]
	if err := copyObjects(out, objects[:len(objects)-2], fonts); err != nil {
		return nil, err
	}
	_, entries, _ := bytes.Cut(catalog.body, []byte(catalogMark))
	entries, _, isCatalog := bytes.Cut(entries, []byte(namesMark))
	if !isCatalog {
		return nil, errLayout
	}
	added := about.addTo(out)
	out.dictionary(info.number, about.info())
	out.dictionary(catalog.number, catalogMark+string(entries)+added+">>")
	return out.end(catalog.number, info.number)
}

// copyObjects writes the pages and all that they use.
func copyObjects(out *output, objects []object, fonts embeddedFonts) error {
	font := regexp.MustCompile(fontPattern)
	stream := regexp.MustCompile(streamPattern)
	isUnicodeMap := map[int]bool{}
	glyphMap := 0
	for _, o := range objects {
		head := o.body[:min(len(o.body), 200)]
		if match := font.FindSubmatch(head); match != nil {
			isUnicodeMap[number(match[2])] = true
			if string(match[1]) == fonts.textLayer {
				glyphMap = o.number + glyphMapAfterFont
			}
		}
		var content []byte
		match := stream.FindSubmatch(head)
		if match != nil {
			content = o.body[len(match[0]):][:number(match[1])]
		}
		switch {
		case o.number == glyphMap:
			filled, err := withoutUndefinedGlyphs(content)
			if err != nil {
				return err
			}
			out.compressed(o.number, "", filled)
		case match != nil && isUnicodeMap[o.number]:
			out.compressed(o.number, "", []byte(fonts.cmap))
			fonts.count--
		case match != nil && match[2] == nil:
			out.compressed(o.number, "", content)
		case bytes.Contains(head, []byte(pageMark)) && bytes.Contains(head, []byte(linkMark)):
			out.copy(o.number, bytes.ReplaceAll(o.body, []byte(linkMark), []byte(linkMark+"/F 4 "))) // PDF/A wants every annotation printable
		default:
			out.copy(o.number, o.body)
		}
	}
	if fonts.count != 0 {
		return errLayout
	}
	return nil
}

// withoutUndefinedGlyphs takes a font's compressed map from codes to glyphs, and gives the space's glyph to every code that has none.
// Invisible text is made of such codes, and PDF/A lets not even that use the undefined glyph.
func withoutUndefinedGlyphs(compressed []byte) ([]byte, error) {
	glyphs := make([]byte, 2<<16)
	unpacked, err := zlib.NewReader(bytes.NewReader(compressed))
	if err == nil {
		_, err = io.ReadFull(unpacked, glyphs)
	}
	if err != nil {
		return nil, errLayout
	}
	space := glyphs[2*' ':][:2]
	for glyph := range slices.Chunk(glyphs, 2) {
		if glyph[0] == 0 && glyph[1] == 0 {
			copy(glyph, space)
		}
	}
	return glyphs, nil
}

// readIndex returns a file's objects in file order.
func readIndex(file []byte) (objects []object, err error) {
	tail := regexp.MustCompile(trailerPattern).FindSubmatch(file[max(0, len(file)-300):])
	if tail == nil {
		return nil, errLayout
	}
	end := number(tail[1])
	for line := range bytes.Lines(file[end:]) {
		if offset, used := bytes.CutSuffix(line, []byte(usedEntry)); used {
			objects = append(objects, object{number: len(objects) + 1, offset: number(offset)})
		}
	}
	if len(objects) < 2 {
		return nil, errLayout
	}
	slices.SortFunc(objects, func(a, b object) int { return cmp.Compare(a.offset, b.offset) })
	for i, o := range slices.Backward(objects) {
		objects[i].body = file[o.offset:end]
		end = o.offset
	}
	return objects, nil
}

// number reads digits that gofpdf wrote.
func number(digits []byte) int {
	n, _ := strconv.Atoi(string(digits))
	return n
}
