package dates

import "time"

const lastYearsNote = "Last year's, since this year has barely begun. Add the year for this one."

// settlesAt returns when a stretch of this year stops being barely begun: once a third of it has passed, or January has.
// It is zero for one that does not start in January, or that ends there.
func (s span) settlesAt() time.Time {
	february := month.around(s.from, 0).to
	if s.from.Month() != time.January || !s.to.After(february) {
		return time.Time{}
	}
	return earlier(february, s.from.Add(s.to.Sub(s.from)/3))
}

// barelyBegun reports whether s has begun, but so recently that last year's is likelier to be meant.
func (s span) barelyBegun(now time.Time) bool { return !s.from.After(now) && now.Before(s.settlesAt()) }

// unlessBarelyBegun returns s, which the search for the latest occurrence will pass over while it has barely begun.
func (s span) unlessBarelyBegun() span {
	s.begins = s.settlesAt()
	s.yieldsToLastYear = true
	return s
}

// anyWhole is the week, month or year, without saying which: "o ano todo", "até o fim do mês".
func anyWhole(u unit) term {
	return simpleTerm(u, u, func(ref time.Time) span {
		if u == year {
			return year.around(ref, 0).unlessBarelyBegun()
		}
		return u.around(ref, 0)
	})
}

// explained is latest, with a note wherever a year that has barely begun makes the choice a close one.
func (t term) explained(now time.Time) (span, error) {
	s, err := t.latest(now)
	if err != nil || t.cycle != year {
		return s, err
	}
	switch current, err := t.at(now); {
	case err != nil || !current.barelyBegun(now):
	case current.yieldsToLastYear:
		s.vague, s.note = true, lastYearsNote
	case !s.vague:
		s.note = "This year's, which has barely begun. Add the year for an earlier one."
	}
	return s, nil
}

// asEnd returns the occurrence at which a period stops. "até 05/01" on 31 December is five days away, not a year ago.
func (t term) asEnd(now time.Time) (span, error) {
	s, err := t.explained(now)
	if t.cycle != year || err == nil && s.end().After(now) {
		return s, err
	}
	horizon := day.add(now, 14)
	if t.grain != none && t.grain <= day {
		horizon = day.add(now, 31)
	}
	coming, comingErr := t.latest(horizon)
	if comingErr != nil || !coming.start().After(now) {
		return s, err
	}
	coming.vague, coming.note = true, "The end is the one about to come, not last year's."
	return coming, nil
}

// lastUnit reads "último trimestre" and the like. They roll back from today, but while a new one is young they also hold
// the whole of the one that has just ended. Weeks and months only roll.
func lastUnit(u unit) term {
	if u != fortnight && u <= month {
		return lastUnits(1, u)
	}
	return simpleTerm(none, none, func(now time.Time) span {
		s, current := u.through(now, 1), u.around(now, 0)
		s.vague = u == fortnight
		young := earlier(month.around(current.from, 0).to, current.from.Add(current.to.Sub(current.from)/2))
		if now.Before(young) {
			s.from = earlier(s.from, u.around(now, -1).from)
			s.vague, s.note = true, "The whole of the one that has just ended, and the days since."
		}
		return s
	})
}
