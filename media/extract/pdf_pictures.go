package extract

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"wamcp/media/picture"
)

const (
	// maxScans is how many pages of one PDF go through OCR.
	maxScans = 20
	scanSide = 2600
	// codeSide gives a boleto's thinnest bar three pixels. PDFium rounds a bar to whole ones.
	codeSide = 3500
	// Codes are looked for on the first pages and on those that speak of one, up to maxCodePages in all, and on the scans that go through OCR.
	firstCodePages = 3
	maxCodePages   = 12
	// timeForAPage is kept in hand, so that a slow machine gives the pages that it has read and not an error.
	timeForAPage = 30 * time.Second
)

var speaksOfCode = regexp.MustCompile(`(?i)\bpix\b|qr.?code|ficha de compensa|linha digit|nosso n.mero|c.digo de barras|chave de acesso|\bdanfe\b`)

func isShortOfTime(ctx context.Context) bool {
	deadline, hasDeadline := ctx.Deadline()
	return hasDeadline && time.Until(deadline) < timeForAPage
}

// recognise adds to the first scanned pages the words and codes that OCR sees, and then does so for pages with large pictures.
func (d *pdf) recognise(ctx context.Context, pages []pageText, languages string) error {
	numbers := slices.Concat(
		numbersOf(pages, func(p pageText) bool { return p.unseen == wholePage }),
		numbersOf(pages, func(p pageText) bool { return p.unseen == largePictures }))
	for _, number := range numbers[:min(len(numbers), maxScans)] {
		if isShortOfTime(ctx) {
			break
		}
		page := &pages[number-1]
		err := d.withPage(ctx, number, func(p pdfPage) error {
			if !page.isGarbled { // its text is known, would be read twice, and may lie across the scan's
				defer p.hide(p.contents(0, page.ownObjects).texts)()
			}
			drawn, err := p.render(scanSide)
			if err != nil {
				return err
			}
			seen, err := runOCR(ctx, drawn, languages)
			if err != nil {
				return err
			}
			page.text = merge(page.text, seen)
			page.unseen = nothingUnseen
			page.addCodes(drawn)
			page.mayHaveCodes = page.mayHaveCodes && page.hasPaths // codes that are drawn as shapes need a finer picture
			return nil
		})
		if err != nil && !isPageFault(err) { // a page at fault stays among the scans
			return err
		}
	}
	return nil
}

// merge keeps a page's own text, which is exact, and adds the lines that only OCR saw.
func merge(exact, seen string) string {
	// Marks and lone letters are left out of the comparison, since OCR makes those of bullets.
	wordsIn := func(text string) string {
		words := strings.FieldsFunc(text, func(c rune) bool { return !isInWord(c) })
		words = slices.DeleteFunc(words, func(word string) bool { return len(word) == 1 && word[0] > '9' })
		return " " + strings.Join(words, " ") + " "
	}
	known := wordsIn(exact)
	merged := []string{exact}
	for line := range strings.SplitSeq(seen, "\n") {
		if exact == "" || line != "" && !strings.Contains(known, wordsIn(line)) {
			merged = append(merged, line)
		}
	}
	return strings.TrimSpace(strings.Join(merged, "\n"))
}

// readCodes adds the QR codes and barcodes of the first pages that may have some.
func (d *pdf) readCodes(ctx context.Context, pages []pageText) error {
	numbers := numbersOf(pages, func(p pageText) bool { return p.mayHaveCodes })
	for _, number := range numbers[:min(len(numbers), maxCodePages)] {
		if isShortOfTime(ctx) {
			break
		}
		err := d.withPage(ctx, number, func(p pdfPage) error {
			drawn, err := p.render(codeSide)
			if err == nil {
				pages[number-1].mayHaveCodes = false
				pages[number-1].addCodes(drawn)
			}
			return err
		})
		if err != nil && !isPageFault(err) {
			return err
		}
	}
	return nil
}

// Pages returns some pages of a PDF, counted from 1, as JPEGs for a model to see.
func (p Processors) Pages(ctx context.Context, path string, numbers []int) (jpegs [][]byte, err error) {
	s, err := open(Input{Path: path})
	if err != nil {
		return nil, err
	}
	defer s.file.Close()
	ctx, cancel := context.WithTimeout(ctx, documentTimeout)
	defer cancel()
	show := func(page pdfPage) error {
		marks := page.annotations()
		page.flatten(marks)
		page.drawTyped(marks)
		drawn, err := page.render(picture.ModelSide)
		if err != nil {
			return err
		}
		jpeg, err := picture.JPEG(drawn)
		jpegs = append(jpegs, jpeg)
		return err
	}
	err = p.withPDF(ctx, s, func(d *pdf) error {
		for _, number := range numbers {
			if err := d.withPage(ctx, number, show); isPageFault(err) {
				return errOfPage(err, s)
			} else if err != nil {
				return err
			}
		}
		return nil
	})
	return jpegs, err
}
