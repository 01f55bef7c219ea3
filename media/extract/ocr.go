package extract

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"wamcp/domain"
)

// ocrSide is about 300 dots an inch on A4.
const ocrSide = 3500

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
