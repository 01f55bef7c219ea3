package dates

import "time"

const lastYearsNote = "Last year's, since this year has barely begun. Add the year for this one."

// barelyBegun reports whether s starts in January, runs past it, and has begun so recently that last year's is likelier to
// be meant: neither January nor a third of s has passed.
func (s span) barelyBegun(now time.Time) bool {
	february := month.around(s.from, 0).to
	settled := earlier(february, s.from.Add(s.to.Sub(s.from)/3))
	return s.from.Month() == time.January && s.to.After(february) && !s.from.After(now) && now.Before(settled)
}

// opensNewYear reports whether s holds all of a January that is in its first week. Nobody says "desde janeiro" or
// "lá pelo começo do ano" of the last few days.
func (s span) opensNewYear(now time.Time) bool {
	january := month.around(now, 0)
	return isFirstWeek(now) && s.from.Equal(january.from) && !s.to.Before(january.to)
}

func isFirstWeek(now time.Time) bool { return now.YearDay() <= 7 }

// anyWhole is the week, month or year, without saying which: "o ano todo", "até o fim do mês".
func anyWhole(u unit) term {
	return simpleTerm(u, u, func(ref time.Time) span { return u.around(ref, 0) })
}

// likeliest is latest, except that it passes over a stretch of a year that has barely begun.
func (t term) likeliest(now time.Time) (span, error) {
	return t.lastYearsIf(now, func(s span) bool {
		if s.vague {
			return s.proper().opensNewYear(now)
		}
		return s.barelyBegun(now)
	})
}

// asStart returns the occurrence at which a period that runs up to now starts.
func (t term) asStart(now time.Time) (span, error) {
	return t.lastYearsIf(now, func(s span) bool { return s.proper().opensNewYear(now) })
}

// lastYearsIf returns the latest occurrence, or the one before it if t leaves out its year and the latest is too young.
func (t term) lastYearsIf(now time.Time, tooYoung func(span) bool) (span, error) {
	s, err := t.latest(now)
	if err != nil || t.cycle != year || !tooYoung(s) {
		return s, err
	}
	s, err = t.chosenAt(year.around(now, -1).from)
	s.vague, s.note = true, lastYearsNote
	return s, err
}

// asEnd returns the occurrence at which a period stops. "até 05/01" on 31 December is five days away, not a year ago.
func (t term) asEnd(now time.Time) (span, error) {
	s, err := t.likeliest(now)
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

// lastWholeUnits reads "último trimestre", "últimos 2 semestres" and the like. They roll back from today, but while a new
// one is young they also hold the whole of those that have just ended. Weeks, months and several years only roll.
func lastWholeUnits(n int, u unit) term {
	if u != fortnight && u <= month || n < 1 || n > 1 && u == year {
		return lastUnits(n, u)
	}
	return simpleTerm(none, none, func(now time.Time) span {
		s, current := u.through(now, n), u.around(now, 0)
		s.vague = u == fortnight
		young := earlier(month.around(current.from, 0).to, current.from.Add(current.to.Sub(current.from)/2))
		if now.Before(young) {
			s.from = earlier(s.from, u.around(now, -n).from)
			s.vague, s.note = true, "The whole of what has just ended, and the days since."
		}
		return s
	})
}
