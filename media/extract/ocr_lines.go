package extract

import (
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// How sure tesseract is of a word, from 0 to 100. It gives clean print about 95, and the same print upside down
// mostly less than 80.
const (
	cleanConfidence  = 95
	sureConfidence   = 88
	likelyConfidence = 75
	weakConfidence   = 40
)

type ocrWord struct {
	text       string
	confidence int
	// letters and digits count its characters of each kind.
	letters, digits int
	// isTall is set if it runs up or down the page.
	isTall bool
}

func (w ocrWord) length() int { return w.letters + w.digits }

// isSure is false for the shortest words, which any speck can pass for.
func (w ocrWord) isSure() bool { return w.confidence >= sureConfidence && w.length() >= 3 }

type ocrLine struct {
	words           []ocrWord
	box             image.Rectangle
	startsParagraph bool
}

// ocrPass is what one run of tesseract saw.
type ocrPass []ocrLine

// parsePass reads tesseract's TSV, which has a row for each page, block, paragraph, line and word.
func parsePass(table string) (pass ocrPass) {
	const level, left, top, width, height, confidence, text = 0, 6, 7, 8, 9, 10, 11
	const paragraphLevel, lineLevel, wordLevel = 3, 4, 5
	startsParagraph, startsLine := true, true
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "\t")
		if len(cells) <= text {
			continue
		}
		number := func(column int) int {
			whole, _, _ := strings.Cut(cells[column], ".")
			value, _ := strconv.Atoi(whole) // zero for the header
			return value
		}
		startsParagraph = startsParagraph || number(level) == paragraphLevel
		startsLine = startsLine || number(level) == lineLevel
		word := newWord(strings.TrimSpace(cells[text]), number(confidence))
		if number(level) != wordLevel || word.text == "" {
			continue
		}
		if startsLine {
			pass = append(pass, ocrLine{startsParagraph: startsParagraph})
			startsParagraph, startsLine = false, false
		}
		word.isTall = word.length() >= 3 && number(height) > number(width)
		line := &pass[len(pass)-1]
		line.words = append(line.words, word)
		line.box = line.box.Union(image.Rect(0, 0, number(width), number(height)).Add(image.Pt(number(left), number(top))))
	}
	return pass
}

func newWord(text string, confidence int) ocrWord {
	word := ocrWord{text: text, confidence: confidence}
	for _, r := range text {
		switch {
		case unicode.IsDigit(r):
			word.digits++
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul): // each says as much as some letters
			word.letters += 2
		case unicode.IsLetter(r):
			word.letters++
		}
	}
	return word
}

// sum adds up a measure of each word.
func (p ocrPass) sum(measure func(ocrWord) int) (total int) {
	for _, line := range p {
		for _, word := range line.words {
			total += measure(word)
		}
	}
	return total
}

// lengthOf counts the letters and digits in some of the words.
func (p ocrPass) lengthOf(counts func(ocrWord) bool) int {
	return p.sum(func(w ocrWord) int {
		if counts(w) {
			return w.length()
		}
		return 0
	})
}

func (p ocrPass) length() int { return p.sum(ocrWord.length) }

func (p ocrPass) isSideways() bool {
	return 2*p.lengthOf(func(w ocrWord) bool { return w.isTall }) > p.lengthOf(func(w ocrWord) bool { return w.length() >= 3 })
}

func (p ocrPass) isUpright() bool { return p.readsWell() && !p.isSideways() }

// readsWell reports whether the page was read in the direction of its writing. That takes more of a number than of a word,
// as digits look much alike upside down. It also takes few unclear lines, as a stamp may be the only thing on a page that is upright.
func (p ocrPass) readsWell() bool {
	const longestStamp, longestWord = 400, 16
	if p.lengthOf(ocrWord.isSure) > longestStamp {
		return true
	}
	hasSureLetters := p.lengthOf(func(w ocrWord) bool { return w.isSure() && w.digits == 0 }) > 0
	if !hasSureLetters && p.lengthOf(func(w ocrWord) bool { return w.confidence < likelyConfidence }) > 0 {
		return false
	}
	isOrdinary := func(w ocrWord) bool { return w.length() <= longestWord } // tesseract is never sure of a long ID
	sureWords := p.lengthOf(func(w ocrWord) bool { return w.isSure() && (w.digits == 0 || w.confidence >= cleanConfidence) })
	return sureWords >= 3 && 4*p.only(ocrLine.isClear).lengthOf(isOrdinary) >= 3*p.lengthOf(isOrdinary)
}

// score is higher for the pass that is nearer the truth.
func (p ocrPass) score() int {
	return p.sum(func(w ocrWord) int {
		above := max(0, w.confidence-weakConfidence)
		score := max(0, w.length()-1) * above * above
		if w.isTall {
			score /= 2
		}
		if w.letters > 0 && w.digits > 0 { // as an upturned number often has
			score /= 2
		}
		return score
	})
}

func (p ocrPass) only(wanted func(ocrLine) bool) ocrPass {
	return slices.DeleteFunc(slices.Clone(p), func(line ocrLine) bool { return !wanted(line) })
}

// withoutGibberish keeps all of a page that is mostly clear. Of another, it keeps the clear lines and, if there are any, likely numbers.
func (p ocrPass) withoutGibberish() ocrPass {
	legible := p.only(ocrLine.isClear)
	switch {
	case len(legible) == 0:
		return nil
	case 2*legible.length() >= p.length():
		return p
	}
	return p.only(func(line ocrLine) bool {
		return line.isClear() || slices.ContainsFunc(line.words, func(w ocrWord) bool { return w.digits >= 4 && w.confidence >= weakConfidence })
	})
}

// String lays the lines out as tesseract does.
func (p ocrPass) String() string {
	var text strings.Builder
	for _, line := range p {
		if line.startsParagraph {
			text.WriteByte('\n')
		}
		separator := "\n"
		for _, word := range line.words {
			text.WriteString(separator + word.text)
			separator = " "
		}
	}
	return strings.TrimSpace(text.String())
}

// measure returns how many letters and digits a line has, and the mean confidence in them.
func (l ocrLine) measure() (length, confidence int) {
	alone := ocrPass{l}
	return alone.length(), alone.sum(func(w ocrWord) int { return w.confidence * w.length() }) / max(1, alone.length())
}

// isClear reports whether a line is writing, and not a texture or writing that is the wrong way up.
func (l ocrLine) isClear() bool {
	length, confidence := l.measure()
	sure := ocrPass{l}.lengthOf(ocrWord.isSure)
	hasWord := slices.ContainsFunc(l.words, func(w ocrWord) bool { return w.length() >= 4 })
	return sure >= 5 || hasWord && confidence >= likelyConfidence || length >= 2 && confidence >= sureConfidence
}

// isCertain reports whether a line is writing even if the rest of its pass is not.
func (l ocrLine) isCertain() bool {
	_, confidence := l.measure()
	return confidence >= likelyConfidence && ocrPass{l}.lengthOf(func(w ocrWord) bool { return w.isSure() && w.digits == 0 }) >= 5
}

// covers reports whether two lines are mostly in one place.
func (l ocrLine) covers(other ocrLine) bool {
	area := func(box image.Rectangle) int { return box.Dx() * box.Dy() }
	return 2*area(l.box.Intersect(other.box)) > min(area(l.box), area(other.box))
}
