package dates

import (
	"cmp"
	"time"
)

// A term names one stretch of time ("ontem", "2025"), or one that recurs in a cycle ("sexta" each week).
// The zero term names nothing.
type term struct {
	// at returns the occurrence in the cycle that holds ref. For a term with no cycle, ref is now.
	at    func(ref time.Time) (span, error)
	grain unit // the calendar unit that it fills, if it fills exactly one
	cycle unit
	// fixed marks the cycles that the text itself fixes: month and year for "3 de março de 2025".
	fixed [year + 1]bool
	// weak is set if it says too little to stand alone, as the 3 of "de 3 a 10 de março" does.
	weak bool
	// weekday is set if the term is only the name of a weekday.
	weekday *time.Weekday
	// isHoliday is set for a holiday, and eitherYear as it is in [holiday].
	isHoliday, eitherYear bool
}

// simpleTerm makes a term out of a calculation that cannot fail.
func simpleTerm(grain, cycle unit, at func(ref time.Time) span) term {
	return term{grain: grain, cycle: cycle, at: func(ref time.Time) (span, error) { return at(ref), nil }}
}

// invalidTerm makes a term out of words that are understood but impossible or ambiguous.
func invalidTerm(grain unit, err error) term {
	return term{grain: grain, at: func(time.Time) (span, error) { return span{}, err }}
}

func (t term) exists() bool { return t.at != nil }

// unless returns the zero term if the words that made t do not fit after all.
func (t term) unless(misfit bool) term {
	if misfit {
		return term{}
	}
	return t
}

func (t term) weakened() term {
	t.weak = true
	return t
}

// completed returns t as one that can stand alone.
func (t term) completed() term {
	t.weak = false
	return t
}

// mapped returns the term of that grain whose occurrences change makes of t's. They keep what is said of their reading,
// except that the margins of a holiday do not make its eve vague.
func (t term) mapped(grain unit, change func(span) span) term {
	if !t.exists() {
		return term{}
	}
	return term{grain: grain, cycle: t.cycle, fixed: t.fixed, weak: t.weak, at: func(ref time.Time) (span, error) {
		s, err := t.at(ref)
		if err != nil {
			return span{}, err
		}
		return change(s).readAs(span{vague: s.proper().vague, note: s.note, conflict: s.conflict}), nil
	}}
}

// loosely returns t marked as a generous guess.
func (t term) loosely() term {
	return t.mapped(t.grain, func(s span) span { return s.readAs(span{vague: true}) })
}

func (t term) noted(note string) term {
	return t.mapped(t.grain, func(s span) span { return s.readAs(span{note: note}) })
}

// within places t in outer, which has to be exactly one of its cycles: a day in a month, a month in a year.
func (t term) within(outer term) term {
	if t.cycle == none || t.cycle != outer.grain {
		return term{}
	}
	nested := term{grain: t.grain, cycle: outer.cycle, weak: outer.weak && outer.cycle != none, isHoliday: t.isHoliday}
	for u := range nested.fixed {
		nested.fixed[u] = t.fixed[u] || outer.fixed[u] || unit(u) == t.cycle
	}
	nested.at = func(ref time.Time) (span, error) {
		frame, err := outer.at(ref)
		if err != nil {
			return span{}, err
		}
		s, err := t.at(frame.proper().from)
		if t.eitherYear && s.from.After(ref) {
			s, err = t.at(frame.from.Add(-time.Second))
		}
		return s.readAs(frame.proper()).readAs(span{conflict: frame.conflict}), err
	}
	return nested
}

// fallingOn returns the date t, which has to fall on the weekday written beside it.
func (t term) fallingOn(name term) term {
	if name.weekday == nil || t.grain != day || t.cycle == week {
		return term{}
	}
	checked := t
	checked.weak = false
	checked.at = func(ref time.Time) (span, error) {
		s, err := t.at(ref)
		if err == nil && s.proper().from.Weekday() != *name.weekday {
			date := s.proper().from
			s.conflict = refuse("Give the date with its year and without the weekday.",
				"impossible date: %s is a %s, not a %s", date.Format(time.DateOnly), date.Weekday(), *name.weekday)
		}
		return s, err
	}
	return checked
}

// lookBack is the most cycles that can pass without an occurrence: 29 February skips 2100.
const lookBack = 8

// latest returns the last occurrence that has begun by limit. For a term with no cycle it returns the only one.
func (t term) latest(limit time.Time) (span, error) {
	return t.latestWhere(limit, func(s span) bool { return s.hasBegun(limit) })
}

// latestWhere returns the last occurrence that fits, going back from the cycle after ref's: the eve of next New Year is in this one.
func (t term) latestWhere(ref time.Time, fits func(span) bool) (span, error) {
	if t.cycle == none {
		return t.chosenAt(ref)
	}
	var failure error
	for back := -1; back <= lookBack; back++ {
		s, err := t.at(t.cycle.around(ref, -back).from)
		if err == nil && fits(s) {
			return s, s.conflict
		}
		if back >= 0 {
			failure = cmp.Or(failure, err)
		}
	}
	return span{}, cmp.Or(failure, errReversed())
}

// chosenAt is at for an occurrence that is known to be the one meant, so a conflict in it is an error.
func (t term) chosenAt(ref time.Time) (span, error) {
	s, err := t.at(ref)
	return s, cmp.Or(err, s.conflict)
}
