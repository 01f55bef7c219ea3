package redact

import (
	"slices"

	"wamcp/domain/phone"
)

// knownNumber is one spelling of the number of somebody in a chat.
type knownNumber struct {
	digits  string
	counter counter
}

// knownNumbers are listed by the value of their last [lineLength] digits.
type knownNumbers map[int][]knownNumber

func (k knownNumbers) add(e164 string, c counter) {
	for _, digits := range phone.DigitSpellings(e164) {
		if len(digits) < lineLength {
			continue
		}
		ending := valueOf([]byte(digits[len(digits)-lineLength:]))
		if number := (knownNumber{digits, c}); !slices.Contains(k[ending], number) {
			k[ending] = append(k[ending], number)
		}
	}
}

// findKnownNumbers finds them in any grouping. With its area code, one is found even inside a longer number.
func (r *Redactor) findKnownNumbers() {
	const endings = 100_000_000
	s := &r.scan
	ending, runStart := 0, 0
	for _, g := range s.groups {
		if !g.follows {
			runStart = g.from
		}
		for end := g.from + 1; end <= g.from+g.size(); end++ {
			ending = (10*ending + int(s.digits[end-1]-'0')) % endings
			if end-runStart >= lineLength {
				r.removeKnownNumber(r.numbers[ending], runStart, end)
			}
		}
	}
}

// removeKnownNumber takes the numbers that end as the digits from runStart up to end do.
func (r *Redactor) removeKnownNumber(candidates []knownNumber, runStart, end int) {
	const withArea = 10
	s := &r.scan
	start, counted := end, phones
	for _, known := range candidates {
		from := end
		for from > runStart && end-from < len(known.digits) && s.digits[from-1] == known.digits[len(known.digits)-1-(end-from)] {
			from--
		}
		if g := s.groups[s.groupOf(from)]; from > g.from && g.from+g.size() <= end-lineLength && s.digits[from-1] != '0' {
			from = g.from + g.size() // the end of another number only happens to fit
		}
		if from < start {
			start, counted = from, known.counter
		}
	}
	if start == end {
		return
	}
	first, last := s.groups[s.groupOf(start)], s.groups[s.groupOf(end-1)]
	if lead := s.digits[first.from:start]; string(lead) == "0" || string(lead) == "9" {
		start = first.from
	}
	isWhole := start == first.from && end == last.from+last.size() && !first.isKept && !last.isKept
	if isWhole || end-start >= withArea {
		from, to := s.unitOf(start), s.unitOf(end-1)+1
		s.remove(s.phoneStart(from, to), to, r.marks.phone, counted)
	}
}
