package tests

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skip2/go-qrcode"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

// iPhonePhotoAndSticker are a HEIC with no useful type or name, and an animated sticker.
func iPhonePhotoAndSticker(t *testing.T) (photo, sticker sandbox.Media) {
	t.Helper()
	sample := func(name string) []byte {
		file, err := os.ReadFile("../media/picture/testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	return documentFile("IMG_0001", "application/octet-stream", string(sample("heic-a.heic"))), sandbox.Media{Kind: sandbox.Sticker, Data: sample("animated-webp-a.webp")}
}

func needPortugueseOCR(t *testing.T) {
	t.Helper()
	if languages, _ := exec.Command("tesseract", "--list-langs").Output(); !bytes.Contains(languages, []byte("\npor\n")) {
		need.Missing(t, "the rest needs tesseract with Portuguese, which is not installed")
	}
}

func TestHEICAndAnimatedStickersAreShownAndRead(t *testing.T) {
	w, c := awaitingFiles(t)
	ids := c.receiveFiles(iPhonePhotoAndSticker(t))
	w.equal("the photo", fmt.Sprint(w.inlinePictures(c.call("get_media", byMessage, ids[0]))), "[(660,220)]")
	w.equal("pictures of the sticker", len(w.inlinePictures(c.call("get_media", byMessage, ids[1]))), 1)

	needPortugueseOCR(t)
	got := c.understand(ids...)
	w.equal("the words", got[0].Text+"|"+got[1].Text, "Comprovante Pix\nValor R$ 185,00|BOM DIA")
	w.contains("the sticker's note", got[1].Note, "only one frame")
}

func TestExportsShowHEICAndAnimatedStickers(t *testing.T) {
	photo, sticker := iPhonePhotoAndSticker(t)
	w, c := chatWithAna(t, sandbox.Message{Media: &photo}, sandbox.Message{Media: &sticker})
	export := c.export(`{"selector": "Ana", "format": "html"}`)
	w.equal("originals", fmt.Sprint(as[exportReport](w, export.raw).Originals), "{2 0}")
	original, standIn := export.Files[1], export.Files[2]
	w.equal("the original", filepath.Ext(original.Path)+w.content(original), ".heic"+string(photo.Data))
	size, err := jpeg.DecodeConfig(strings.NewReader(w.content(standIn)))
	w.ok(err)
	w.equal("the width of the JPEG", size.Width, 660)
	inPage := func(f file) string { return strings.TrimPrefix(f.Path, filepath.Dir(export.Files[0].Path)+"/") }
	w.contains("the page", w.content(export.Files[0]), fmt.Sprintf(`<a href="%s"><img src="%s"`, inPage(original), inPage(standIn)))

	export = c.export(`{"selector": "Ana", "format": "pdf", "include_media": true}`)
	w.equal("pictures in the PDF", strings.Count(w.poppler("pdfimages", "-list", export.Files[0].Path), " jpeg "), 2)
}

func TestACodeIsReadBeforeThereIsOCR(t *testing.T) {
	const line, link = "Pague pelo aplicativo", "https://loja.example/pedido/42"
	w, withPrograms := awaitingFiles(t)
	words, err := jpeg.Decode(bytes.NewReader(w.photoOf(line)))
	w.ok(err)
	code, err := qrcode.New(link, qrcode.Medium)
	w.ok(err)
	paper := image.NewGray(image.Rect(0, 0, 900, 400))
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, words, image.Point{}, draw.Src)
	draw.Draw(paper, image.Rect(300, 150, 500, 350), code.Image(200), image.Point{}, draw.Src)
	var photo bytes.Buffer
	w.ok(jpeg.Encode(&photo, paper, nil))
	id := withPrograms.receiveFiles(sandbox.Media{Kind: sandbox.Image, Data: photo.Bytes()})[0]

	w.withoutPrograms()
	answer := w.serve().call("understand", byMessage, id)
	got := w.readings(answer)[0]
	w.equal("the code alone", got.Processor+" "+got.Text, "barcode QR code: "+link)
	w.contains("the note", got.Note, "not its words")
	w.contains("the note", got.Note, "apt install tesseract-ocr")
	w.equal("the picture, for the model to read", fmt.Sprint(w.inlinePictures(answer)), "[(900,400)]")

	needPortugueseOCR(t)
	got = withPrograms.understand(id)[0]
	w.equal("read again", fmt.Sprint(got.Processor, " ", got.Text, got.ScannedPages), "tesseract "+line+"\nQR code: "+link+"[]")
}
