package mp4

import (
	"bytes"
	"slices"
)

// Stills is what the boxes of a HEIF file say of its pictures.
type Stills struct {
	// IsWhole is false if the file is cut short.
	IsWhole bool
	// IsHEVC is false if they are compressed in another way, such as AVIF's.
	IsHEVC bool
	// Several is set for a burst, an animation or the like. Tiles, thumbnails and depth maps do not count.
	Several bool
	// HasAlpha is set if a picture has a plane of transparency.
	HasAlpha bool
}

// DescribeStills looks at a HEIF file without decoding it.
func DescribeStills(file []byte) Stills {
	whole, isWhole := open(file)
	meta := metaOf(whole)
	isMovie := whole.find("moov").name != nil
	pictures := itemsOf(meta, "hvc1", "grid", "iden", "iovl")
	references := meta.find("iref").fields()
	all, _ := split(references.rest)
	for _, reference := range all {
		f := fields{rest: reference.body, version: references.version}
		from := f.number(1)
		if reference.is("thmb", "auxl") {
			delete(pictures, from)
		}
		for count := f.next(2); count > 0 && !f.truncated && reference.is("dimg"); count-- {
			delete(pictures, f.number(1))
		}
	}
	return Stills{
		IsWhole: isWhole && (meta.body != nil || isMovie),
		IsHEVC:  meta.find("iprp", "ipco", "hvcC").name != nil,
		Several: len(pictures) > 1 || isMovie,
		HasAlpha: slices.ContainsFunc(meta.find("iprp", "ipco").all("auxC"), func(b box) bool {
			return bytes.Contains(b.body, []byte(":auxid:1\x00")) || bytes.Contains(b.body, []byte(":auxiliary:alpha\x00"))
		}),
	}
}

// DeclareCommonHEIC overwrites a HEIF file's brand with "heic", and the colour layout that its headers declare with 4:2:0.
// The compressed pictures state their true layout themselves. The headers of an untiled grey picture are left
// as they are, and its bits to a sample are returned.
func DeclareCommonHEIC(file []byte) (greyBits int) {
	const layout, depth, yuv420 = 16, 17, 0xFD // six reserved bits, and 1
	whole, _ := open(file)
	copy(whole.find("ftyp").body, "heic")
	meta := metaOf(whole)
	headers := slices.DeleteFunc(meta.find("iprp", "ipco").all("hvcC"), func(b box) bool { return len(b.body) <= depth })
	hasColour := slices.ContainsFunc(headers, func(b box) bool { return b.body[layout]&3 != 0 })
	isTiled := itemsOf(meta, "grid")[meta.find("pitm").fields().number(1)] != ""
	if len(headers) > 0 && !hasColour && !isTiled {
		return 8 + int(headers[0].body[depth]&7)
	}
	for _, header := range headers {
		header.body[layout] = yuv420
	}
	return 0
}

// metaOf returns the box that describes the items of a HEIF file, without its version.
func metaOf(whole box) box { return box{body: whole.find("meta").fields().rest} }

// itemsOf returns, by its ID, the type of each item that has one of some types.
func itemsOf(meta box, wanted ...string) map[uint64]string {
	list := meta.find("iinf").fields()
	list.number(1) // the count
	types := map[uint64]string{}
	for _, item := range (box{body: list.rest}).all("infe") {
		f := item.fields()
		id := f.number(3)
		f.take(2) // protection
		if kind := (box{name: f.take(4)}); kind.is(wanted...) {
			types[id] = string(kind.name)
		}
	}
	return types
}
