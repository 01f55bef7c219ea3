package extract

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"wamcp/domain"
	"wamcp/media/picture"
)

const (
	maxPages = 2000
	// maxScans is how many pages of one PDF go through OCR.
	maxScans = 20
	// stampSize is the most text that a page with a picture can have and be taken for a scan.
	// Scanner apps and courts stamp a line or two on each page.
	stampSize = 300
	scanSide  = 2600
)

func (p Processors) readPDF(ctx context.Context, s source) (reading domain.Reading, err error) {
	reading.Processor = "pdfium"
	err = p.withPDF(ctx, s, func(d pdf) error {
		var pages []string
		for size := 0; len(pages) < min(d.pages, maxPages) && size <= maxText; {
			number := len(pages) + 1
			text, err := d.text(number)
			if err != nil {
				return err
			}
			if text == "" || len(text) <= stampSize && d.hasPicture(number) {
				reading.Scans = append(reading.Scans, number)
			}
			pages = append(pages, text)
			size += len(text)
		}
		if len(pages) < d.pages {
			addNote(&reading, fmt.Sprintf("Only %d of its %d pages were read.", len(pages), d.pages))
		}
		err := recognise(ctx, d, s.Language, pages, &reading)
		reading.Text = joinPages(pages)
		return err
	})
	return reading, err
}

// recognise replaces the text of the first scanned pages, if tesseract is there, and takes them off the list.
func recognise(ctx context.Context, d pdf, language string, pages []string, reading *domain.Reading) error {
	if len(reading.Scans) == 0 {
		return nil
	}
	languages, err := ocrLanguages(ctx, language)
	if domain.HasCode(err, domain.ProcessorUnavailable) {
		return nil
	} else if err != nil {
		return err
	}
	reading.Processor = "pdfium+tesseract"
	reading.Language = cmp.Or(language, anyLanguage)
	for range min(len(reading.Scans), maxScans) {
		number := reading.Scans[0]
		page, err := d.render(number, scanSide)
		if err != nil {
			return err
		}
		seen, err := runOCR(ctx, page, languages)
		if err != nil {
			return err
		}
		pages[number-1] = merge(pages[number-1], seen)
		reading.Scans = reading.Scans[1:]
	}
	return nil
}

// merge keeps a page's own text, which is exact, and adds the lines that only OCR saw.
func merge(exact, seen string) string {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	known := squeeze(exact)
	merged := []string{exact}
	for line := range strings.SplitSeq(seen, "\n") {
		if exact == "" || !strings.Contains(known, squeeze(line)) {
			merged = append(merged, line)
		}
	}
	return strings.TrimSpace(strings.Join(merged, "\n"))
}

func joinPages(pages []string) string {
	var text strings.Builder
	for i, page := range pages {
		switch {
		case len(pages) == 1:
			return page
		case page != "":
			fmt.Fprintf(&text, "## Page %d\n%s\n\n", i+1, page)
		}
	}
	return text.String()
}

// Pages returns some pages of a PDF, counted from 1, as JPEGs for a model to see.
func (p Processors) Pages(ctx context.Context, path string, numbers []int) (jpegs [][]byte, err error) {
	s, err := open(Input{Path: path})
	if err != nil {
		return nil, err
	}
	defer s.file.Close()
	err = p.withPDF(ctx, s, func(d pdf) error {
		for _, number := range numbers {
			page, err := d.render(number, picture.ModelSide)
			if err != nil {
				return err
			}
			jpeg, err := picture.JPEG(page)
			if err != nil {
				return err
			}
			jpegs = append(jpegs, jpeg)
		}
		return nil
	})
	return jpegs, err
}
