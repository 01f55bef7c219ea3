package extract

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"wamcp/media/picture"
)

var rentReceipt = []string{"Recibo de aluguel", "Recebi de Marta Souza", "a quantia de R$ 1.250,00", "referente a setembro"}

func onPaper(words image.Image) *image.RGBA {
	paper := image.NewRGBA(words.Bounds())
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, words, image.Point{}, draw.Over)
	return paper
}

func expectLines(t *testing.T, page image.Image, lines ...string) {
	t.Helper()
	got := mustRead(t, Processors{}, pngInput(t, page))
	for _, line := range lines {
		if !strings.Contains(got.Text, line) {
			t.Errorf("%q is not in %q", line, got.Text)
		}
	}
}

func TestATiltedPhotoIsRead(t *testing.T) {
	needsOCR(t)
	page := onPaper(lettered(t, color.Black, 80, rentReceipt...))
	for degrees, want := range map[int]int{0: 0, 90: 0, 12: 12, 160: -20, 100: 10} {
		if got := picture.Tilt(picture.Rotate(page, degrees)); got != want {
			t.Errorf("turned by %d degrees, the tilt is %d", degrees, got)
		}
	}
	expectLines(t, picture.Rotate(page, 165), rentReceipt...)
}

func TestWordsInAShadowAreRead(t *testing.T) {
	needsOCR(t)
	page := onPaper(lettered(t, color.Gray{80}, 80, rentReceipt...))
	if picture.HasShadedMarks(page) {
		t.Error("a page in even light is taken to be shaded")
	}
	draw.Draw(page, image.Rect(0, 145, 700, 400), image.NewUniform(color.NRGBA{A: 150}), image.Point{}, draw.Over)
	expectLines(t, page, rentReceipt...)
}

func TestNumbersAloneDoNotShowThatAPageIsUpright(t *testing.T) {
	t.Parallel()
	pass := func(words ...ocrWord) ocrPass { return ocrPass{{words: words}} }
	if pass(newWord("9806", 96), newWord("00'869", 91), newWord("$U", 0)).readsWell() {
		t.Error("an upturned amount reads well")
	}
	if !pass(newWord("R$", 96), newWord("698,00", 96)).readsWell() {
		t.Error("an upright amount does not read well")
	}
}
