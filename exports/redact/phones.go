package redact

import (
	"bytes"
	"strings"

	"wamcp/domain/phone"
)

const (
	// lineLength is that of a Brazilian number without its area code and its ninth digit.
	lineLength = 8
	// longestE164 is the most digits after a plus sign.
	longestE164 = 15
	areaCodes   = " 11 12 13 14 15 16 17 18 19 21 22 24 27 28 31 32 33 34 35 37 38 41 42 43 44 45 46 47 48 49 51 53 54 55" +
		" 61 62 63 64 65 66 67 68 69 71 73 74 75 77 79 81 82 83 84 85 86 87 88 89 91 92 93 94 95 96 97 98 99 "
)

// isPhone asks more of a number the less its form says.
func (n number) isPhone() bool {
	if n.hasPlus() {
		return n.isBrazilian() || n.isInternational(n.digits)
	}
	if n.hasCPFLayout() && n.cue.kind != phoneCue {
		return false
	}
	isNamed := n.cue == cue{phoneCue, true} || n.at(n.start-1) == '@' && n.isBare() || n.has(n.end, "@s.whatsapp") || n.has(n.end, "@c.us")
	if n.isBrazilian() || n.isService() || isNamed && n.isAlone() && len(n.digits) <= longestE164 {
		return true
	}
	if n.cue.kind == otherCue || n.isBare() || !n.isAlone() {
		return false
	}
	const northAmerican = 1<<7 | 1<<4 // (415) 555-2671
	abroad, hasExitCode := bytes.CutPrefix(n.digits, []byte("00"))
	return hasExitCode && n.groups[n.first].size() <= len("00351") && isForeign(abroad) ||
		len(n.digits) == 10 && n.cuts == northAmerican && n.digits[0] >= '2' && n.hasBeforeLast('-')
}

func isOpening(r rune) bool { return r == ' ' || r == '(' || isStyle(r) }

func (n number) hasPlus() bool { return n.at(n.skipBack(n.start, isOpening)-1) == '+' }

// isInternational takes what follows a plus sign. A number that no country has is still one, if nothing more follows it.
func (n number) isInternational(digits []byte) bool {
	if len(digits) > longestE164 {
		return false
	}
	const shortestUnknown = 10
	isSum := n.at(n.start-1) == ' ' && !n.isBare() && n.isCutOnlyAt(1<<3|1<<6|1<<9)
	if isSum {
		return false
	}
	if bytes.HasPrefix(digits, []byte("55")) {
		return !n.continues(n.last+1) && len(digits) >= shortestUnknown && len(digits) <= len("5511987654321")
	}
	return isForeign(digits) || n.at(n.start-1) == '+' && !n.continues(n.last+1) && len(digits) >= shortestUnknown && n.groups[n.last].size() > 2
}

func isForeign(digits []byte) bool { return len(phone.Readings("+"+string(digits), "")) > 0 }

// isService reports whether n is like 0800 123 4567.
func (n number) isService() bool {
	d := n.digits
	hasPrefix := d[0] == '0' && strings.IndexByte("3589", d[1]) >= 0 && d[2] == '0' && d[3] == '0'
	isSetApart := n.groups[n.first].size() == 4 || n.isBare() && n.cue.kind != otherCue
	return hasPrefix && isSetApart && (len(d) == 11 || len(d) == 10 && !n.isBare() && n.isAlone())
}

// isBrazilian tries the number with a ninth digit, and without.
func (n number) isBrazilian() bool {
	length := len(n.digits)
	return length > lineLength && n.digits[length-lineLength-1] == '9' && n.isBrazilianWith(lineLength+1) ||
		n.digits[length-lineLength] >= '2' && n.isBrazilianWith(lineLength)
}

// isBrazilianWith takes the last digits for the line, and those before for the area code and what is dialled before that.
func (n number) isBrazilianWith(line int) bool {
	length := len(n.digits)
	lineCuts := uint32(1<<line | 1<<lineLength | 1<<4)
	if length == line {
		return n.isLocal(lineCuts)
	}
	if length < line+2 {
		return false
	}
	prefix, area := n.digits[:length-line-2], n.digits[length-line-2:length-line]
	areaEnd := n.unitOf(n.groups[n.first].from+length-line-1) + 1
	isMarked := n.at(n.skip(areaEnd, func(r rune) bool { return r == ' ' || isStyle(r) })) == ')' || n.hasPlus() && len(prefix) > 0
	spaced := [...]byte{' ', area[0], area[1], ' '}
	if !isDialled(prefix) || !isMarked && !strings.Contains(areaCodes, string(spaced[:])) {
		return false
	}
	isUsual := n.isCutOnlyAt(lineCuts | ^uint32(0)<<(line+2))
	isMobile := line > lineLength
	switch {
	case isMarked:
		return true
	case n.cue.kind == otherCue && !isMobile: // few other numbers have an area code and then a 9
		return false
	case !isUsual:
		return n.isAlone() && (isMobile && !n.isInThousands() || n.cue.kind == phoneCue) || isMobile && n.cuts == 1<<9|1<<6|1<<3 && !n.isInThousands()
	case isMobile, n.cue.kind == phoneCue, bytes.HasPrefix(prefix, []byte("55")):
		return true
	}
	return !n.isTied() && !n.isRange() && !n.breaksLine(n.start, n.end) && (len(prefix) == 0 || !n.isBare() || len(prefix) == 1)
}

