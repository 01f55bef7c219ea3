package redact

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"wamcp/domain/papers"
)

const (
	// shortestNumber is a phone's with no area code, and longestNumber one dialled with an exit code.
	shortestNumber = 8
	longestNumber  = 17
)

// group is some digits in a row.
type group struct {
	// start and end are its units, and from its place among the text's digits.
	start, end, from int
	// follows is set if it may go on from the group before, since only a little punctuation lies between them.
	follows bool
	// isListed is set in its place if what lies between them more often parts two numbers: a comma and a blank, an emoji, "ponto", an x.
	isListed bool
	// isKept marks part of a date, an amount or another number that is evidence.
	isKept bool
}

func (g group) size() int { return g.end - g.start }

func (s *scan) readGroups() {
	s.groups, s.digits = s.groups[:0], s.digits[:0]
	for i, u := range s.units {
		if !isDigit(u.r) {
			continue
		}
		if last := len(s.groups) - 1; last >= 0 && s.groups[last].end == i && !u.startsField {
			s.groups[last].end++
		} else {
			g := group{start: i, end: i + 1, from: len(s.digits)}
			if last >= 0 {
				g.follows, g.isListed = s.readGap(s.groups[last].end, i)
			}
			s.groups = append(s.groups, g)
		}
		s.digits = append(s.digits, byte(u.r))
	}
	s.splitPairs()
}

// splitPairs makes two groups of one that is two CPFs or mobile numbers with nothing between them, as cells pasted from a sheet are.
func (s *scan) splitPairs() {
	isValue := func(from int) bool {
		digits := string(s.digits[from : from+cpfLength])
		return papers.IsCPF(digits) || digits[2] == '9' && strings.Contains(areaCodes, " "+digits[:2]+" ")
	}
	for i, g := range slices.Backward(s.groups) {
		if g.size() == 2*cpfLength && isValue(g.from) && isValue(g.from+cpfLength) {
			s.groups[i].end -= cpfLength
			s.groups = slices.Insert(s.groups, i+1, group{start: g.start + cpfLength, end: g.end, from: g.from + cpfLength})
		}
	}
}

// readGap tells from the units between two groups how the second stands to the first.
func (s *scan) readGap(start, end int) (follows, isListed bool) {
	if s.units[end].startsField {
		return false, false
	}
	if end == start+1 && s.at(start) == 'x' {
		return false, true
	}
	if !s.isShortGap(start, end) {
		return false, s.at(start) == ' ' && s.isAmong(start+1, end-1, " ponto traco hifen barra ")
	}
	for i := start; i < end; i++ {
		r := s.at(i)
		isSum := (r == '+' || r == '=') && end-start > 1
		if unicode.IsLetter(r) || isSum || strings.ContainsRune("$%@&?!", r) {
			return false, false
		}
		isListed = isListed || isContent(r) || strings.ContainsRune(";+=", r) || r == ',' && isBlank(s.at(i+1))
	}
	return !isListed, isListed
}

// unitOf is the unit of one of the text's digits.
func (s *scan) unitOf(digit int) int {
	g := s.groups[s.groupOf(digit)]
	return g.start + digit - g.from
}

func (s *scan) groupOf(digit int) int {
	return sort.Search(len(s.groups), func(i int) bool { return s.groups[i].from > digit }) - 1
}

func (s *scan) valueOf(g group) int { return valueOf(s.digits[g.from : g.from+g.size()]) }

func valueOf(digits []byte) (value int) {
	for _, digit := range digits {
		value = 10*value + int(digit-'0')
	}
	return value
}

// number is some groups in a row, which may be a phone's or a CPF.
type number struct {
	*scan
	// first and last are its groups, and start and end its units.
	first, last, start, end int
	digits                  []byte
	// cuts has bit n set if a group ends n digits before the number does.
	cuts uint32
	cue  cue
}

func (s *scan) numberOf(first, last int, c cue) number {
	to := s.groups[last].from + s.groups[last].size()
	n := number{scan: s, first: first, last: last, start: s.groups[first].start, end: s.groups[last].end, digits: s.digits[s.groups[first].from:to], cue: c}
	for _, g := range s.groups[first+1 : last+1] {
		n.cuts |= 1 << (to - g.from)
	}
	return n
}

