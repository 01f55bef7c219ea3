package tests

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

const receipt = "Comprovante de transferência do condomínio"

// photoOf is a JPEG, 900 by 100, of a line of print.
func (w *world) photoOf(line string) []byte {
	parsed, err := opentype.Parse(goregular.TTF)
	w.ok(err)
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 36, DPI: 72})
	w.ok(err)
	paper := image.NewGray(image.Rect(0, 0, 900, 100))
	draw.Draw(paper, paper.Bounds(), image.White, image.Point{}, draw.Src)
	(&font.Drawer{Dst: paper, Src: image.Black, Face: face, Dot: fixed.P(30, 60)}).DrawString(line)
	var file bytes.Buffer
	w.ok(jpeg.Encode(&file, paper, nil))
	return file.Bytes()
}

// scannedPDF has a page of text, and then some that show a photo.
func scannedPDF(photo []byte, scans int) string {
	stream := func(keys, content string) string {
		return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", keys, len(content), content)
	}
	const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 900 100]/Contents %d 0 R" +
		"/Resources<</XObject<</I 5 0 R>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>"
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>", "", stream("", `BT /F 12 Tf 30 50 Td (Peti\347\343o inicial) Tj ET`), stream("", "900 0 0 100 0 0 cm /I Do"),
		stream("/Subtype/Image/Width 900/Height 100/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode", string(photo)),
	}
	var kids, file, table strings.Builder
	for i := range 1 + scans {
		objects = append(objects, fmt.Sprintf(page, 3+min(i, 1)))
		fmt.Fprintf(&kids, "%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", 1+scans, &kids)
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF\n", &file, len(objects)+1, &table, file.Len())
}

// One test has all the PDFs, because each profile compiles PDFium once.
func TestPDFsScansAndPhotos(t *testing.T) {
	if testing.Short() {
		t.Skip("PDFium takes seconds to compile")
	}
	w, withPrograms := awaitingFiles(t)
	photo := w.photoOf(receipt)
	short := scannedPDF(photo, 1)
	ids := withPrograms.receiveFiles(
		documentFile("a.txt", "text/plain", short), documentFile("b.pdf", "application/pdf", scannedPDF(photo, 5)), documentFile("c.pdf", "application/pdf", short[:200]),
		sandbox.Media{Kind: sandbox.Image, Data: photo}, sandbox.Media{Kind: sandbox.Image, Data: photo[:len(photo)/2]})
	w.withoutPrograms()
	c := w.serve()
	c.call("status", `{}`)
	_, err := os.Stat(w.inProfile("media", ".pdfium"))
	w.equal("compiled before any PDF is read", !os.IsNotExist(err), false)

	got := c.understand(ids[:3]...)
	w.equal("text and scans", fmt.Sprint(got[0].Processor, got[0].Text, got[0].ScannedPages), "pdfium## Page 1\nPetição inicial[2]")
	w.contains("the note", got[0].Note, "apt install tesseract-ocr")
	w.equal("a damaged PDF", got[2].Error.Message, "the PDF is damaged")
	compiled, err := os.ReadDir(w.inProfile("media", ".pdfium"))
	w.equal("cached", err == nil && len(compiled) > 0, true)
	for page, want := range map[int]string{1: "[2 3 4 5] 4", 6: "[6] 1"} {
		shown := c.call("understand", `{"message_id": %s, "page": %s}`, ids[1], page)
		pages := as[struct {
			Shown []int `json:"pages_shown"`
		}](w, shown.raw).Shown
		w.equal("pages shown as pictures", fmt.Sprint(pages, len(w.inlinePictures(shown))), want)
	}

	readsMisreadPDFsAgain(w, withPrograms, c)

	if languages, _ := exec.Command("tesseract", "--list-langs").Output(); !bytes.Contains(languages, []byte("\npor\n")) {
		need.Missing(t, "the rest needs tesseract with Portuguese, which is not installed")
	}
	got = withPrograms.understand(ids[0], ids[3], ids[4])
	w.equal("read again with OCR", fmt.Sprint(got[0].Processor, got[0].Text, got[0].ScannedPages), "pdfium+tesseract## Page 1\nPetição inicial\n\n## Page 2\n"+receipt+"[]")
	w.equal("a photo", got[1].Processor+" "+got[1].Text, "tesseract "+receipt)
	w.equal("half a photo", got[2].Error.Code, "media_unavailable")
	w.equal("found", len(c.call("find", `{"query": "condominio"}`).Messages), 2)
}
