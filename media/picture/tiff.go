package picture

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
)

const (
	tiffHeaderSize, tiffEntrySize = 8, 12
	// maxDirectories bounds the walk through a TIFF.
	maxDirectories = 10_000
)

// directory is a list of tags in a TIFF file or in EXIF data. One that lies outside its file is empty.
type directory struct {
	file   []byte
	offset uint32
}

func firstDirectory(file []byte) directory {
	d := directory{file: file}
	if len(file) >= tiffHeaderSize {
		d.offset = d.order().Uint32(file[4:])
	}
	return d
}

func (d directory) order() binary.ByteOrder {
	if d.file[0] == 'I' {
		return binary.LittleEndian
	}
	return binary.BigEndian
}

// entries returns the directory's whole entries, and what follows them.
func (d directory) entries() (entries, rest []byte) {
	if d.offset == 0 || int64(d.offset)+2 > int64(len(d.file)) {
		return nil, nil
	}
	rest = d.file[d.offset+2:]
	length := min(int(d.order().Uint16(d.file[d.offset:])), len(rest)/tiffEntrySize) * tiffEntrySize
	return rest[:length], rest[length:]
}

// tag returns the value of a tag that holds one number.
func (d directory) tag(tag uint16) (value uint32, found bool) {
	const long = 4
	entries, _ := d.entries()
	for entry := range slices.Chunk(entries, tiffEntrySize) {
		switch {
		case d.order().Uint16(entry) != tag:
		case d.order().Uint16(entry[2:]) == long:
			return d.order().Uint32(entry[8:]), true
		default:
			return uint32(d.order().Uint16(entry[8:])), true
		}
	}
	return 0, false
}

// tiffPages returns the directory of each page of a TIFF file. Thumbnails and masks are no pages.
func tiffPages(file []byte) (pages []directory) {
	const subfileTypeTag, thumbnailOrMask = 254, 0b101
	seen := map[uint32]bool{0: true}
	for d := firstDirectory(file); !seen[d.offset] && len(seen) <= maxDirectories; {
		seen[d.offset] = true
		if kind, _ := d.tag(subfileTypeTag); kind&thumbnailOrMask == 0 {
			pages = append(pages, d)
		}
		if _, rest := d.entries(); len(rest) >= 4 {
			d.offset = d.order().Uint32(rest)
		}
	}
	return pages
}

// asFirst returns the file with d as its first directory, which is the only one that the decoder reads.
func (d directory) asFirst() io.Reader {
	header := slices.Clone(d.file[:tiffHeaderSize])
	d.order().PutUint32(header[4:], d.offset)
	return io.NewSectionReader(withHeader{bytes.NewReader(d.file), header}, 0, int64(len(d.file)))
}

// withHeader is a file whose first bytes are replaced.
type withHeader struct {
	file   io.ReaderAt
	header []byte
}

func (w withHeader) ReadAt(to []byte, offset int64) (int, error) {
	read, err := w.file.ReadAt(to, offset)
	if offset >= 0 && offset < int64(len(w.header)) {
		copy(to[:read], w.header[offset:])
	}
	return read, err
}
