package dates

import (
	"slices"
	"time"

	"wamcp/domain"
)

// A dateRange is two terms and the way that they were joined.
type dateRange struct {
	first, last term
	opener      kind // rangeFrom, between or after; filler if there is none
	link        meaning
}

// asRange reads "de X a Y", "entre X e Y", "X..Y" and "after X and before Y".
func (p phrase) asRange() resolver {
	for _, s := range slices.Concat(p.splits(rangeTo), p.splits(and, before)) {
		opener, firsts := s.left.opening()
		if !linkFits(opener, s.word.kind) {
			continue
		}
		// The "às" of "das 9 às 12" links the ends and also marks an hour.
		_, linked := p.cut(s.left.hi)
		lasts := s.right.operandsAt(endOf)
		for range linked.skip(atHour) {
			lasts = linked.readings()
		}
		if _, isHour := s.right.match(atHour, numeral); isHour { // "até as 10" is not the 10th
			lasts = slices.DeleteFunc(slices.Clone(lasts), func(t term) bool { return t.cycle != day })
		}
		r, ok := pair(firsts, lasts)
		if !ok {
			r, ok = pairInYear(firsts, s.right)
		}
		if ok {
			r.opener, r.link = opener, s.word
			return r.period
		}
	}
	return nil
}

func linkFits(opener, link kind) bool {
	return link != before || opener == rangeFrom || opener == after
}

// opening returns the word that opens a range, and the readings of its first end.
func (p phrase) opening() (kind, []term) {
	for _, s := range p.splits(rangeFrom, between, after) {
		var found termSet
		if s.left.trimmed().empty() {
			found = s.right.operandsAt(startOf)
		} else {
			found.addNested(s.left, s.right) // ontem entre 9h e 12h
			if _, isWeekday := s.left.trimmed().match(weekdayName); isWeekday {
				found = slices.DeleteFunc(found, func(t term) bool { return t.grain == day })
			}
		}
		if len(found) > 0 {
			return s.word.kind, found
		}
	}
	return filler, p.operandsAt(startOf)
}

// pair picks a reading for each end, of the same grain if it can: "dez" is a day in "de dez a vinte de março".
func pair(firsts, lasts []term) (best dateRange, ok bool) {
	for _, first := range firsts {
		for _, last := range lasts {
			if !first.canPairWith(last) || !last.canPairWith(first) {
				continue
			}
			if first.grain == last.grain {
				return dateRange{first: first, last: last}, true
			}
			if !ok {
				best, ok = dateRange{first: first, last: last}, true
			}
		}
	}
	return best, ok
}

// pairInYear reads "March 3-10, 2025", where the year follows a bare day and belongs to the first end.
func pairInYear(firsts []term, rest phrase) (dateRange, bool) {
	for _, s := range rest.splits(fourDigits) {
		if !s.right.empty() {
			continue
		}
		var dated termSet
		for _, first := range firsts {
			dated.add(first.within(numberedYear(s.word)))
		}
		days := slices.DeleteFunc(s.left.operands(), func(t term) bool { return t.cycle != month })
		return pair(dated, days)
	}
	return dateRange{}, false
}

// canPairWith reports whether t is specific enough for a range with that other end.
func (t term) canPairWith(other term) bool {
	return !t.weak || t.cycle == day || t.cycle == month && t.grain == day && other.grain == day
}

func (r dateRange) period(now time.Time) (domain.Period, error) {
	first, last, err := r.spans(now)
	if err != nil {
		return domain.Period{}, err
	}
	if r.isList() && !first.to.Equal(last.from) {
		return domain.Period{}, errList()
	}
	if r.looksReversed(first, last) {
		return domain.Period{}, errReversed()
	}
	if r.mayBeWholeCycle(first, last) {
		return domain.Period{}, errSameEnds()
	}
	if r.last.cycle == day && mayEndSameDay(first, last) {
		return domain.Period{}, errHalfOfDay()
	}
	first = r.withHalfOfLast(first, last)
	period := domain.Period{From: first.start(), To: last.end()}
	if r.opener == after {
		period.From = first.end()
	}
	if r.link.kind == before {
		period.To = last.start()
	}
	return period, nil
}

// isList reports whether the text names two things rather than what lies between them, as "segunda e quarta" does.
// A slash between two full dates is ISO 8601's way to write a range.
func (r dateRange) isList() bool {
	isoInterval := r.link.token.text == "/" && r.first.fixed[year] && r.last.fixed[year]
	return r.link.kind == and && r.opener != between && !isoInterval
}

// looksReversed catches ends that are out of order, and ends that are in order only because a year or a day was guessed
// where a mistake is likelier: "de 10 de março a 3 de março", or the offset of "09:00-03:00".
func (r dateRange) looksReversed(first, last span) bool {
	a, b := first.start(), last.start()
	switch {
	case last.instant.IsZero() && !a.Before(last.to):
		return true
	case r.last.cycle == day:
		pastMidnight := b.After(day.around(a, 0).to)
		return pastMidnight && r.link.token.text == tightHyphen
	}
	yearGuessed := r.first.cycle == year || r.last.cycle == year
	namesDay := r.last.fixed[month] || r.last.grain == day
	return yearGuessed && namesDay && a.Year()+1 == b.Year() && a.Month() == b.Month() && a.Day() >= b.Day()
}

// mayBeWholeCycle catches "de domingo a domingo" and "do dia 10 ao dia 10", which seldom mean one day.
func (r dateRange) mayBeWholeCycle(first, last span) bool {
	oneDate := r.first.cycle == year && r.first.grain == day
	return r.first.cycle > day && r.first.cycle == r.last.cycle && !oneDate && first.from.Equal(last.from) && first.to.Equal(last.to)
}

// mayEndSameDay catches "das 9 às 5", which runs past midnight only if 5 is in the morning. "das 18h às 8h" does.
func mayEndSameDay(first, last span) bool {
	start := first.start()
	isTwentyFourHour := !first.instant.IsZero() && first.half == halfByDigits && start.Hour() > 12
	nextDay := !last.start().Before(day.around(start, 0).to)
	return last.half == halfUnknown && nextDay && !isTwentyFourHour && last.start().Add(-12*time.Hour).After(start)
}
