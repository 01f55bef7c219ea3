package extract

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

// samplePDF builds a PDF of A4 pages. All that the tests write in one is invented.
type samplePDF struct {
	objects, pages []string
	// catalog has more entries for the file's catalogue.
	catalog string
}

const helvetica = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>"

// add returns the reference to a new object. The catalogue and the list of pages are objects 1 and 2.
func (s *samplePDF) add(object string) string {
	s.objects = append(s.objects, object)
	return fmt.Sprintf("%d 0 R", len(s.objects)+2)
}

func (s *samplePDF) stream(keys, content string) string {
	return s.add(fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", keys, len(content), content))
}

// resources names XObjects /X0, /X1 and so on.
func resources(xobjects []string) string {
	var names strings.Builder
	for i, ref := range xobjects {
		fmt.Fprintf(&names, "/X%d %s", i, ref)
	}
	return "/Resources<<" + helvetica + "/XObject<<" + names.String() + ">>>>"
}

func (s *samplePDF) group(width, height int, content string, xobjects ...string) string {
	return s.stream(fmt.Sprintf("/Subtype/Form/BBox[0 0 %d %d]%s", width, height, resources(xobjects)), content)
}

func (s *samplePDF) picture(t *testing.T, picture image.Image) string {
	t.Helper()
	grey := image.NewGray(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(grey, grey.Rect, picture, picture.Bounds().Min, draw.Src)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, grey, nil); err != nil {
		t.Fatal(err)
	}
	return s.stream(fmt.Sprintf("/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/DCTDecode", grey.Rect.Dx(), grey.Rect.Dy()), file.String())
}

func (s *samplePDF) page(keys, content string, xobjects ...string) *samplePDF {
	if !strings.Contains(keys, "/Resources") {
		keys += resources(xobjects)
	}
	s.pages = append(s.pages, s.add("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents "+s.stream("", content)+keys+">>"))
	return s
}

// annots is a page's entry for some annotations.
func (s *samplePDF) annots(all ...string) string {
	for i, keys := range all {
		all[i] = s.add("<</Type/Annot" + latin(keys) + ">>")
	}
	return "/Annots[" + strings.Join(all, " ") + "]"
}

func (s *samplePDF) bytes() []byte {
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R" + s.catalog + ">>", fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(s.pages), strings.Join(s.pages, " ")),
	}, s.objects...)
	var file, table bytes.Buffer
	file.WriteString("%PDF-1.7\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file.Bytes(), "xref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, &table, file.Len())
}

func latin(text string) string {
	encoded, err := charmap.Windows1252.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

// typeset draws lines from a point down, in type of 12 points and 20 apart.
func typeset(x, y int, lines ...string) string {
	return fmt.Sprintf("BT/F 12 Tf 20 TL %d %d Td (%s)Tj ET\n", x, y, latin(strings.Join(lines, ")Tj T*(")))
}

// put draws an XObject, stretched to a size if it is a picture.
func put(xobject, x, y, width, height int) string {
	return fmt.Sprintf("q %d 0 0 %d %d %d cm/X%d Do Q\n", width, height, x, y, xobject)
}

// scanOf is a picture of an A4 page, at two pixels a point, with lines of print from a third of the way down.
func scanOf(t *testing.T, lines ...string) *image.Gray {
	t.Helper()
	paper := image.NewGray(image.Rect(0, 0, 1190, 1684))
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect.Add(image.Pt(120, 510)), lettered(t, color.Black, 50, lines...), image.Point{}, draw.Over)
	return paper
}
