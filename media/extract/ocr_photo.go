package extract

import (
	"context"
	"image"
	"slices"

	"wamcp/media/picture"
)

// leastTilt is in degrees. tesseract follows lines that slope less, and sees none from about 8.
const leastTilt = 4

// readPhoto returns the passes over a page that may be tilted or partly in shadow.
func readPhoto(ctx context.Context, page image.Image, languages string) (passes []ocrPass, err error) {
	if passes, err = readEachWayUp(ctx, page, languages); err != nil {
		return nil, err
	}
	if tilt := picture.Tilt(page); max(tilt, -tilt) >= leastTilt && hasTimeToRetry(ctx) {
		level := picture.Rotate(page, -tilt)
		others, err := readEachWayUp(ctx, level, languages)
		if err != nil {
			return nil, err
		}
		if readsMore(others[bestOf(others)], passes[bestOf(passes)]) {
			page, passes = level, others
		}
	}
	if !picture.HasShadedMarks(page) || !hasTimeToRetry(ctx) {
		return passes, nil
	}
	// By default tesseract has one threshold for the whole page, under which a shadow is all ink. From version 5 it has a local one too.
	best := bestOf(passes)
	quarters := append([]int{0}, passes[0].turnsToTry()...)[best]
	local, err := readTurned(ctx, page, quarters, languages, "-c", "thresholding_method=2")
	if readsMore(local, passes[best]) {
		passes = append(passes, local)
	}
	return passes, err
}

// bestOf returns the index of the first pass with the highest score.
func bestOf(passes []ocrPass) int {
	best := slices.MaxFunc(passes, func(a, b ocrPass) int { return a.score() - b.score() }).score()
	return slices.IndexFunc(passes, func(p ocrPass) bool { return p.score() == best })
}

// readsMore reports whether a pass is sure of a word more than another. Less is chance, and no reason to prefer it.
func readsMore(pass, other ocrPass) bool {
	const aWord = 5 // characters
	return pass.lengthOf(ocrWord.isSure) >= other.lengthOf(ocrWord.isSure)+aWord
}
