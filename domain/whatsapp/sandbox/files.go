package sandbox

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// exportTitle is what a phone called the chat export that the lawyer passes on.
const exportTitle = "Conversa do WhatsApp com Marcos"

// InventedQuote is a file for the owner of InventedAccount to send.
func InventedQuote() (name string, content []byte) { return "orcamento.pdf", pdfOf("orcamento") }

func textFile(name string) []byte { return must(account.ReadFile("account/" + name + ".txt")) }

// pdfOf is a PDF of one page, with the lines of one of the account's text files.
func pdfOf(name string) []byte {
	var shown []byte
	for line := range strings.Lines(string(textFile(name))) {
		shown = fmt.Appendf(shown, " <%x> '", must(charmap.Windows1252.NewEncoder().String(strings.TrimSpace(line))))
	}
	text := fmt.Sprintf("BT /F 14 Tf 22 TL 60 790 Td%s ET", shown)
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Kids[3 0 R]/Count 1>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(text), text),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
	}
	file, index := []byte("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	size := len(objects) + 1
	return fmt.Appendf(file, "xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", size, index, size, len(file))
}

// zipOf packs one of the account's text files as an Android phone packs a chat.
func zipOf(name string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	must(must(archive.Create(exportTitle + ".txt")).Write(textFile(name)))
	check(archive.Close())
	return file.Bytes()
}

// wallPhoto draws a JPEG of a damp patch on a pale wall.
func wallPhoto() []byte {
	wall := image.NewRGBA(image.Rect(0, 0, 320, 240))
	for y := range 240 {
		for x := range 320 {
			dx, dy := float64(x-170), float64(y-40)
			edge := 110 + 14*math.Sin(7*math.Atan2(dy, dx))
			damp := math.Sqrt(max(0, 1-math.Hypot(dx, dy*0.8)/edge))
			wall.Set(x, y, color.RGBA{uint8(236 - 110*damp), uint8(230 - 125*damp), uint8(214 - 140*damp), 255})
		}
	}
	var file bytes.Buffer
	check(jpeg.Encode(&file, wall, nil))
	return file.Bytes()
}

// SpokenWords are what is said in [SpokenNote].
const SpokenWords = "Boa tarde, Renata! Dá para trocar o recheio do bolo por brigadeiro?"

// SpokenNote is an invented voice note. The voice is synthetic: pf_dora, of the model Kokoro-82M.
func SpokenNote() Media {
	return Media{Kind: Voice, Seconds: 6, Data: must(account.ReadFile("account/recheio.ogg"))}
}

// Silence is a playable Ogg Opus file (RFC 7845) in which nothing is said.
func Silence(seconds int) []byte {
	const (
		firstPage, lastPage = 2, 4
		samplesPerSecond    = 48000
		head                = "OpusHead\x01\x01\x00\x00\x80\xbb\x00\x00\x00\x00\x00" // mono, 48 kHz
		tags                = "OpusTags\x00\x00\x00\x00\x00\x00\x00\x00"
		quiet20ms           = "\xf8\xff\xfe"
	)
	file := slices.Concat(oggPage(0, firstPage, 0, head), oggPage(1, 0, 0, tags))
	for n := 1; n <= seconds; n++ {
		var flags byte
		if n == seconds {
			flags = lastPage
		}
		file = append(file, oggPage(n+1, flags, n*samplesPerSecond, slices.Repeat([]string{quiet20ms}, 50)...)...)
	}
	return file
}

// oggPage frames packets of under 255 bytes each (RFC 3533).
func oggPage(number int, flags byte, samples int, packets ...string) []byte {
	page := binary.LittleEndian.AppendUint64(append([]byte("OggS\x00"), flags), uint64(samples))
	page = binary.LittleEndian.AppendUint32(append(page, 1, 0, 0, 0), uint32(number))
	page = append(page, 0, 0, 0, 0, byte(len(packets)))
	for _, p := range packets {
		page = append(page, byte(len(p)))
	}
	page = append(page, strings.Join(packets, "")...)
	// Ogg's checksum is IEEE's with the bits in the other order and without its inversions.
	mirrored := make([]byte, len(page))
	for i, b := range page {
		mirrored[i] = bits.Reverse8(b)
	}
	binary.LittleEndian.PutUint32(page[22:], bits.Reverse32(^crc32.Update(math.MaxUint32, crc32.IEEETable, mirrored)))
	return page
}
