package redact

import "wamcp/domain/papers"

// layouts are those of numbers that are nobody's phone or CPF. A 9 is a digit, and an f a hexadecimal one.
var layouts = [...]string{
	"9999999-99.9999.9.99.9999", "9999999-9999999999999", // a court's case
	"99.999.999/9999-99", "99999999/9999-99", "99 999 999 9999 99", // CNPJ
	"99999-999", "99.999-999", // CEP
	"99.999.999-9", "999.99999.99-9", // RG, PIS
	"99999.99999 99999.999999 99999.999999 9 99999999999999", // boletos
	"99999999999-9 99999999999-9 99999999999-9 99999999999-9", "99999999999 9 99999999999 9 99999999999 9 99999999999 9",
}

const (
	uuidLayout = "ffffffff-ffff-ffff-ffff-ffffffffffff"
	cardLayout = "9999 9999 9999 9999"
)

// keepEvidence marks the groups of dates, times, amounts and other numbers whose layout says what they are.
func (s *scan) keepEvidence() {
	for i := 0; i < len(s.groups); i++ {
		end := max(s.layoutEnd(i), s.dateEnd(i), s.timeEnd(i), s.amountEnd(i))
		for j := i; j < len(s.groups) && s.groups[j].start < end; j++ {
			s.groups[j].isKept, i = true, j
		}
	}
}

// layoutEnd is the end of the layout that starts at a group, or 0. The same goes for the three below.
func (s *scan) layoutEnd(i int) int {
	g := s.groups[i]
	for _, layout := range layouts {
		if s.fits(g.start, layout) {
			return g.start + len(layout)
		}
	}
	if start := s.skipBack(g.start, func(r rune) bool { return 'a' <= r && r <= 'f' }); s.fits(start, uuidLayout) {
		return start + len(uuidLayout)
	}
	if s.fits(g.start, cardLayout) && s.cueBefore(g.start).kind != phoneCue {
		return g.start + len(cardLayout)
	}
	const cnpjLength = 14
	if g.size() != cnpjLength {
		return 0
	}
	if digits := s.digits[g.from : g.from+cnpjLength]; papers.IsCNPJ(string(digits)) && !isPaddedCPF(digits) {
		return g.end
	}
	return 0
}

func (s *scan) fits(start int, layout string) bool {
	for i, want := range layout {
		switch r := s.at(start + i); {
		case want == '9' && isDigit(r), want == 'f' && isHex(r), want == r:
		default:
			return false
		}
	}
	return !isDigit(s.at(start + len(layout)))
}

// joiner is the single sign between a group and the one before, or 0.
func (s *scan) joiner(i int) rune {
	if i <= 0 || i >= len(s.groups) || s.groups[i].start != s.groups[i-1].end+1 {
		return 0
	}
	return s.at(s.groups[i].start - 1)
}

// isUpTo reports whether a group has one or two digits, and at most some value.
func (s *scan) isUpTo(i, most int) bool {
	return s.groups[i].size() <= 2 && s.valueOf(s.groups[i]) <= most
}

func isYear(value int) bool { return 1900 <= value && value < 2100 }

func (s *scan) dateEnd(i int) int {
	sign := s.joiner(i + 1)
	if sign != '/' && sign != '-' && sign != '.' || s.joiner(i) == sign && s.groups[i-1].size() <= 2 {
		return 0
	}
	isYearAt := func(i int) bool { return s.groups[i].size() == 4 && isYear(s.valueOf(s.groups[i])) }
	if s.joiner(i+2) != sign {
		if sign == '/' && (s.isUpTo(i, 31) && s.isUpTo(i+1, 12) && s.groups[i+1].size() == 2 || s.isUpTo(i, 12) && isYearAt(i+1)) {
			return s.groups[i+1].end
		}
		return 0
	}
	isDayFirst := s.isUpTo(i, 31) && (isYearAt(i+2) || s.groups[i+2].size() == 2)
	goesOn := s.joiner(i+3) == sign && s.groups[i+3].size() <= 4
	if s.isUpTo(i+1, 12) && (isDayFirst && !goesOn || isYearAt(i) && s.isUpTo(i+2, 31)) {
		return s.groups[i+2].end
	}
	return 0
}

func (s *scan) timeEnd(i int) int {
	if sign := s.joiner(i + 1); sign != ':' && sign != 'h' || !s.isUpTo(i, 24) || s.groups[i+1].size() != 2 || !s.isUpTo(i+1, 59) {
		return 0
	}
	if s.joiner(i+2) == ':' && s.isUpTo(i+2, 59) {
		return s.groups[i+2].end
	}
	return s.groups[i+1].end
}

// amountEnd knows an amount by its currency or its cents.
func (s *scan) amountEnd(i int) int {
	const mostGroups = 5
	last := i
	for s.groups[i].size() <= 3 && last-i < mostGroups && s.joiner(last+1) == '.' && s.groups[last+1].size() == 3 {
		last++
	}
	hasCents := s.joiner(last+1) == ',' && s.groups[last+1].size() == 2
	if hasCents {
		last++
	}
	end := s.groups[last].end
	sign := s.at(s.skipBack(s.groups[i].start, func(r rune) bool { return r == ' ' || isStyle(r) }) - 1)
	// A currency sign may stand before a Pix key. No price has ten bare digits, and no range goes down.
	const mostDigits = 10
	goesDown := s.joiner(last+1) == '-' && s.groups[last+1].size() < s.groups[last].size()
	mayBeKey := !hasCents && (s.groups[i].size() >= mostDigits || goesDown)
	if (sign == '$' || sign == '€' || sign == '£') && !mayBeKey || s.has(end, " reais") {
		return end
	}
	// With no currency, billions are likelier a CPF or a list of phones, and so is what more digits are tied to.
	isTied := s.joiner(i) == '-' || s.joiner(i) == '.' || s.joiner(i) == ',' || s.joiner(last+1) == ','
	if hasCents && !isTied && s.groups[last].from+2-s.groups[i].from <= mostDigits && !s.endsPhone(i) {
		return end
	}
	return 0
}

// endsPhone reports whether a group could be the last of a phone number in a list, as in "98765 4321,11 91234 5678".
func (s *scan) endsPhone(i int) bool {
	return s.groups[i].size() == 4 && s.groups[i].follows && !s.groups[i-1].isKept && s.groups[i-1].size() >= 4
}

// isInCode reports whether a number is part of a hash or an opaque ID: a long word in which letters and digits take turns.
func (n number) isInCode() bool {
	const reach, shortestHash, fewestTurns = 64, 16, 2
	if !n.isBare() || n.units[n.start].startsField {
		return false
	}
	start, end := n.start, n.end
	for n.start-start < reach && isAlphanumeric(n.at(start-1)) {
		start--
	}
	for end-n.end < reach && isAlphanumeric(n.at(end)) {
		end++
	}
	shortRuns, run, isAllHex := 0, 0, true
	for i := start; i <= end; i++ {
		if i < end && isDigit(n.at(i)) {
			run++
			continue
		}
		if run > 0 && run < shortestNumber {
			shortRuns++
		}
		run = 0
		isAllHex = isAllHex && (i == end || isHex(n.at(i)))
	}
	return shortRuns >= fewestTurns || isAllHex && shortRuns > 0 && end-start >= shortestHash
}
