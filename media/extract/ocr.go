package extract

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"wamcp/domain"
	"wamcp/media/picture"
)

const (
	// ocrSide is about 300 dots an inch on A4.
	ocrSide     = 3500
	anyLanguage = "auto"
)

// CheckOCR returns nil if pictures in a language, by default Portuguese, can be read.
func CheckOCR(ctx context.Context, code string) error {
	_, err := ocrLanguages(ctx, code)
	return err
}

// ocrLanguages returns the languages to try. tesseract would silently ignore a missing one, and then misread its accents.
func ocrLanguages(ctx context.Context, code string) (string, error) {
	base, _ := language.Make(cmp.Or(code, "pt")).Base()
	wanted := base.ISO3()
	if wanted == "zho" {
		wanted = "chi_sim"
	}
	listed, err := tesseract.run(ctx, "", nil, "--list-langs")
	if err != nil {
		return "", err
	}
	installed := strings.Fields(string(listed))
	if !slices.Contains(installed, wanted) {
		return "", domain.Errorf(domain.ProcessorUnavailable, "tesseract lacks the language %s", wanted).
			WithHint("%s Or give another language.", installLanguage(runtime.GOOS, wanted, string(listed)))
	}
	if wanted != "eng" && slices.Contains(installed, "eng") {
		wanted += "+eng"
	}
	return wanted, nil
}

// installLanguage says how to install one of tesseract's languages on a system. listing is what --list-langs
// printed, if it has run: from version 5 on, that has the folder of languages in quotes.
func installLanguage(system, name, listing string) string {
	switch system {
	case "darwin":
		return "Install it with `brew install tesseract-lang`."
	case "windows":
		folder := "the folder tessdata beside tesseract.exe"
		if parts := strings.Split(listing, `"`); len(parts) == 3 {
			folder = strings.TrimRight(strings.ReplaceAll(parts[1], "/", `\`), `\`)
		}
		return fmt.Sprintf("Download https://github.com/tesseract-ocr/tessdata_fast/raw/main/%s.traineddata into %s.", name, folder)
	}
	return fmt.Sprintf("Install it with `sudo apt install tesseract-ocr-%s`.", strings.ReplaceAll(name, "_", "-"))
}

// runOCR passes a fresh PNG, because tesseract takes what is not an image for a list of files to open.
func runOCR(ctx context.Context, page image.Image, languages string) (string, error) {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, page); err != nil {
		return "", err
	}
	text, err := tesseract.run(ctx, "", encoded.Bytes(), "stdin", "stdout", "-l", languages)
	return strings.TrimSpace(string(text)), err
}

// pictureReader returns the reader for the picture that starts with head, or nil if it is none.
func pictureReader(head []byte) reader {
	switch sniffed := http.DetectContentType(head); {
	case sniffed == "image/bmp": // any text that starts with "BM"
	case strings.HasPrefix(sniffed, "image/"):
		return readPicture
	case bytes.HasPrefix(head, []byte("II*\x00")), bytes.HasPrefix(head, []byte("MM\x00*")):
		return readTIFF
	}
	return nil
}

func readPicture(ctx context.Context, s source) (reading domain.Reading, err error) {
	languages, err := ocrLanguages(ctx, s.Language)
	if domain.HasCode(err, domain.ProcessorUnavailable) {
		domain.AsError(err).Suggest(ShowPicture)
	}
	if err != nil {
		return reading, err
	}
	upright, err := picture.Load(s.file, ocrSide)
	if err != nil {
		return reading, err
	}
	reading = domain.Reading{Processor: tesseract.name, Language: cmp.Or(s.Language, anyLanguage)}
	reading.Text, err = runOCR(ctx, upright, languages)
	reading.Text = withCodes(reading.Text, upright)
	return reading, err
}

func readTIFF(ctx context.Context, s source) (domain.Reading, error) {
	reading, err := readPicture(ctx, s)
	addNote(&reading, "Only the first page of a TIFF is read, and this one may have more.")
	return reading, err
}
