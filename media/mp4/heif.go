package mp4

import "errors"

// ErrNotStill is for a HEIF file that is damaged, or that is more than still pictures.
var ErrNotStill = errors.New("the picture is damaged or animated")

// emptyTags has, for each type of item that holds tags, the start and the padding of a well-formed empty one.
var emptyTags = map[string]struct {
	start   string
	padding byte
}{
	"Exif": {"\x00\x00\x00\x00MM\x00\x2A\x00\x00\x00\x08", 0},
	"mime": {`<x:xmpmeta xmlns:x="adobe:ns:meta/"/>`, ' '},
}

// StillForSending returns a HEIC or AVIF picture (ISO/IEC 23008-12) without its EXIF and XMP tags, and without the
// video of a motion photo. Its rotation is no tag, and stays. It overwrites file.
func StillForSending(file []byte) ([]byte, error) {
	whole, isWhole := open(file)
	meta := metaOf(whole)
	if !isWhole || len(whole.all("meta")) != 1 || whole.find("moov").name != nil {
		return nil, ErrNotStill
	}
	if err := eraseItems(whole.body, meta, itemsOf(meta, "Exif", "mime")); err != nil {
		return nil, err
	}
	meta.keepOnly("hdlr", "dinf", "pitm", "iinf", "iref", "iprp", "iloc", "idat", "grpl")
	whole.keepOnly("ftyp", "meta", "mdat")
	return whole.body, nil
}

// eraseItems empties some items, each of which lies in pieces in the file or in the box idat.
func eraseItems(file []byte, meta box, types map[uint64]string) error {
	sources := [][]byte{file, meta.find("idat").body}
	f := meta.find("iloc").fields()
	widths := int(f.next(2))
	offsetWidth, lengthWidth := widths>>12, widths>>8&15
	baseWidth, indexWidth := widths>>4&15, widths&15
	sourceWidth := 2
	if f.version == 0 {
		sourceWidth, indexWidth = 0, 0
	}
	// Items do not overlap, so together they fit in the file.
	room := uint64(len(file))
	for items := f.number(2); items > 0 && !f.truncated && lengthWidth > 0; items-- {
		empty, isTags := emptyTags[types[f.number(2)]]
		source := f.next(sourceWidth) & 15
		f.take(2) // the file that it is in
		base := f.next(baseWidth)
		for pieces := f.next(2); pieces > 0 && !f.truncated; pieces-- {
			f.take(indexWidth)
			start, length := base+f.next(offsetWidth), f.next(lengthWidth)
			if !isTags {
				continue
			}
			if source >= uint64(len(sources)) || length == 0 || length > room || !inBounds(sources[source], start, length) {
				return ErrNotStill
			}
			room -= length
			empty.start = overwrite(sources[source][start:start+length], empty.start, empty.padding)
		}
	}
	if f.truncated || lengthWidth == 0 {
		return ErrNotStill
	}
	return nil
}

// overwrite fills piece with a text and then padding, and returns what did not fit of the text.
func overwrite(piece []byte, text string, padding byte) string {
	written := copy(piece, text)
	for i := written; i < len(piece); i++ {
		piece[i] = padding
	}
	return text[written:]
}
