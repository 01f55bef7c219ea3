package pdf

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// This file is the only code that parses gofpdf's output. Another version of gofpdf must keep:
//   - the patterns below, with compression off, and the first two within an object's first 200 bytes;
//   - each font before its ToUnicode map;
//   - one xref table that lists the objects in order from 1, on lines that end in usedEntry.
//
// A change to the fonts or the trailer fails with errLayout, and a change to streams leaves them uncompressed.
// [canvas.file] and [canvas.registerOutline] also depend on how gofpdf numbers pages and imports objects.
const (
	fontPattern    = `^\d+ 0 obj\n<</Type /Font\n[^>]*/ToUnicode (\d+) 0 R>>`
	streamPattern  = `^\d+ 0 obj\n<</Length (\d+)>>\nstream\n`
	trailerPattern = `\n(trailer\n<<[^<>]*>>\n)startxref\n(\d+)\n%%EOF\n$`
	usedEntry      = " 00000 n \n"
)

var errLayout = errors.New("writing the PDF: gofpdf's output is not laid out as expected")

// object is a numbered object of a file, and where it starts.
type object struct{ number, offset int }

// repack rewrites gofpdf's file with its plain streams compressed, and cmap in place of the fixed
// ToUnicode map of each font. gofpdf's own compression allocates a megabyte for every page.
func repack(file []byte, fonts int, cmap string) ([]byte, error) {
	objects, trailer, end, err := readIndex(file)
	if err != nil {
		return nil, err
	}
	font := regexp.MustCompile(fontPattern)
	plain := regexp.MustCompile(streamPattern)
	out := slices.Clone(file[:objects[0].offset])
	offsets := make([]int, len(objects))
	isMap := map[int]bool{}
	var packed bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed) // the level is valid
	for i, o := range objects {
		body := file[o.offset:end]
		offsets[o.number-1] = len(out)
		if i+1 < len(objects) {
			body = file[o.offset:objects[i+1].offset]
		}
		head := body[:min(len(body), 200)]
		if match := font.FindSubmatch(head); match != nil {
			isMap[number(match[1])] = true
		}
		match := plain.FindSubmatch(head)
		if match == nil {
			out = append(out, body...)
			continue
		}
		stream := body[len(match[0]):][:number(match[1])]
		if isMap[o.number] {
			stream = []byte(cmap)
			fonts--
		}
		packed.Reset()
		packer.Reset(&packed)
		_, err := packer.Write(stream)
		if err = errors.Join(err, packer.Close()); err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, "%d 0 obj\n<</Filter /FlateDecode /Length %d>>\nstream\n%s\nendstream\nendobj\n", o.number, packed.Len(), packed.Bytes())
	}
	if fonts != 0 {
		return nil, errLayout
	}
	index := len(out)
	out = fmt.Appendf(out, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for _, offset := range offsets {
		out = fmt.Appendf(out, "%010d 00000 n \n", offset)
	}
	return fmt.Appendf(out, "%sstartxref\n%d\n%%%%EOF\n", trailer, index), nil
}

// readIndex returns a file's objects in file order, its trailer, and where the objects end.
func readIndex(file []byte) (objects []object, trailer []byte, end int, err error) {
	tail := regexp.MustCompile(trailerPattern).FindSubmatch(file[max(0, len(file)-300):])
	if tail == nil {
		return nil, nil, 0, errLayout
	}
	end = number(tail[2])
	for line := range bytes.Lines(file[end:]) {
		if offset, used := bytes.CutSuffix(line, []byte(usedEntry)); used {
			objects = append(objects, object{len(objects) + 1, number(offset)})
		}
	}
	slices.SortFunc(objects, func(a, b object) int { return cmp.Compare(a.offset, b.offset) })
	return objects, tail[1], end, nil
}

// number reads digits that gofpdf wrote.
func number(digits []byte) int {
	n, _ := strconv.Atoi(string(digits))
	return n
}
