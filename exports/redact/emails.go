package redact

import "slices"

const (
	// providers are known without their ".com".
	providers = " gmail hotmail outlook yahoo icloud live msn uol bol terra ig globo protonmail "
	// endings close a domain that is written loosely, where any other word could start the next sentence.
	endings = " com br net org gov edu adv jus "
	// maxLocalPart is twice what the standard allows.
	maxLocalPart = 128
)

// atSigns are the ways to write the @ of an address.
var atSigns = [...]string{"@@", "@", "(at)", "[at]", "(@)", "[@]", "(arroba)", "[arroba]", "arroba"}

// dots are the ways to write a full stop in one, besides itself.
var dots = [...]string{"..", " ponto ", " . ", ". ", " .", ",", "(dot)", "[dot]", " (dot) ", " [dot] ", "(.)", "[.]", "(ponto)", " (ponto) "}

func (r *Redactor) findEmails() {
	s := &r.scan
	for at := 0; at < len(s.units); at++ {
		if c := s.at(at); c != '@' && c != '(' && c != '[' && c != 'a' {
			continue
		}
		for _, sign := range atSigns {
			if !s.has(at, sign) {
				continue
			}
			if start, end := s.emailAround(at, at+len(sign)); start < end {
				s.remove(start, end, r.marks.email, emails)
				at = end - 1
			}
			break
		}
	}
}

// emailAround returns the units of the address whose @ is between two places. They are none if there is no address.
func (s *scan) emailAround(signStart, signEnd int) (start, end int) {
	if start, end = s.speltAround(signStart, signEnd); start < end {
		return start, end
	}
	isGap := func(r rune) bool { return isBlank(r) || isStyle(r) }
	localEnd, domainStart := s.skipBack(signStart, isGap), s.skip(signEnd, isGap)
	isSpacedBefore, isSpacedAfter := s.hasBlank(localEnd, signStart), s.hasBlank(signEnd, domainStart)
	start = s.localStart(localEnd)
	if start == localEnd {
		return 0, 0
	}
	end, labels, endsAsUsual := s.domainEnd(domainStart)
	isProvider := s.isAmong(domainStart, s.skip(domainStart, isLetter), providers)
	isAddress := labels > 1
	switch {
	case isSpacedBefore && !isSpacedAfter: // as before a mention or a handle
		isAddress = isAddress && isProvider
	case isSpacedAfter:
		isAddress = isAddress && endsAsUsual || s.has(domainStart, "gmail") || s.has(domainStart, "hotmail")
	default:
		isAddress = isAddress || isProvider
	}
	if !isAddress {
		return 0, 0
	}
	return start, end
}

// speltAround is [scan.emailAround] for an address with a blank after each character.
func (s *scan) speltAround(signStart, signEnd int) (start, end int) {
	const shortestDomain = len(" g m a i l")
	isSpelt := func(at int) bool {
		r := s.at(at)
		return (isAlphanumeric(r) || r == '.' || r == '_' || r == '-') && !isAlphanumeric(s.at(at-1)) && !isAlphanumeric(s.at(at+1))
	}
	start, end = signStart, signEnd
	for s.at(start-1) == ' ' && isSpelt(start-2) {
		start -= 2
	}
	for s.at(end) == ' ' && isSpelt(end+1) {
		end += 2
	}
	if start == signStart || end-signEnd < shortestDomain {
		return 0, 0
	}
	return start, end
}

func (s *scan) hasBlank(start, end int) bool {
	return slices.ContainsFunc(s.units[start:end], func(u unit) bool { return isBlank(u.r) })
}

func (s *scan) localStart(end int) int {
	start := end
	for start > 0 && end-start < maxLocalPart {
		r := s.at(start - 1)
		if s.has(start-len(" ponto "), " ponto ") && start < end {
			start -= len(" ponto ")
			continue
		}
		isInside := isAlphanumeric(r) || isStyle(r) || r == '+' || r == '-' || r == '\'' || r == '.' && s.at(start-2) != '.'
		if !isInside {
			break
		}
		if start--; s.units[start].startsField {
			break
		}
	}
	return min(end, s.skip(start, isPunctuation))
}

// domainEnd reads the labels from a place on. It leaves out those after the last that could end a domain.
func (s *scan) domainEnd(at int) (end, labels int, endsAsUsual bool) {
	end = at
	limit := min(len(s.units), at+farthest)
	for count := 1; at < limit && isAlphanumeric(s.at(at)); count++ {
		start := at
		for at++; at < limit && !s.units[at].startsField && s.continuesLabel(at); {
			at++
		}
		if letters := s.skip(start, isLetter); count == 1 || letters-start >= 2 {
			end, labels = at, count
			endsAsUsual = endsAsUsual || s.isAmong(start, letters, endings)
		}
		next := s.afterDot(s.skip(at, isStyle))
		if next < 0 {
			break
		}
		at = next
	}
	return end, labels, endsAsUsual
}

func (s *scan) continuesLabel(at int) bool {
	r := s.at(at)
	return isAlphanumeric(r) || (r == '-' || isStyle(r) && r != '_') && isAlphanumeric(s.at(at+1))
}

// afterDot is the start of the label after a full stop at a place, or -1.
func (s *scan) afterDot(at int) int {
	if next := s.skip(at+1, isStyle); s.at(at) == '.' && isAlphanumeric(s.at(next)) {
		return next
	}
	for _, dot := range dots {
		next := at + len(dot)
		startsSentence := dot == ". " && next < len(s.units) && s.units[next].isUpper
		if s.has(at, dot) && s.isAmong(next, s.skip(next, isLetter), endings) && !startsSentence {
			return next
		}
	}
	return -1
}
