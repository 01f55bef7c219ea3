package mp4

import (
	"encoding/binary"
	"slices"
)

// maxBoxes is far above the boxes that one box, or the top of a fragmented file, really holds.
const maxBoxes = 1 << 18

// box is the standard's name for a part of a file. Its slices point into the file.
type box struct {
	name, body []byte
}

func (b box) is(names ...string) bool { return slices.Contains(names, string(b.name)) }

// blank turns b into padding of the same length, so that every offset in the file stays right.
func (b box) blank() {
	copy(b.name, "free")
	clear(b.body)
}

// split returns the boxes at the start of data, and what follows them.
func split(data []byte) (boxes []box, rest []byte) {
	const toTheEnd, inEightBytes = 0, 1
	for len(data) >= 8 && len(boxes) < maxBoxes {
		header, size := uint64(8), uint64(binary.BigEndian.Uint32(data))
		switch {
		case size == toTheEnd:
			size = uint64(len(data))
		case size == inEightBytes && len(data) >= 16:
			header, size = 16, binary.BigEndian.Uint64(data[8:])
		}
		if size < header || size > uint64(len(data)) {
			break
		}
		boxes = append(boxes, box{name: data[4:8], body: data[header:size]})
		data = data[size:]
	}
	return boxes, data
}

// open returns a file as one box, without any trailer that its maker added. isWhole is false if it is cut short.
func open(file []byte) (whole box, isWhole bool) {
	top, trailer := split(file)
	isCut := len(trailer) >= 8 && box{name: trailer[4:8]}.is("mdat", "moof")
	return box{body: file[:len(file)-len(trailer)]}, len(top) < maxBoxes && !isCut
}

// inBounds reports whether a range lies within data.
func inBounds(data []byte, start, length uint64) bool {
	return length <= uint64(len(data)) && start <= uint64(len(data))-length
}

// all returns the boxes inside b that have a name.
func (b box) all(name string) []box {
	inside, _ := split(b.body)
	return slices.DeleteFunc(inside, func(other box) bool { return !other.is(name) })
}

// find returns the first box at a path below b, or the zero box.
func (b box) find(path ...string) box {
	for _, name := range path {
		found := b.all(name)
		if len(found) == 0 {
			return box{}
		}
		b = found[0]
	}
	return b
}

// keepOnly blanks whatever is inside b but the boxes with some names.
func (b box) keepOnly(names ...string) {
	inside, rest := split(b.body)
	for _, other := range inside {
		if !other.is(names...) {
			other.blank()
		}
	}
	clear(rest)
}

// fields reads the numbers in a box one after another. Past the end they are zero, and truncated is set.
type fields struct {
	rest           []byte
	version, flags uint64
	// timeSize is the length of times, which depends on the box's version.
	timeSize  int
	truncated bool
}

func (b box) fields() *fields {
	f := &fields{rest: b.body, timeSize: 4}
	f.version = f.next(1)
	if f.version == 1 {
		f.timeSize = 8
	}
	f.flags = f.next(3)
	return f
}

func (f *fields) take(length int) (taken []byte) {
	if length > len(f.rest) {
		f.rest = nil
		f.truncated = true
		return nil
	}
	taken, f.rest = f.rest[:length], f.rest[length:]
	return taken
}

func (f *fields) next(length int) (value uint64) {
	for _, b := range f.take(length) {
		value = value<<8 | uint64(b)
	}
	return value
}

// number reads a count or an ID, which has two bytes, and four from some version of its box on.
func (f *fields) number(wideSince uint64) uint64 {
	if f.version >= wideSince {
		return f.next(4)
	}
	return f.next(2)
}

// flagged reads a field that is there only under a flag.
func (f *fields) flagged(flag uint64, length int) uint64 {
	if f.flags&flag == 0 {
		return 0
	}
	return f.next(length)
}
