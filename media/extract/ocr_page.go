package extract

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"slices"
	"strings"
	"time"

	"wamcp/media/picture"
)

const (
	// illegibleMark ends the text of a scanned page that has more on it than could be read.
	illegibleMark = "[illegible]"
	// timeToRetry is how much of a file's time must be left for a page to be tried another way.
	timeToRetry = time.Minute
	// stickerSide is the size of every WhatsApp sticker.
	stickerSide = 512
)

// runOCR returns the words on a page, whichever way up it is.
func runOCR(ctx context.Context, page image.Image, languages string) (string, error) {
	text, isPartial, err := readViews(ctx, []image.Image{page}, languages)
	if isPartial {
		text = strings.TrimSpace(text + "\n" + illegibleMark)
	}
	return text, err
}

// readViews returns the words of a page that is given on one or more backdrops.
func readViews(ctx context.Context, views []image.Image, languages string) (text string, isPartial bool, err error) {
	var passes []ocrPass
	for _, view := range views {
		more, err := readPhoto(ctx, view, languages)
		if err != nil {
			return "", false, err
		}
		passes = append(passes, more...)
		// tesseract takes a sticker's large letters for a drawing, unless it is told that there is only text.
		if isSticker := view.Bounds().Size() == image.Pt(stickerSide, stickerSide); isSticker && !slices.ContainsFunc(passes, ocrPass.readsWell) {
			block, err := readTurned(ctx, view, 0, languages, "--psm", "6")
			if err != nil {
				return "", false, err
			}
			passes = append(passes, block.only(ocrLine.isCertain))
		}
	}
	text, isPartial = combine(passes)
	return text, isPartial, nil
}

// readEachWayUp reads a page as it is, and then turned until it reads well. It goes by how sure tesseract is of
// the words, since tesseract's own test of orientation needs more text than a receipt has, and a file that not every system installs.
func readEachWayUp(ctx context.Context, page image.Image, languages string) ([]ocrPass, error) {
	first, err := readTurned(ctx, page, 0, languages)
	if err != nil {
		return nil, err
	}
	passes := []ocrPass{first}
	for _, quarters := range first.turnsToTry() {
		if !hasTimeToRetry(ctx) {
			break
		}
		next, err := readTurned(ctx, page, quarters, languages)
		if err != nil {
			return nil, err
		}
		if passes = append(passes, next); next.isUpright() {
			break
		}
	}
	return passes, nil
}

func hasTimeToRetry(ctx context.Context) bool {
	deadline, isSet := ctx.Deadline()
	return !isSet || time.Until(deadline) >= timeToRetry
}

// readTurned passes a fresh PNG, because tesseract takes what is not an image for a list of files to open.
func readTurned(ctx context.Context, page image.Image, quarters int, languages string, options ...string) (ocrPass, error) {
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture.Turn(page, quarters)); err != nil {
		return nil, err
	}
	args := append([]string{"stdin", "stdout", "-l", languages, "-c", "tessedit_create_tsv=1"}, options...)
	table, err := tesseract.run(ctx, "", encoded.Bytes(), args...)
	pass := parsePass(string(table))
	for i, line := range pass {
		pass[i].box = turnBack(line.box, quarters, page.Bounds().Size())
	}
	return pass, err
}

// turnBack returns where a box was on a page of some size, before that was turned clockwise.
func turnBack(box image.Rectangle, quarters int, size image.Point) image.Rectangle {
	for ; quarters > 0; quarters-- {
		width := [...]int{size.X, size.Y}[quarters%2]
		box = image.Rect(box.Min.Y, width-box.Max.X, box.Max.Y, width-box.Min.X)
	}
	return box
}

// turnsToTry lists the clockwise quarter turns after which a page may read better, the likeliest first.
// tesseract itself reads lines that run down the page, but may put them out of order.
func (p ocrPass) turnsToTry() []int {
	switch {
	case len(p) == 0 || p.isUpright():
		return nil
	case !p.isSideways():
		return []int{2, 1, 3}
	case p.readsWell():
		return []int{3, 1, 2}
	}
	return []int{1, 3, 2}
}

// combine returns the text of the best pass over a page, and the lines that only another could read, such as
// an upright stamp on an upturned scan. isPartial is set if it leaves out what may have been writing.
func combine(passes []ocrPass) (text string, isPartial bool) {
	passes = slices.Clone(passes)
	slices.SortStableFunc(passes, func(a, b ocrPass) int { return b.score() - a.score() })
	lines := slices.Clone(passes[0])
	for _, line := range slices.Concat(passes[1:]...) {
		isRead := func(known ocrLine) bool { return known.isClear() && known.covers(line) }
		if line.isCertain() && !slices.ContainsFunc(lines, isRead) {
			lines = append(slices.DeleteFunc(lines, line.covers), line)
		}
	}
	const aWord = 4 // characters
	kept := lines.withoutGibberish()
	return kept.String(), lines.length()-kept.length() >= aWord
}
