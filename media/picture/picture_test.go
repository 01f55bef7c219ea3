package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"wamcp/domain"
)

// photo is 80 by 40 and black, but for a white corner in its first row and column.
func photo(t testing.TB, order binary.AppendByteOrder, orientation uint16) []byte {
	t.Helper()
	stored := image.NewGray(image.Rect(0, 0, 80, 40))
	draw.Draw(stored, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	plain, err := JPEG(stored)
	if err != nil {
		t.Fatal(err)
	}
	exif := []byte("Exif\x00\x00MM")
	if order == binary.LittleEndian {
		exif = []byte("Exif\x00\x00II")
	}
	exif = order.AppendUint16(order.AppendUint32(order.AppendUint16(exif, 42), 8), 1)
	exif = order.AppendUint32(order.AppendUint16(order.AppendUint16(exif, orientationTag), 3), 1)
	exif = append(order.AppendUint16(exif, orientation), 0, 0, 0, 0, 0, 0)
	return slices.Concat(plain[:2], []byte{0xFF, 0xE1, 0, byte(len(exif) + 2)}, exif, plain[2:])
}

func TestEveryOrientation(t *testing.T) {
	// Where the EXIF standard shows the first row and column, in a picture of 40 by 20 or 20 by 40.
	corners := map[uint16]image.Point{1: {0, 0}, 2: {39, 0}, 3: {39, 19}, 4: {0, 19}, 5: {0, 0}, 6: {19, 0}, 7: {19, 39}, 8: {0, 39}, 9: {0, 0}}
	for orientation, corner := range corners {
		for _, order := range []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian} {
			shown, err := Load(bytes.NewReader(photo(t, order, orientation)), 40)
			if err != nil {
				t.Fatal(err)
			}
			size := image.Pt(40, 20)
			if orientation >= 5 && orientation <= 8 {
				size = image.Pt(20, 40)
			}
			if shown.Bounds().Size() != size || shown.RGBAAt(corner.X, corner.Y).R < 200 {
				t.Errorf("orientation %d, %v: size %v, corner %v", orientation, order, shown.Bounds().Size(), shown.At(corner.X, corner.Y))
			}
		}
	}
}

func TestDamagedExif(t *testing.T) {
	random, good := rand.New(rand.NewPCG(1, 2)), photo(t, binary.BigEndian, 6)
	for range 20_000 {
		head := slices.Clone(good[:1+random.IntN(60)])
		head[random.IntN(len(head))] = byte(random.Uint32())
		if got := orientation(head); got < 1 || got > 8 {
			t.Fatalf("orientation %d of %x", got, head)
		}
	}
}

func TestRefusals(t *testing.T) {
	good := photo(t, binary.BigEndian, 1)
	for file, want := range map[string]domain.Code{
		"bom dia":                            domain.MediaUnavailable,
		string(good[:len(good)-40]):          domain.MediaUnavailable,
		"GIF89a\xff\xff\xff\xff\x00\x00\x00": domain.TooLarge,
	} {
		if _, err := Load(bytes.NewReader([]byte(file)), 40); !domain.HasCode(err, want) {
			t.Errorf("%.10q: got %v, want %s", file, err, want)
		}
	}
}

func TestASliverIsRefused(t *testing.T) {
	var sliver bytes.Buffer
	if err := png.Encode(&sliver, image.NewGray(image.Rect(0, 0, 1, maxSide+1))); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(bytes.NewReader(sliver.Bytes()), 40); !domain.HasCode(err, domain.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestThinLinesSurviveShrinking(t *testing.T) {
	ruled := image.NewGray(image.Rect(0, 0, 640, 16))
	for x := 0; x < 640; x += 16 {
		draw.Draw(ruled, image.Rect(x, 0, x+1, 16), image.White, image.Point{}, draw.Src)
	}
	small := shrink(ruled, 40, image.White)
	for x := range 40 {
		if grey := small.RGBAAt(x, 0).R; grey < 12 || grey > 20 {
			t.Fatalf("one white line in 16 became the grey %d at %d", grey, x)
		}
	}
}
