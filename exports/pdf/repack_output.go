package pdf

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"fmt"
)

// output is the file that repack writes. It keeps its first error for [output.end].
type output struct {
	file []byte
	// offsets has where each object starts, by its number less one.
	offsets []int
	packer  *zlib.Writer
	packed  bytes.Buffer
	err     error
}

// newOutput starts a file in which the numbers up to objects are taken.
func newOutput(objects int) *output {
	packer, err := zlib.NewWriterLevel(nil, zlib.BestSpeed)
	return &output{file: []byte(fileHeader), offsets: make([]int, objects), packer: packer, err: err}
}

func (o *output) newNumber() int {
	o.offsets = append(o.offsets, 0)
	return len(o.offsets)
}

// copy writes a whole object, from its number to its endobj.
func (o *output) copy(number int, object []byte) {
	o.offsets[number-1] = len(o.file)
	o.file = append(o.file, object...)
}

func (o *output) dictionary(number int, dictionary string) {
	o.copy(number, fmt.Appendf(nil, "%d 0 obj\n%s\nendobj\n", number, dictionary))
}

// stream writes content as it is. Any entries for its dictionary end in a space.
func (o *output) stream(number int, entries string, content []byte) {
	o.copy(number, fmt.Appendf(nil, "%d 0 obj\n<<%s/Length %d>>\nstream\n", number, entries, len(content)))
	o.file = append(o.file, content...)
	o.file = append(o.file, "\nendstream\nendobj\n"...)
}

// compressed is [output.stream] for content that is to be compressed.
func (o *output) compressed(number int, entries string, content []byte) {
	o.packed.Reset()
	o.packer.Reset(&o.packed)
	_, err := o.packer.Write(content)
	o.err = cmp.Or(o.err, err, o.packer.Close())
	o.stream(number, entries+"/Filter /FlateDecode ", o.packed.Bytes())
}

// end adds a classic cross-reference table and the trailer, on which a signature's update builds.
func (o *output) end(catalog, info int) ([]byte, error) {
	index := len(o.file)
	size := len(o.offsets) + 1
	o.file = fmt.Appendf(o.file, "xref\n0 %d\n0000000000 65535 f \n", size)
	for _, offset := range o.offsets {
		o.file = fmt.Appendf(o.file, "%010d%s", offset, usedEntry)
	}
	return fmt.Appendf(o.file, "trailer\n<<\n/Size %d\n/Root %d 0 R\n/Info %d 0 R\n%s\n>>\nstartxref\n%d\n%%%%EOF\n",
		size, catalog, info, newFileID(), index), o.err
}
