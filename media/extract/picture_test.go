package extract

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/skip2/go-qrcode"
	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/tiff"

	"wamcp/domain"
	"wamcp/media/picture"
	"wamcp/tests/need"
)

func needsOCR(t *testing.T) {
	t.Helper()
	if err := CheckOCR(t.Context(), ""); err != nil {
		need.Missing(t, "%v", err)
	}
	t.Parallel()
}

// lettered writes invented lines on a transparent picture, from some height down.
func lettered(t *testing.T, ink color.Color, top int, lines ...string) *image.RGBA {
	t.Helper()
	parsed, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 36, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	sheet := image.NewRGBA(image.Rect(0, 0, 700, 400))
	for i, line := range lines {
		(&font.Drawer{Dst: sheet, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(40, top+50*i)}).DrawString(line)
	}
	return sheet
}

func pngInput(t *testing.T, layers ...image.Image) Input {
	t.Helper()
	all := image.NewRGBA(layers[0].Bounds())
	for _, layer := range layers {
		draw.Draw(all, all.Rect, layer, image.Point{}, draw.Over)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, all); err != nil {
		t.Fatal(err)
	}
	return input(t, file.Bytes(), "image/png")
}

func TestPicturesOfEveryKindAreRead(t *testing.T) {
	needsOCR(t)
	for name, want := range map[string]struct{ text, note string }{
		"heic-a.heic":          {text: "Comprovante Pix\nValor R$ 185,00"},
		"animated-webp-a.webp": {"BOM DIA", "The picture is animated or has several frames, and only one frame was read."},
		"ocr-rotated-a.jpg":    {text: "Comprovante de pagamento Pix\nValor R$ 185,00 para Nara Quintela\nBanco Exemplo, agência central"},
		"cut-out.heic":         {note: "The picture's transparency was not read, so words on a transparent background may be missing. No words were found in the file."},
		"outlined.webp":        {text: "BOM DIA"},
		"two-pages.tiff":       {text: "## Page 1\nPrimeira folha inventada\n\n## Page 2\nSegunda folha inventada"},
	} {
		file, err := os.ReadFile("../picture/testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		if got := mustRead(t, Processors{}, input(t, file, "application/octet-stream")); got.Text != want.text || got.Note != want.note {
			t.Errorf("%s: got %q with the note %q", name, got.Text, got.Note)
		}
	}
}

func TestOneLineIsReadAnyWayUp(t *testing.T) {
	needsOCR(t)
	const line = "Pix R$ 185,00"
	for quarters, wantPasses := range []int{1, 2, 2, 2} {
		passes, err := readEachWayUp(t.Context(), picture.Turn(picture.Turn(lettered(t, color.Black, 80, line), 2), (quarters+2)%4), "por+eng")
		if text, isPartial := combine(passes); err != nil || text != line || isPartial || len(passes) != wantPasses {
			t.Errorf("turned by %d quarters: %q in %d passes, %v", quarters, text, len(passes), err)
		}
	}
}

func TestAnUprightStampDoesNotHideAnUpturnedPage(t *testing.T) {
	needsOCR(t)
	body, stamp := []string{"Recebi do senhor locatário", "o aluguel de setembro"}, "Documento assinado digitalmente"
	got := mustRead(t, Processors{}, pngInput(t, picture.Turn(lettered(t, color.Black, 80, body...), 2), lettered(t, color.Black, 60, stamp)))
	lines := strings.FieldsFunc(got.Text, func(r rune) bool { return r == '\n' })
	if len(lines) != 3 || !strings.Contains(got.Text, strings.Join(body, "\n")) || !strings.Contains(got.Text, stamp) {
		t.Errorf("got %q", got.Text)
	}
}

func TestLightAndDarkWordsOnACutOut(t *testing.T) {
	needsOCR(t)
	got := mustRead(t, Processors{}, pngInput(t, lettered(t, color.White, 80, "Bom dia, grupo"), lettered(t, color.Black, 300, "Boa semana")))
	if !strings.Contains(got.Text, "Bom dia, grupo") || !strings.Contains(got.Text, "Boa semana") {
		t.Errorf("got %q", got.Text)
	}
}

func TestATextureGivesNoWords(t *testing.T) {
	needsOCR(t)
	random := rand.New(rand.NewPCG(1, 2))
	grain, texture := image.NewGray(image.Rect(0, 0, 60, 40)), image.NewGray(image.Rect(0, 0, 480, 320))
	for i := range grain.Pix {
		grain.Pix[i] = byte(255 * min(1, random.IntN(4)))
	}
	xdraw.CatmullRom.Scale(texture, texture.Rect, grain, grain.Rect, xdraw.Src, nil)
	if got := mustRead(t, Processors{}, pngInput(t, texture)); got.Text != "" || !strings.Contains(got.Note, "No words") {
		t.Errorf("got %q with the note %q", got.Text, got.Note)
	}
}

func TestGibberishIsLeftOutAndSaidToBe(t *testing.T) {
	line := func(confidence int, text string) (l ocrLine) {
		for word := range strings.FieldsSeq(text) {
			l.words = append(l.words, newWord(word, confidence))
		}
		return l
	}
	text, isPartial := combine([]ocrPass{{line(96, "Recibo"), line(30, "jegueo elouabe ooueg"), line(60, "R$ 185,00")}})
	if text != "Recibo\nR$ 185,00" || !isPartial {
		t.Errorf("got %q, partial: %v", text, isPartial)
	}
}

func TestATIFFOfOnePageLacksNothing(t *testing.T) {
	needsOCR(t)
	var file bytes.Buffer
	if err := tiff.Encode(&file, lettered(t, color.Black, 80, "Folha única"), nil); err != nil {
		t.Fatal(err)
	}
	if got := mustRead(t, Processors{}, input(t, file.Bytes(), "")); got.Text != "Folha única" || got.Note != "" {
		t.Errorf("got %+v", got)
	}
}

func TestCodesAreAddedOnceAndOnOneLine(t *testing.T) {
	code, err := qrcode.New("NOME:Ana\r\nFONE:1", qrcode.Low)
	if err != nil {
		t.Fatal(err)
	}
	const want = "Contato\nQR code: NOME:Ana FONE:1"
	for _, text := range []string{"Contato", want} {
		if got := withCodes(text, code.Image(200)); got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestWithoutOCRTheCauseIsStillNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(FoldersVariable, "")
	mustRefuse(t, Processors{}, input(t, []byte("\x00\x00\x00\x10ftypavif\x00\x00\x00\x00"), ""), domain.MediaUnavailable, "AVIF")
	mustRefuse(t, Processors{}, input(t, []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"), ""), domain.TooLarge, "megapixels")
	mustRefuse(t, Processors{}, input(t, []byte("\xFF\xD8\xFF\xE0"), ""), domain.ProcessorUnavailable, "cut short")
	mustRefuse(t, Processors{}, pngInput(t, lettered(t, color.Black, 80, "Bom dia")), domain.ProcessorUnavailable, string(ShowPicture))
}
