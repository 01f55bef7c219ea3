package papers

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"wamcp/domain"
)

// The digits of a barcode, and of the line that people type from a bank's boleto and from a utility or tax bill.
const (
	barcodeLength = 44
	bankLine      = 47
	billLine      = 48
)

// A line with digits dropped or doubled has at least shortestMistyped and at most longestMistyped.
const (
	shortestMistyped = 42
	longestMistyped  = 50
)

// Check digits hold by chance somewhere in a table of numbers. So in a run of over shortRun digits, a line counts only if
// it is grouped as printed, but for maxWraps breaks.
const (
	shortRun = 100
	maxWraps = 2
)

// printed has, for each length of line, the sizes of its groups as they are printed.
var printed = map[int][][]int{
	bankLine: {{5, 5, 5, 6, 5, 6, 1, 14}, {10, 11, 11, 1, 14}},
	billLine: {{11, 1, 11, 1, 11, 1, 11, 1}, {12, 12, 12, 12}},
}

var boletoWords = []string{"boleto", "linha digit", "de barra", "barcode"}

func boletosIn(text string, runs []run, sent time.Time) (all []found) {
	for _, whole := range runs {
		size, mostGroups := whole.size(), longestMistyped
		if size > shortRun {
			mostGroups = len(printed[bankLine][0]) + maxWraps
		}
		for first := 0; first < len(whole) && size >= shortestMistyped; first++ {
			for last, digits := first, 0; last < min(len(whole), first+mostGroups) && digits < longestMistyped; last++ {
				if digits += whole[last].size(); digits < shortestMistyped || digits > longestMistyped {
					continue
				}
				c := candidate{text: text, groups: whole[first : last+1], size: digits, runSize: size}
				if f, ok := c.boleto(sent); ok {
					all = append(all, f)
				}
			}
		}
	}
	return all
}

// candidate is some groups of a run that have about as many digits as a boleto.
type candidate struct {
	text          string
	groups        run
	size, runSize int
}

func (c candidate) start() int { return c.groups[0].start }
func (c candidate) end() int   { return c.groups[len(c.groups)-1].end }

func (c candidate) isNamed() bool { return isNamed(c.text, c.start(), c.end(), boletoWords...) }

func (c candidate) boleto(sent time.Time) (f found, ok bool) {
	if c.runSize > shortRun && c.strayBreaks() > maxWraps && !c.looksPrinted() {
		return f, false
	}
	digits := c.groups.digits(c.text)
	f = found{start: c.start(), end: c.end()}
	// A barcode has one check digit, which a list of four phone numbers passes too often.
	mayBeValid := c.size != barcodeLength || len(c.groups) <= maxWraps || c.size == c.runSize && c.isNamed()
	if barcode := barcodeOf(digits); mayBeValid && barcode != "" {
		f.Paper, f.identity, f.certainty = readBarcode(barcode, sent), barcode, checkedCode
		return f, true
	}
	f.Paper, f.identity = domain.Paper{Kind: domain.Boleto, Valid: new(false), Code: domain.PaperCode(digits)}, digits
	if issuerOf(digits) != "" && hasKeyShape(digits) { // a key with a digit too few or too many
		f.Kind = domain.InvoiceKey
	}
	return f, c.isMistyped(digits)
}

// isMistyped reports whether digits that fail their checks were still meant as a boleto.
func (c candidate) isMistyped(digits string) bool {
	isUnbroken := len(c.groups) == 1
	startsAsBill := digits[0] == '8' && digits[2] >= '6'
	isWhole := c.size == c.runSize && (c.size == bankLine || c.size == billLine)
	switch {
	case c.looksPrinted() && (len(c.groups) > 4 || startsAsBill):
		return true
	case !isUnbroken && !isWhole:
		return false
	case passesMostChecks(digits):
		return true
	case isAlphanumeric(byteAt(c.text, c.start()-1)) || isAlphanumeric(byteAt(c.text, c.end())):
		return false
	case isUnbroken && (startsAsBill || digits[3] == '9' || strings.TrimSpace(c.text) == digits): // a code to be copied is sent on its own
		return true
	}
	return c.strayBreaks() <= maxWraps && c.isNamed()
}

// strayBreaks counts the gaps that a printed line of this length does not have.
func (c candidate) strayBreaks() (count int) {
	var sizes []int
	if layouts := printed[c.size]; layouts != nil {
		sizes = layouts[0]
	}
	at, place := 0, 0
	for _, g := range c.groups[:len(c.groups)-1] {
		for at += g.size(); place < at && len(sizes) > 0; sizes = sizes[1:] {
			place += sizes[0]
		}
		if place != at {
			count++
		}
	}
	return count
}

