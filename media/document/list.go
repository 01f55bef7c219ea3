package document

import "strings"

// maxLevels is how deep a list goes: 9 levels in Word, and 10 in OpenDocument.
const maxLevels = 10

// maxLabel bounds the pattern of a label, which every item of a list repeats.
const maxLabel = 200

// listLevel says how the items of one level of a list are labelled.
type listLevel struct {
	format numeral
	// pattern has %1 for the number of the first level, %2 for the second, and so on; %: is the tenth.
	pattern string
	start   int
	// keptAcross is how many of the levels just above may advance without restarting this one.
	keptAcross int
	// allDigits shows the numbers of all levels in digits, as in "1.1" under "Cláusula I".
	allDigits bool
}

type listLevels [maxLevels]listLevel

// listCounter is how far a list has got.
type listCounter struct {
	numbers [maxLevels]int
	started [maxLevels]bool
}

// restart makes number the next of a level.
func (c *listCounter) restart(depth, number int) {
	c.numbers[depth], c.started[depth] = number-1, true
}

// advance counts an item. A level above it that has had no item counts as having had its first.
func (c *listCounter) advance(levels *listLevels, depth int) {
	for i, level := range levels {
		switch {
		case i <= depth && !c.started[i]:
			c.numbers[i], c.started[i] = level.start, true
		case i == depth:
			c.numbers[i]++
		case i > depth+level.keptAcross:
			c.started[i] = false
		}
	}
}

// label returns what stands before the current item of a level, with a space after it, or "".
func (c *listCounter) label(levels *listLevels, depth int, language string, notes *notes) string {
	level := levels[depth]
	if level.format == bullet {
		return strings.Repeat("  ", depth) + "• "
	}
	var label strings.Builder
	for rest := level.pattern[:min(len(level.pattern), maxLabel)]; rest != ""; rest = rest[1:] {
		if len(rest) < 2 || rest[0] != '%' || rest[1] < '1' || rest[1] >= '1'+maxLevels {
			label.WriteByte(rest[0])
			continue
		}
		rest = rest[1:]
		shown := int(rest[0] - '1')
		if shown > depth {
			continue
		}
		format := levels[shown].format
		if level.allDigits && format != twoDigits {
			format = digits
		}
		number, isExact := format.spell(c.numbers[shown], language)
		if !isExact {
			notes.remark(numberingRemark)
		}
		label.WriteString(number)
	}
	if text := strings.TrimSpace(strings.ToValidUTF8(label.String(), "")); text != "" {
		return text + " "
	}
	return ""
}

// placeOf stands for a level's number in a pattern.
func placeOf(depth int) string { return "%" + string(rune('1'+depth)) }
