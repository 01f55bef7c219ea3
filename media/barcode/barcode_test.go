package barcode

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/oned"
	"github.com/skip2/go-qrcode"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// These are invented, and their check digits need not hold.
const (
	boleto = "00193373700000001000500940144816060680935031"
	nfeKey = "35260712ABC34501DE35550010000001231000001234"
	pix    = "00020126580014br.gov.bcb.pix0136123e4567-e12b-12d1-a456-4266554400005204000053039865802BR5914CASA INVENTADA6009SÃO PAULO62070503***63041D3D"
)

func paper(width, height int) *image.Gray {
	page := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	return page
}

// qrOf has a pixel for each module.
func qrOf(t *testing.T, text string) image.Image {
	t.Helper()
	code, err := qrcode.New(text, qrcode.Medium)
	if err != nil {
		t.Fatal(err)
	}
	code.DisableBorder = true
	return code.Image(-1)
}

func barsOf(t *testing.T, format gozxing.BarcodeFormat, text string) image.Image {
	t.Helper()
	writer := oned.NewITFWriter()
	if format == gozxing.BarcodeFormat_CODE_128 {
		writer = oned.NewCode128Writer()
	}
	bars, err := writer.Encode(text, format, 1, 30, nil)
	if err != nil {
		t.Fatal(err)
	}
	drawn := image.NewGray(bars.Bounds())
	draw.Draw(drawn, drawn.Rect, bars, image.Point{}, draw.Src)
	return drawn
}

func place(page *image.Gray, code image.Image, x, y, scale int) {
	area := image.Rectangle{Max: code.Bounds().Size().Mul(scale)}.Add(image.Pt(x, y))
	draw.NearestNeighbor.Scale(page, area, code, code.Bounds(), draw.Src, nil)
}

// photograph turns and shrinks a page onto a table, in uneven light, and compresses it as WhatsApp does.
func photograph(t *testing.T, page *image.Gray, degrees, scale float64) image.Image {
	t.Helper()
	const side = 1000
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	sin, cos = sin*scale, cos*scale
	x, y := float64(page.Rect.Dx())/2, float64(page.Rect.Dy())/2
	photo := image.NewGray(image.Rect(0, 0, side, side))
	draw.BiLinear.Transform(photo, f64.Aff3{cos, -sin, side/2 - cos*x + sin*y, sin, cos, side/2 - sin*x - cos*y}, page, page.Rect, draw.Src, nil)
	random := rand.New(rand.NewPCG(1, 2))
	for i, shade := range photo.Pix {
		photo.Pix[i] = byte((30+0.8*float64(shade))*(1-0.4*float64(i%side)/side) + 8*random.Float64())
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, photo, &jpeg.Options{Quality: 70}); err != nil {
		t.Fatal(err)
	}
	sent, err := jpeg.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return sent
}

func mustFind(t *testing.T, name string, picture image.Image, want ...Code) {
	t.Helper()
	got := Read(picture)
	if len(got) != len(want) || slices.ContainsFunc(want, func(code Code) bool { return !slices.Contains(got, code) }) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestCodesOnAPage(t *testing.T) {
	page := paper(1400, 900)
	place(page, barsOf(t, gozxing.BarcodeFormat_ITF, boleto), 60, 750, 3)
	place(page, barsOf(t, gozxing.BarcodeFormat_CODE_128, nfeKey), 60, 60, 3)
	place(page, qrOf(t, pix), 900, 300, 6)
	want := []Code{{Bars, boleto}, {Bars, nfeKey}, {QR, pix}}
	mustFind(t, "a scan", page, want...)
	for _, degrees := range []float64{3, 40, 90, 187, 262} {
		mustFind(t, fmt.Sprint("a photo turned by ", degrees), photograph(t, page, degrees, 0.58), want...)
	}
	for i, shade := range page.Pix {
		page.Pix[i] = ^shade
	}
	mustFind(t, "light on dark", page, want...)
}

func TestCodesCroppedToTheirEdge(t *testing.T) {
	mustFind(t, "a QR code", qrOf(t, pix), Code{QR, pix})
	mustFind(t, "the smallest QR code", qrOf(t, "oi"), Code{QR, "oi"})
	mustFind(t, "a barcode", barsOf(t, gozxing.BarcodeFormat_ITF, boleto), Code{Bars, boleto})
}

func TestABookletOfInstalments(t *testing.T) {
	page := paper(1200, 1000)
	var want []Code
	for i := range 4 {
		digits, payload := fmt.Sprint(boleto[:42], 11*(i+1)), fmt.Sprint(pix, i)
		place(page, barsOf(t, gozxing.BarcodeFormat_ITF, digits), 20, 60+240*i, 2)
		place(page, qrOf(t, payload), 940, 20+240*i, 4)
		want = append(want, Code{Bars, digits}, Code{QR, payload})
	}
	mustFind(t, "four of each", page, want...)
}

func TestNoCodeIsInvented(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	specks, stripes, finders := paper(200, 200), paper(500, 1), paper(400, 400)
	for _, picture := range []*image.Gray{specks, stripes} {
		for i := range picture.Pix {
			picture.Pix[i] = byte(255 * random.IntN(2))
		}
	}
	finder := qrOf(t, "oi")
	for i := range 50 * 50 {
		draw.Draw(finders, image.Rect(0, 0, 7, 7).Add(image.Pt(i%50*8, i/50*8)), finder, image.Point{}, draw.Src)
	}
	for name, picture := range map[string]image.Image{
		"specks": specks, "stripes": stripes, "finders": finders,
		"a shorter ITF": barsOf(t, gozxing.BarcodeFormat_ITF, boleto[:42]), "a longer ITF": barsOf(t, gozxing.BarcodeFormat_ITF, boleto+"0000"),
	} {
		page := paper(1000, 600)
		draw.NearestNeighbor.Scale(page, page.Rect, picture, picture.Bounds(), draw.Src, nil)
		mustFind(t, name, page)
	}
	mustFind(t, "nothing", paper(0, 0))
	mustFind(t, "a sliver", paper(5000, 1))
}
