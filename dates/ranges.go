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
	for _, s := range slices.Concat(p.splits(rangeTo), p.splits(and|before|or)) {
		opener, firsts := s.left.opening()
		if s.word.kind == before && opener != rangeFrom && opener != after {
			continue
		}
		// The "às" of "das 9 às 12" links the ends and also marks an hour.
		_, linked := p.cut(s.left.hi)
		lasts := s.right.operandsAt(end)
		if linked.startsWith(atHour) {
			lasts = linked.readings()
		}
		if _, isHour := s.right.match(atHour, numeral); isHour { // "até as 10" is not the 10th
			lasts = slices.DeleteFunc(slices.Clone(lasts), func(t term) bool { return t.cycle != day })
		}
		if s.word.kind == or {
			firsts, lasts = s.left.operands(), s.right.operands()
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

// opening returns the word that opens a range, and the readings of its first end.
func (p phrase) opening() (kind, []term) {
	for _, s := range p.splits(rangeFrom | between | after) {
		var found termSet
		if s.left.trimmed().empty() {
			found = s.right.operandsAt(start)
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
	return filler, p.operandsAt(start)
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
	years := rest.endings(fourDigits)
	if len(years) == 0 {
		return dateRange{}, false
	}
	var dated termSet
	for _, first := range firsts {
		dated.add(first.within(numberedYear(years[0].word)))
	}
	return pair(dated, slices.DeleteFunc(years[0].left.operands(), func(t term) bool { return t.cycle != month }))
}

// canPairWith reports whether t is specific enough for a range with that other end.
func (t term) canPairWith(other term) bool {
	isDayOfMonth := t.cycle == month && t.grain == day
	isSection := t.cycle > day && t.grain == none // do meio ao fim de março
	return !t.weak || t.cycle == day || isDayOfMonth && other.grain == day || isSection && other.grain == none && !other.weak && other.fixed[t.cycle]
}

func (r dateRange) period(now time.Time) (domain.Period, error) {
	if r.link.kind == or {
		return r.either(now)
	}
	first, last, err := r.spans(now)
	if err == nil && r.guessesYear() && (span{from: first.from, to: last.to}).barelyBegun(now) {
		first, last, err = r.spans(year.around(now, -1).last())
		first.vague, first.note = true, lastYearsNote
	}
	switch {
	case err != nil:
		return domain.Period{}, err
	case r.isList() && !first.touches(last):
		return domain.Period{}, errSeparate()
	case r.looksReversed(first, last):
		return domain.Period{}, errReversed()
	case r.mayBeWholeCycle(first, last):
		return domain.Period{}, refuse("Give both ends as dates.", "the period is ambiguous: both ends have the same name")
	case r.last.cycle == day && mayEndSameDay(first, last):
		return domain.Period{}, errHalfOfDay()
	case first.half == halfMidnight && r.first.fixed[day] && r.last.cycle == day:
		return domain.Period{}, refuse(`Write "0h" for the start of that day, or "24h" for its end.`, "the period is ambiguous: a day has two midnights")
	}
	first = r.withHalfOfLast(first, last)
	whole := span{from: first.start(), to: last.end()}
	if r.opener == after {
		whole.from = first.after()
	}
	if r.link.kind == before {
		whole.to = last.before()
	}
	return whole.readAs(first).readAs(last).period(), nil
}

// guessesYear reports whether the range recurs each year, because neither end says which.
func (r dateRange) guessesYear() bool { return r.first.cycle == year && r.last.cycle == year }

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
	namesDay := r.first.grain < month && (r.last.fixed[month] || r.last.grain == day)
	return yearGuessed && namesDay && a.Year()+1 == b.Year() && a.Month() == b.Month() && a.Day() >= b.Day()
}

// mayBeWholeCycle catches "de domingo a domingo" and "do dia 10 ao dia 10", which seldom mean one day.
func (r dateRange) mayBeWholeCycle(first, last span) bool {
	oneDate := r.first.cycle == year && r.first.grain == day
	isFrame := r.first.grain == r.first.cycle // do começo do mês ao fim do mês
	return r.first.cycle > day && r.first.cycle == r.last.cycle && !oneDate && !isFrame && first.from.Equal(last.from) && first.to.Equal(last.to)
}

// mayEndSameDay catches "das 9 às 5", which runs past midnight only if 5 is in the morning. "das 18h às 8h" does.
func mayEndSameDay(first, last span) bool {
	from := first.start()
	isTwentyFourHour := !first.instant.IsZero() && first.half == halfByDigits && from.Hour() > 12
	nextDay := !last.start().Before(day.around(from, 0).to)
	return last.half == halfUnknown && nextDay && !isTwentyFourHour && last.start().Add(-12*time.Hour).After(from)
}

// spans places both ends of the range. An end that leaves out its day, week, month or year takes it from the other.
func (r dateRange) spans(now time.Time) (first, last span, err error) {
	switch cycle := r.last.cycle; {
	case cycle != none && (r.first.cycle == cycle || r.first.fixed[cycle] || r.first.grain == cycle):
		// "de novembro a fevereiro", "March 3-10", "ontem das 9h às 12h"
		if first, err = r.first.latest(now); err == nil {
			last, err = r.lastAfter(first)
		}
	case r.last.fixed[r.first.cycle]:
		// "de 3 a 10 de março", "de março a junho de 2025". The first end must have begun by now.
		last, err = r.last.latestWhere(now, func(last span) bool {
			first, err := r.firstBefore(last)
			return err != nil && !last.start().After(now) || err == nil && !first.start().After(now)
		})
		if err == nil {
			first, err = r.firstBefore(last)
		}
	default:
		// "de sexta até ontem"
		return r.unrelatedSpans(now)
	}
	return first, last, err
}

// unrelatedSpans places ends that take nothing from each other: the last by itself, and the first before it.
func (r dateRange) unrelatedSpans(now time.Time) (first, last span, err error) {
	if last, err = r.last.asEnd(now); err != nil {
		return first, last, err
	}
	ref := now
	if r.first.cycle != none && !last.end().After(now) {
		ref = last.end().Add(-time.Second)
	}
	if ref.Year() == now.Year() && isFirstWeek(now) {
		first, err = r.first.asStart(ref)
	} else {
		first, err = r.first.latest(ref)
	}
	if err == nil && r.last.cycle == year && !last.end().After(first.start()) { // "de ontem até o fim do ano"
		last, err = r.last.chosenAt(now)
	}
	return first, last, err
}

// lastAfter returns the occurrence of the last end that follows first. A day stays in a month that the text names.
func (r dateRange) lastAfter(first span) (span, error) {
	last, err := r.last.at(first.from)
	staysInMonth := r.last.cycle == month && r.first.cycle != month
	if err == nil && !last.end().After(first.start()) && !staysInMonth {
		return r.last.chosenAt(r.last.cycle.around(first.from, 1).from)
	}
	return r.last.chosenAt(first.from)
}

// firstBefore returns the occurrence of the first end that precedes last.
func (r dateRange) firstBefore(last span) (span, error) {
	first, err := r.first.at(last.from)
	if err == nil && !first.start().Before(last.end()) && r.first.cycle != month {
		return r.first.chosenAt(r.first.cycle.around(last.from, -1).from)
	}
	return r.first.chosenAt(last.from)
}

// withHalfOfLast moves the first end to the afternoon in "das 2 às 4 da tarde", but not in "das 10 às 2 da tarde".
func (r dateRange) withHalfOfLast(first, last span) span {
	if first.half != halfUnknown || last.half != halfByWords {
		return first
	}
	t := first.instant
	afterNoon := At(t.Year(), t.Month(), t.Day(), t.Hour()+12, t.Minute(), t.Second(), t.Location())
	oneStretch := r.last.cycle == day || last.instant.Before(day.around(t, 0).to)
	if oneStretch && afterNoon.Before(last.instant) {
		first.instant = afterNoon
	}
	return first
}
