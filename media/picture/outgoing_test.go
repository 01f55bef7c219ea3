package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"
)

const place = "GPSLatitude 23,33S"

func segment(marker byte, body string) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xFF, marker}, uint16(len(body)+2)), body...)
}

// tagged gives a JPEG a location in every place that has been used for one.
func tagged(file []byte) []byte {
	end := len(file) - 2
	return slices.Concat(file[:2], segment(app0, "JFXX\x00"+place), segment(app1, "http://ns.adobe.com/xap/1.0/\x00"+place),
		segment(app2, "MPF\x00"+place), segment(0xED, "Photoshop 3.0\x00"+place), file[2:end], segment(0xFE, place), file[end:], []byte(place))
}

// sent returns what a recipient would see of a file.
func sent(t *testing.T, file []byte) (Outgoing, image.Image) {
	t.Helper()
	out, err := ForSending(file)
	if err != nil {
		t.Fatal(err)
	}
	seen, err := jpeg.Decode(bytes.NewReader(out.JPEG))
	if err != nil {
		t.Fatal(err)
	}
	if seen.Bounds().Size() != image.Pt(out.Width, out.Height) || bytes.Contains(out.JPEG, []byte(place)) || exif(out.JPEG) != nil {
		t.Errorf("%d by %d, for %v and %.100q", out.Width, out.Height, seen.Bounds(), out.JPEG)
	}
	return out, seen
}

func isWhite(seen image.Image, x, y int) bool {
	red, _, _, _ := seen.At(x, y).RGBA()
	return red > 0xF000
}

func TestAJPEGLosesItsTagsAndNothingElse(t *testing.T) {
	plain, err := JPEG(image.NewRGBA(image.Rect(0, 0, 80, 40)))
	if err != nil {
		t.Fatal(err)
	}
	profile := segment(app2, "ICC_PROFILE\x00\x01\x01colours")
	want := slices.Concat(plain[:2], profile, plain[2:])
	if out, _ := sent(t, tagged(slices.Concat(plain[:2], segment(app1, "Exif\x00\x00"+place), want[2:]))); !bytes.Equal(out.JPEG, want) {
		t.Error("the picture was compressed again, or kept a tag")
	}
	turn := segment(app1, "Exif\x00\x00"+string(exif(photo(t, binary.BigEndian, 6))))
	if out, _ := sent(t, slices.Concat(plain[:2], turn, want[2:])); !bytes.Contains(out.JPEG, profile) {
		t.Error("turning the picture lost its colour profile")
	}
}

func TestAPhotoGoesUpright(t *testing.T) {
	out, seen := sent(t, tagged(photo(t, binary.BigEndian, 6)))
	small, err := jpeg.DecodeConfig(bytes.NewReader(out.Thumbnail))
	if err != nil || out.Width != 40 || !isWhite(seen, 39, 0) || small.Width != 36 || small.Height != 72 {
		t.Errorf("%d wide, with a thumbnail of %+v, %v", out.Width, small, err)
	}
}

func TestPNGAndWebPBecomeJPEG(t *testing.T) {
	turn := append(slices.Clone(exif(photo(t, binary.LittleEndian, 6))), place...)
	var transparent bytes.Buffer
	if err := png.Encode(&transparent, image.NewNRGBA(image.Rect(0, 0, 80, 40))); err != nil {
		t.Fatal(err)
	}
	chunk := append([]byte("eXIf"), turn...)
	chunk = binary.BigEndian.AppendUint32(slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(turn))), chunk), crc32.ChecksumIEEE(chunk))
	const afterHeader = 33
	if out, seen := sent(t, slices.Insert(transparent.Bytes(), afterHeader, chunk...)); out.Width != 40 || !isWhite(seen, 20, 20) {
		t.Errorf("PNG: %d wide, on %v", out.Width, seen.At(20, 20))
	}

	webp, err := base64.StdEncoding.DecodeString("UklGRh4AAABXRUJQVlA4TBEAAAAvB8AAAAfQ//73v/+BiOh/AAA=") // 8 by 4, and white
	if err != nil {
		t.Fatal(err)
	}
	webp = slices.Concat(webp, []byte("EXIF"), binary.LittleEndian.AppendUint32(nil, uint32(len(turn))), turn)
	binary.LittleEndian.PutUint32(webp[4:], uint32(len(webp)-8))
	if out, seen := sent(t, webp); out.Width != 4 || !isWhite(seen, 1, 1) {
		t.Errorf("WebP: %d wide, on %v", out.Width, seen.At(1, 1))
	}
}

func TestALongScreenshotKeepsItsWidth(t *testing.T) {
	var long bytes.Buffer
	if err := png.Encode(&long, image.NewGray(image.Rect(0, 0, 100, 6000))); err != nil {
		t.Fatal(err)
	}
	if out, _ := sent(t, long.Bytes()); out.Width != 100 {
		t.Errorf("%d wide", out.Width)
	}
}

func TestDamagedTags(t *testing.T) {
	good := tagged(photo(t, binary.BigEndian, 6))
	for i := range good {
		for _, value := range []byte{0, 0xFF} {
			damaged := slices.Clone(good)
			damaged[i] = value
			if bare, _ := withoutMetadata(damaged); bare != nil && !bytes.HasSuffix(bare, []byte{0xFF, endOfImage}) {
				t.Fatalf("byte %d: no end in %q", i, bare)
			}
		}
	}
}
