package dates

import "time"

// spans places both ends of the range. An end that leaves out its day, week, month or year takes it from the other.
func (r dateRange) spans(now time.Time) (first, last span, err error) {
	switch cycle := r.last.cycle; {
	case cycle != none && (r.first.cycle == cycle || r.first.fixed[cycle] || r.first.grain == cycle):
		// "de novembro a fevereiro", "March 3-10", "ontem das 9h às 12h"
		first, err = r.first.latest(now)
		if err == nil {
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
		if last, err = r.last.latest(now); err != nil {
			break
		}
		ref := now
		if r.first.cycle != none && !last.end().After(now) {
			ref = last.end().Add(-time.Second)
		}
		first, err = r.first.latest(ref)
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
	later := At(t.Year(), t.Month(), t.Day(), t.Hour()+12, t.Minute(), t.Second(), t.Location())
	oneStretch := r.last.cycle == day || last.instant.Before(day.around(t, 0).to)
	if oneStretch && later.Before(last.instant) {
		first.instant = later
	}
	return first
}