// continues reports whether a group may go on from the one before, and neither is evidence.
func (s *scan) continues(i int) bool {
	return i > 0 && i < len(s.groups) && s.groups[i].follows && !s.groups[i].isKept && !s.groups[i-1].isKept
}

// isNextItem reports whether a group comes after the one before as in a list, and is not evidence.
func (s *scan) isNextItem(i int) bool {
	return i < len(s.groups) && s.groups[i].isListed && !s.groups[i].isKept
}

// isList reports whether n is several numbers. It is one if it has the very groups in which a value is dictated: "529, 982, 247, 25".
func (n number) isList() bool {
	if !slices.ContainsFunc(n.groups[n.first+1:n.last+1], func(g group) bool { return g.isListed }) {
		return false
	}
	length := len(n.digits)
	isCPF := length == cpfLength && n.cuts == cpfCuts && (n.cue.kind == cpfCue || papers.IsCPF(string(n.digits)))
	isMobile := length > lineLength && n.digits[length-lineLength-1] == '9' && n.cuts&(1<<lineLength-1) == 1<<4
	isDigitByDigit := n.last-n.first+1 == length && !n.isNextItem(n.last+1)
	return !n.groups[n.last].isListed || !isCPF && !isMobile && !isDigitByDigit
}

// isAlone reports whether no other digits on the line could be part of the number.
func (n number) isAlone() bool {
	isOnLine := func(i int) bool { return n.continues(i) && !n.breaksLine(n.groups[i-1].end, n.groups[i].start) }
	return !isOnLine(n.first) && !isOnLine(n.last+1)
}

func (s *scan) breaksLine(start, end int) bool {
	for i := start; i < end; i++ {
		if s.at(i) == '\n' {
			return true
		}
	}
	return false
}

func (n number) isBare() bool { return n.first == n.last }

// isCutOnlyAt reports whether every cut is one of some.
func (n number) isCutOnlyAt(cuts uint32) bool { return n.cuts&^cuts == 0 }

// hasBeforeLast reports whether a sign is among those before the last group.
func (n number) hasBeforeLast(sign rune) bool {
	for i := n.groups[n.last].start - 1; i > n.start && !isDigit(n.at(i)); i-- {
		if n.at(i) == sign {
			return true
		}
	}
	return false
}

// findNumbers takes the longest phone number or CPF that starts at each group.
func (r *Redactor) findNumbers() {
	s := &r.scan
	s.readGroups()
	s.keepEvidence()
	r.keepPapers()
	r.findKnownNumbers()
	for first := 0; first < len(s.groups); first++ {
		if s.groups[first].isKept {
			continue
		}
		last, size := first, s.groups[first].size()
		for (s.continues(last+1) || s.isNextItem(last+1)) && size+s.groups[last+1].size() <= longestNumber {
			last++
			size += s.groups[last].size()
		}
		if size < shortestNumber || size > longestNumber {
			continue
		}
		c := s.cueBefore(s.groups[first].start)
		for ; size >= shortestNumber; last-- {
			if r.removeNumber(s.numberOf(first, last, c)) {
				first = last
				break
			}
			size -= s.groups[last].size()
		}
	}
}

// removeNumber reports whether n is a phone number or a CPF, and removes it if a rule asks. Either rule removes what could be both.
func (r *Redactor) removeNumber(n number) bool {
	if n.isList() || n.isInCode() {
		return false
	}
	isCPF, isPhone := n.isCPF(), n.isPhone()
	asPhone := isPhone && r.rules.Phones
	switch {
	case isCPF && r.rules.CPFs && (!asPhone || n.cue.kind != phoneCue):
		n.remove(n.start, n.end, r.marks.cpf, cpfs)
	case asPhone:
		n.remove(n.phoneStart(n.start, n.end), n.end, r.marks.phone, phones)
	}
	return isCPF || isPhone
}
