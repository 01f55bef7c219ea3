package barcode

import (
	"math"
	"slices"
)

const (
	// samplesPerPixel is how finely a line is sampled. A boleto's narrow bar may be little more than a pixel wide.
	samplesPerPixel = 3
	// maxSamples bounds the length of all the lines that are tried in a picture.
	maxSamples = 3_000_000
)

// barSearch looks for barcodes in a picture, at several scales.
type barSearch struct {
	texts       []string
	samplesLeft int
}

// search adds the barcodes in page.
func (s *barSearch) search(page grey) {
	limit := s.samplesLeft / 3 // the rest is for the other scales
	finer := s.texts           // what a finer scale read is more to be trusted
	for _, found := range stripesIn(page) {
		var seen []string
		for _, l := range found.lines() {
			if s.samplesLeft < limit {
				break
			}
			profile := l.profile(page)
			s.samplesLeft -= len(profile)
			seen = append(seen, readProfile(profile)...)
		}
		for _, text := range seen {
			if isAgreed(text, seen) && !slices.Contains(s.texts, text) && !slices.ContainsFunc(finer, func(known string) bool { return isMisreading(known, text) }) {
				s.texts = append(s.texts, text)
			}
		}
	}
}

// isAgreed reports whether enough lines gave a text, and far more than gave a slightly different one.
func isAgreed(text string, seen []string) bool {
	var same, rivals int
	for _, other := range seen {
		if other == text {
			same++
		} else if isMisreading(text, other) {
			rivals++
		}
	}
	return same >= 2 && same > 2*rivals
}

// isMisreading reports whether two texts differ so little that they are likely to be of one barcode.
// Two instalments of a bill differ in more: their date, their number and their check digit.
func isMisreading(a, b string) bool {
	if len(a) != len(b) || len(a) != itfDigits {
		return false
	}
	differences := 0
	for i := range len(a) {
		if a[i] != b[i] {
			differences++
		}
	}
	return differences == 1
}

// profile returns the lightness along a line. Each sample is a mean along the bars, which evens out noise and the steps of pixels.
func (l line) profile(page grey) []float64 {
	profile := make([]float64, int(l.length*samplesPerPixel))
	for i := range profile {
		middle := l.start.plus(l.direction.times(float64(i) / samplesPerPixel))
		for _, aside := range [...]float64{-2.4, -1.2, 0, 1.2, 2.4} {
			profile[i] += page.at(middle.plus(l.bars.times(aside))) / 5
		}
	}
	return profile
}

// readProfile returns the barcodes along a line, in either direction. It sharpens the line more and more until it finds some.
func readProfile(profile []float64) (texts []string) {
	for _, strength := range []float64{0, 1, 3, 7} {
		widths := widthsOf(sharpened(profile, strength))
		for range 2 {
			texts = append(texts, readWidths(widths)...)
			slices.Reverse(widths)
		}
		if len(texts) > 0 {
			break
		}
	}
	return texts
}

// readWidths takes any stripe after a margin for a first bar, whether dark or light.
func readWidths(widths []float64) (texts []string) {
	for ; len(widths) > 5; widths = widths[1:] {
		margin := widths[0] / sum(widths[1:5])
		if margin > 0.75 {
			texts = append(texts, readITF(widths[1:]))
		}
		if margin > 0.5 {
			texts = append(texts, readCode128(widths[1:]))
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// sharpened brings back the narrow bars that blur has made faint.
func sharpened(profile []float64, strength float64) []float64 {
	const reach = samplesPerPixel
	sharp := slices.Clone(profile)
	for i := reach; i < len(profile)-reach; i++ {
		sharp[i] += strength * (profile[i] - (profile[i-reach]+profile[i+reach])/2)
	}
	return sharp
}

// widthsOf returns the widths of the dark and light stripes along a line, in turn. The first and the last have no end.
// An edge is halfway between the darkest and the lightest beside it, so it needs no threshold that suits the whole line.
func widthsOf(profile []float64) (widths []float64) {
	turns := turnsOf(profile)
	last := math.Inf(-1)
	for i := 1; i < len(turns); i++ {
		from, to := profile[turns[i-1]], profile[turns[i]]
		halfway, at := (from+to)/2, turns[i-1]
		for (profile[at+1]-halfway)*(to-from) < 0 {
			at++
		}
		edge := float64(at) + (halfway-profile[at])/(profile[at+1]-profile[at])
		widths, last = append(widths, edge-last), edge
	}
	return append(widths, math.Inf(1))
}

// turnsOf returns where a line is darkest and lightest, in turn, leaving out what is only noise.
func turnsOf(profile []float64) (turns []int) {
	middle := profile[len(profile)/3 : 2*len(profile)/3]
	noise := max(4, (slices.Max(middle)-slices.Min(middle))/7)
	darkest, lightest, rising := 0, 0, 0
	for i, shade := range profile {
		if shade < profile[darkest] {
			darkest = i
		}
		if shade > profile[lightest] {
			lightest = i
		}
		if rising <= 0 && shade > profile[darkest]+noise {
			turns, lightest, rising = append(turns, darkest), i, 1
		} else if rising >= 0 && shade < profile[lightest]-noise {
			turns, darkest, rising = append(turns, lightest), i, -1
		}
	}
	if rising > 0 {
		return append(turns, lightest)
	}
	return append(turns, darkest)
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
