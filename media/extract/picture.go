package extract

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"wamcp/domain"
	"wamcp/media/picture"
)

// codeReader is the processor of a picture whose codes were read without OCR.
const codeReader = "barcode"

// pictureReader returns the reader for the picture that starts with head, or nil if it is none.
func pictureReader(head []byte) reader {
	if picture.Is(head) {
		return readPicture
	}
	return nil
}

func readPicture(ctx context.Context, s source) (reading domain.Reading, err error) {
	file, err := picture.Open(s.file)
	if err != nil {
		return reading, err
	}
	languages, err := ocrLanguages(ctx, s.Language)
	if domain.HasCode(err, domain.ProcessorUnavailable) {
		return readOnlyCodes(ctx, file, domain.AsError(err))
	} else if err != nil {
		return reading, err
	}
	isPartial := false
	reading, _, err = readPages(ctx, file, func(views []image.Image) (string, error) {
		text, lacksSome, err := readViews(ctx, views, languages)
		isPartial = isPartial || lacksSome
		return joinHyphenated([]string{text})[0], err
	})
	if isPartial {
		addNote(&reading, "Some marks in the picture, which may be handwriting or blurred print, could not be read and are left out.")
	}
	reading.Processor, reading.Language = tesseract.name, cmp.Or(s.Language, domain.AnyLanguage)
	return reading, err
}

// readOnlyCodes does what can be done without OCR. It lists the pages as scans, so that they are read again once there is OCR.
func readOnlyCodes(ctx context.Context, file picture.File, noOCR *domain.Error) (domain.Reading, error) {
	reading, pages, err := readPages(ctx, file, func([]image.Image) (string, error) { return "", nil })
	switch {
	case domain.HasCode(err, domain.MediaUnavailable):
		noOCR.Message += ", and " + domain.AsError(err).Message
		return reading, noOCR
	case err != nil:
		return reading, err
	case reading.Text == "":
		noOCR.Suggest(ShowPicture)
		return reading, noOCR
	}
	reading.Processor = codeReader
	addNote(&reading, "Only the picture's codes were read, and not its words.")
	for i := range pages {
		reading.Scans = append(reading.Scans, i+1)
	}
	return reading, nil
}

// readPages returns the words and the codes of a picture's pages, and how many pages it read.
// words gets a page on each of its backdrops.
func readPages(ctx context.Context, file picture.File, words func([]image.Image) (string, error)) (reading domain.Reading, count int, err error) {
	all := file.Pages()
	count = min(all, maxScans)
	for number := 1; number <= count && ctx.Err() == nil; number++ {
		page, err := file.Page(ctx, number)
		if err != nil && number > 1 {
			addNote(&reading, fmt.Sprintf("Page %d was left out: %s.", number, domain.AsError(err).Message))
			continue
		} else if err != nil {
			return reading, 0, err
		}
		var views []image.Image
		for _, backdrop := range page.Backdrops() {
			views = append(views, page.On(backdrop, ocrSide))
		}
		text, err := words(views)
		if err != nil {
			return reading, 0, err
		}
		for _, view := range views {
			text = withCodes(text, view)
		}
		if all > 1 && text != "" {
			text = fmt.Sprintf("## Page %d\n%s\n\n", number, text)
		}
		reading.Text += text
		if page.OneOfMany {
			addNote(&reading, "The picture is animated or has several frames, and only one frame was read.")
		}
	}
	if file.LosesTransparency() {
		addNote(&reading, "The picture's transparency was not read, so words on a transparent background may be missing.")
	}
	if count < all {
		addNote(&reading, fmt.Sprintf("Only %d of its %d pages were read.", count, all))
	}
	return reading, count, ctx.Err()
}

// PicturePages returns some pages of a picture file as JPEGs for a model to see.
func PicturePages(ctx context.Context, path string, numbers []int) (jpegs [][]byte, err error) {
	s, err := open(Input{Path: path})
	if err != nil {
		return nil, err
	}
	defer s.file.Close()
	file, err := picture.Open(s.file)
	if err != nil {
		return nil, err
	}
	for _, number := range numbers {
		page, err := file.Page(ctx, number)
		if err != nil {
			return nil, err
		}
		jpeg, err := picture.JPEG(page.Shown(picture.ModelSide))
		if err != nil {
			return nil, err
		}
		jpegs = append(jpegs, jpeg)
	}
	return jpegs, nil
}