// looksPrinted reports whether the groups are those of a printed line, one of which may be too short or too long.
func (c candidate) looksPrinted() bool {
	isLike := func(sizes []int) bool {
		if len(sizes) != len(c.groups) {
			return false
		}
		others := 0
		for i, size := range sizes {
			if c.groups[i].size() != size {
				others++
			}
		}
		return others <= 1
	}
	return slices.ContainsFunc(printed[bankLine], isLike) || slices.ContainsFunc(printed[billLine], isLike)
}

// passesMostChecks holds for a line with one wrong digit, and seldom by chance.
func passesMostChecks(line string) bool {
	passing := func(check func(string) byte, fields ...string) (count int) {
		for _, field := range fields {
			if endsInCheck(field, check) {
				count++
			}
		}
		return count
	}
	switch {
	case len(line) == bankLine:
		return line[3] == '9' && passing(mod10, line[:10], line[10:21], line[21:32]) >= 2
	case len(line) == billLine && line[0] == '8':
		blocks := []string{line[:12], line[12:24], line[24:36], line[36:]}
		return max(passing(mod10, blocks...), passing(mod11, blocks...)) >= 3
	}
	return false
}

// barcodeOf is the barcode that a line or a barcode stands for, or "" if a check digit fails.
func barcodeOf(digits string) string {
	barcode := digits
	switch len(digits) {
	case bankLine:
		barcode = digits[:4] + digits[32:] + digits[4:9] + digits[10:20] + digits[21:31]
	case billLine:
		barcode = digits[:11] + digits[12:23] + digits[24:35] + digits[36:47]
	}
	if len(barcode) != barcodeLength {
		return ""
	}
	if line := lineOf(barcode); line == "" || len(digits) != barcodeLength && line != digits {
		return ""
	}
	return barcode
}

// byISPB starts the barcode of an institution with no bank number. Its ISPB stands in the place of the due date and the amount.
const byISPB = "9880"

// lineOf is the line of a barcode, or "" if the barcode's own check digit fails.
func lineOf(barcode string) string {
	if barcode[0] == '8' {
		return billLineOf(barcode)
	}
	inReais := barcode[3] == '9' || strings.HasPrefix(barcode, byISPB)
	if !inReais || barcode[4] != max('1', mod11(barcode[:4]+barcode[5:])) {
		return ""
	}
	return withChecks(mod10, barcode[:4]+barcode[19:24], barcode[24:34], barcode[34:]) + barcode[4:19]
}

func billLineOf(barcode string) string {
	check := mod10
	if barcode[2] >= '8' {
		check = mod11
	}
	if barcode[2] < '6' || barcode[3] != check(barcode[:3]+barcode[4:]) {
		return ""
	}
	return withChecks(check, barcode[:11], barcode[11:22], barcode[22:33], barcode[33:])
}

func withChecks(check func(string) byte, fields ...string) string {
	var line []byte
	for _, field := range fields {
		line = append(append(line, field...), check(field))
	}
	return string(line)
}

func readBarcode(barcode string, sent time.Time) domain.Paper {
	paper := domain.Paper{Kind: domain.Boleto, Valid: new(true), Code: domain.PaperCode(lineOf(barcode))}
	switch {
	case barcode[0] == '8':
		// With 7 or 9 there, the digits are a quantity of some index. A bill's due date has no fixed place.
		if barcode[2] == '6' || barcode[2] == '8' {
			paper.Amount = decimal(barcode[4:13], barcode[13:15])
		}
	case !strings.HasPrefix(barcode, byISPB):
		paper.Bank = domain.PaperCode(barcode[:3])
		factor, _ := strconv.Atoi(barcode[5:9]) // they are digits
		if factor >= firstFactor {
			paper.Due = dueDay(factor, sent)
		}
		if factor >= firstFactor || factor == 0 {
			paper.Amount = decimal(barcode[9:17], barcode[17:19])
		}
	}
	return paper
}

// A due factor counts days from 1997-10-07. After 9999 it goes back to firstFactor, as it first did on 2025-02-22.
const (
	firstFactor = 1000
	factorCycle = 9000
)

// dueDay is the reading of a factor that is nearest to when the boleto was sent.
func dueDay(factor int, sent time.Time) domain.Day {
	due := time.Date(1997, time.October, 7+factor, 0, 0, 0, 0, time.UTC)
	for due.AddDate(0, 0, factorCycle/2).Before(sent) {
		due = due.AddDate(0, 0, factorCycle)
	}
	return domain.DayOf(due)
}