// isDialled reports whether some digits may come before an area code: the country's, a 0, or a 0 and a carrier's.
func isDialled(prefix []byte) bool {
	switch string(prefix) {
	case "", "0", "55", "055", "0055", "550":
		return true
	}
	return len(prefix) == 3 && prefix[0] == '0' && prefix[1] != '0'
}

// isLocal takes a number with no area code, which many other numbers look like.
func (n number) isLocal(usualCuts uint32) bool {
	isUsual, isMobile := n.isCutOnlyAt(usualCuts), len(n.digits) > lineLength
	isUnmistakable := isMobile && isUsual && n.hasBeforeLast('-')
	switch {
	case n.isCompactDate() && n.cue != cue{phoneCue, true}:
		return false
	case n.cue.kind == phoneCue:
		return (isUsual || n.isAlone()) && (n.cue.isLabel || !n.isRange() && !n.isInThousands())
	case n.cue.kind == otherCue && !isUnmistakable, n.breaksLine(n.start, n.end):
		return false
	case !isUsual:
		hasCheckDigit := n.cuts == 1<<1 // as a bank account has
		return isMobile && n.isAlone() && !n.isInThousands() && !n.isTied() && !hasCheckDigit
	case isMobile:
		return !n.isBare() || !n.isTied()
	case n.isBare():
		return !n.isTied() && !isLetter(n.at(n.start-1)) && !bytes.HasSuffix(n.digits, []byte("0000"))
	}
	return !n.isRange() && !n.isTied() && (n.hasBeforeLast('-') || n.isAlone() && !n.hasBeforeLast('/') && !n.hasBeforeLast(','))
}

// isCompactDate reports whether n is like 20260305, 05032026 or 20252026.
func (n number) isCompactDate() bool {
	d := n.digits
	isDate := func(year, month, day []byte) bool {
		return isYear(valueOf(year)) && valueOf(month) >= 1 && valueOf(month) <= 12 && valueOf(day) >= 1 && valueOf(day) <= 31
	}
	return n.isBare() && len(d) == len("20260305") && (isDate(d[:4], d[4:6], d[6:]) || isDate(d[4:], d[2:4], d[:2]) || isYear(valueOf(d[:4])) && isYear(valueOf(d[4:])))
}

// isInThousands reports whether n is written as a quantity is: 987.654.321.
func (n number) isInThousands() bool {
	for i := n.first + 1; i <= n.last; i++ {
		if n.groups[i].size() != 3 || n.joiner(i) != '.' {
			return false
		}
	}
	return !n.isBare() && n.groups[n.first].size() <= 3
}

// isRange reports whether n ends in two years or two round figures: 2024-2025, 2500-3000.
func (n number) isRange() bool {
	if n.isBare() || n.groups[n.last].size() != 4 || n.groups[n.last-1].size() != 4 {
		return false
	}
	const round = 50
	one, other := n.valueOf(n.groups[n.last-1]), n.valueOf(n.groups[n.last])
	return isYear(one) && isYear(other) || one%round == 0 && other%round == 0
}

// isTied reports whether n seems to be part of a longer code or of a web address.
func (n number) isTied() bool {
	if n.units[n.start].startsField {
		return false
	}
	isTiedTo := func(joined, other int) bool {
		sign := n.joiner(joined)
		return (sign == '-' || sign == '.' || sign == '/' && n.isBare()) && n.groups[other].size() < shortestNumber && !n.groups[other].isKept
	}
	if isTiedTo(n.first, n.first-1) || isTiedTo(n.last+1, n.last+1) {
		return true
	}
	before := n.at(n.start - 1)
	return n.isBare() && (isLetter(before) && isLetter(n.at(n.end)) || before == '=' || before == '#' || before == '/' && !isDigit(n.at(n.start-2)))
}

// phoneStart takes into a phone number the plus sign before it, and a bracket that closes inside it.
func (s *scan) phoneStart(start, end int) int {
	const openers, closers = "([{<", ")]}>"
	var opener rune
	for i := start; i < end && !strings.ContainsRune(openers, s.at(i)); i++ {
		if kind := strings.IndexRune(closers, s.at(i)); kind >= 0 {
			opener = rune(openers[kind])
		}
	}
	for at := start - 1; at >= 0 && s.isShortGap(at, start); at-- {
		switch r := s.at(at); {
		case r == opener:
			start, opener = at, 0
		case r == '+' && (at+1 == start || s.has(start, "55") || s.at(at+1) == '('):
			start = at
		case !isOpening(r):
			return start
		}
	}
	return start
}
