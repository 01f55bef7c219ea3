package barcode

import (
	"cmp"
	"math"
	"slices"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/oned"
)

// itfDigits is the length of a boleto's barcode. ITF has no check of its own, so a part of a longer one would pass for a shorter.
const itfDigits = 44

// readITF returns the boleto's barcode whose bars and gaps start widths, or "". Interleaved 2 of 5 has four narrow
// stripes, then one digit in each five bars and the next in their gaps, and then a wide stripe and two narrow ones.
// gozxing's reader wants widths near their ideal, which blur does not leave.
func readITF(widths []float64) string {
	const start, pair, stop = 4, 10, 3
	const length = start + itfDigits/2*pair + stop
	if len(widths) <= length {
		return ""
	}
	var digits []byte
	last := sum(widths[start:][:pair])
	if guard := sum(widths[:start]) / last; guard < 0.15 || guard > 0.4 {
		return ""
	}
	for stripes := range slices.Chunk(widths[start:length-stop], pair) {
		first, second := itfDigit(stripes), itfDigit(stripes[1:])
		if first < 0 || second < 0 || math.Abs(sum(stripes)/last-1) > 0.15 {
			return ""
		}
		digits, last = append(digits, '0'+byte(first), '0'+byte(second)), sum(stripes)
	}
	if end := widths[length-stop:]; end[0] < end[2] || end[stop] < last/5 || sum(end[:stop]) > last/2 {
		return ""
	}
	return string(digits)
}

// itfDigit reads every second stripe, of which two in five are wide. It returns -1 unless it is clear which.
func itfDigit(stripes []float64) int {
	order := []int{0, 1, 2, 3, 4}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(stripes[2*b], stripes[2*a]) })
	if stripes[2*order[1]] < 1.2*stripes[2*order[2]] {
		return -1
	}
	weights := [...]int{1, 2, 4, 7, 0}
	return (weights[order[0]] + weights[order[1]]) % 11
}

// readCode128 returns the Code 128 whose bars and gaps start widths, or "". Each character is six stripes of the same
// width in all, and the last has a seventh.
func readCode128(widths []float64) string {
	const character, modules, shortest = 6, 11, 6 // with the characters that start, check and stop
	const fineness = 16                           // bits to a module
	row := gozxing.NewEmptyBitArray()
	add := func(width float64, isBar bool) {
		for range int(math.Round(width * fineness)) {
			row.AppendBit(isBar)
		}
	}
	add(modules, false)
	count := 0
	for last := sum(widths[:min(character, len(widths))]); len(widths) > character && math.Abs(sum(widths[:character])/last-1) < 0.2; count++ {
		last = sum(widths[:character])
		for i, width := range widths[:character] {
			add(width/last*modules, i%2 == 0)
		}
		widths = widths[character:]
	}
	if count < shortest {
		return ""
	}
	add(2, true)
	add(modules, false)
	reader, _ := oned.NewCode128Reader().(oned.RowDecoder)
	result, err := reader.DecodeRow(0, row, nil)
	if err != nil {
		return ""
	}
	return result.GetText()
}
