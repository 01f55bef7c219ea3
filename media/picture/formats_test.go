package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
)

func sample(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func firstPage(t *testing.T, file []byte) Page {
	t.Helper()
	opened, err := Open(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	page, err := opened.Page(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestFormatsAreShownTheRightWayUp(t *testing.T) {
	wide, tall := image.Pt(200, 120), image.Pt(120, 200)
	left, right := image.Pt(20, 20), image.Pt(100, 20)
	generic := sample(t, "ten-bits.heic")
	copy(generic[8:], "mif1")
	for name, c := range map[string]struct {
		file        []byte
		size, white image.Point
	}{
		"tiles-turned.heic": {nil, tall, right}, "mirrored.heic": {nil, wide, image.Pt(180, 20)}, "ten-bits.heic": {nil, wide, left},
		"grey-ten-bits.heic": {nil, wide, left}, "rgb.heic": {nil, wide, left}, "burst.heic": {nil, wide, left}, "the brand mif1": {generic, wide, left},
		"turned.tiff": {nil, tall, right}, "turned.webp": {nil, tall, right}, "turned.png": {nil, tall, right},
	} {
		t.Run(name, func(t *testing.T) {
			if c.file == nil {
				c.file = sample(t, name)
			}
			page := firstPage(t, c.file)
			shown := page.Shown(ModelSide)
			if size, err := Size(bytes.NewReader(c.file)); err != nil || size != c.size || shown.Rect.Max != c.size {
				t.Fatalf("measured %v, %v and shown at %v", size, err, shown.Rect)
			}
			opposite := c.size.Sub(c.white)
			if white, black := shown.RGBAAt(c.white.X, c.white.Y), shown.RGBAAt(opposite.X, opposite.Y); white.G < 220 || black.G > 30 {
				t.Errorf("white is %v and black is %v", white, black)
			}
			if page.OneOfMany != (name == "burst.heic") {
				t.Errorf("one of many: %v", page.OneOfMany)
			}
		})
	}
}

func TestOrientationAtTheEndOfALargeWebP(t *testing.T) {
	file := sample(t, "turned.webp")
	at := bytes.Index(file, []byte("EXIF"))
	large := appendChunk(nil, "RIFF", slices.Concat(file[8:at], appendChunk(nil, "JUNK", make([]byte, 1<<20)), file[at:]))
	if size := firstPage(t, large).Shown(ModelSide).Rect.Max; size != image.Pt(120, 200) {
		t.Errorf("shown at %v", size)
	}
}

func TestABlankFirstFrameIsPassedOver(t *testing.T) {
	palette := color.Palette{color.Transparent, color.Black}
	box := image.NewPaletted(image.Rect(140, 70, 190, 110), palette)
	draw.Draw(box, box.Rect, image.Black, image.Point{}, draw.Src)
	var late bytes.Buffer
	if err := gif.EncodeAll(&late, &gif.GIF{Image: []*image.Paletted{image.NewPaletted(image.Rect(0, 0, 200, 120), palette), box}, Delay: []int{1, 1}}); err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string][]byte{"lossless": sample(t, "late-lossless.webp"), "lossy": sample(t, "late-lossy.webp"), "GIF": late.Bytes()} {
		page := firstPage(t, file)
		shown := page.Shown(ModelSide)
		if !page.OneOfMany || shown.Rect.Max != image.Pt(200, 120) || shown.RGBAAt(185, 105).G > 30 || shown.RGBAAt(130, 60).G != 255 {
			t.Errorf("%s: size %v, the box is %v and the rest %v", name, shown.Rect, shown.At(185, 105), shown.At(130, 60))
		}
	}
}

func TestALightCutOutIsShownOnGreyAndSentOnWhite(t *testing.T) {
	cutOut := image.NewNRGBA(image.Rect(0, 0, 80, 80))
	draw.Draw(cutOut, image.Rect(40, 40, 60, 60), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	if err := png.Encode(&file, cutOut); err != nil {
		t.Fatal(err)
	}
	if backdrop := firstPage(t, file.Bytes()).Shown(80).RGBAAt(0, 0); backdrop.G != 0x80 {
		t.Errorf("shown on %v", backdrop)
	}
	sent, err := ForSending(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if backdrop := firstPage(t, sent.JPEG).Shown(80).RGBAAt(0, 0); backdrop.G < 250 {
		t.Errorf("sent on %v", backdrop)
	}
}

func TestAnAnimationIsNotSentAsOneFrame(t *testing.T) {
	if _, err := ForSending(sample(t, "animated-webp-a.webp")); err == nil || !strings.Contains(err.Error(), "animated") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	half := func(name string) []byte { file := sample(t, name); return file[:len(file)/2] }
	huge := sample(t, "rgb.heic")
	copy(huge[bytes.Index(huge, []byte("ispe"))+8:], "\x00\x00\x27\x10\x00\x00\x27\x10")
	garbled := sample(t, "heic-a.heic")
	clear(garbled[bytes.Index(garbled, []byte("mdat"))+4:])
	for want, file := range map[string][]byte{
		"HEIC picture is damaged: its file is cut short": half("heic-a.heic"),
		"JPEG picture is damaged: its file is cut short": half("ocr-rotated-a.jpg"),
		"WebP picture is damaged: its file is cut short": half("animated-webp-a.webp"),
		"TIFF picture is damaged: its file is cut short": half("turned.tiff"),
		"PNG picture is damaged: its file is cut short":  half("turned.png"),
		"HEIC picture is damaged, or":                    garbled,
		"10000 by 10000 pixels":                          huge,
		"format AVIF":                                    []byte("\x00\x00\x00\x18ftypmif1\x00\x00\x00\x00mif1avif"),
		"format JPEG XL":                                 []byte("\xFF\x0A\x00"),
		"kind of JPEG that wamcp does not read":          bytes.Replace(sample(t, "ocr-rotated-a.jpg"), []byte("\xFF\xC0"), []byte("\xFF\xC9"), 1),
	} {
		if _, err := Load(bytes.NewReader(file), 40); err == nil || !strings.Contains(domain.AsError(err).Message, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDecodingHEICEndsWithItsContext(t *testing.T) {
	file, err := Open(bytes.NewReader(sample(t, "heic-a.heic")))
	if err != nil {
		t.Fatal(err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := file.Page(ended, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTextIsNoPicture(t *testing.T) {
	for _, text := range []string{"BMW X1, 2019, único dono, R$ 150.000", "II - Dos fatos", "GIF do dia", "\x00\x00\x00\x14ftypisom\x00\x00\x00\x00mp42"} {
		if Is([]byte(text)) {
			t.Errorf("%q is taken for a picture", text)
		}
	}
}

// FuzzContainers covers the walks through frames and pages.
func FuzzContainers(f *testing.F) {
	for _, name := range []string{"late-lossy.webp", "two-pages.tiff", "tiles-turned.heic"} {
		f.Add(sample(f, name))
	}
	f.Add([]byte("II*\x00\x08\x00\x00\x00\x00\x00\x08\x00\x00\x00")) // a page that is its own next
	f.Add([]byte("GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x00;"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if ends := gifFrameEnds(content); len(ends) > 0 && ends[len(ends)-1] > len(content) {
			t.Errorf("frames end at %v", ends)
		}
		file, err := identify(content)
		if err != nil || file.format == heicFormat {
			return
		}
		if size, _, err := file.describe(t.Context(), file.Pages()); err == nil && max(size.X, size.Y) < 1000 {
			if page, err := file.Page(t.Context(), file.Pages()); err == nil && page.Shown(16).Rect.Empty() {
				t.Error("an empty page")
			}
		}
	})
}
