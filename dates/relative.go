package dates

import "time"

// relativeRules read what is counted from now: "ontem", "mês passado", "últimos 7 dias", "há 2 meses".
func relativeRules() []rule {
	return []rule{
		{words(nearDay), func(w []meaning) term { return shifted(day, w[0].value) }},

		{words(this, unitName), func(w []meaning) term { return shifted(unit(w[1].value), 0) }},
		{words(unitName, this), func(w []meaning) term { return shifted(unit(w[0].value), 0) }},
		{words(unitName, entire), func(w []meaning) term { return anyWhole(unit(w[0].value)).unless(unit(w[0].value) < week) }},
		{words(previous, unitName), func(w []meaning) term { return previousUnit(unit(w[1].value)) }},
		{words(unitName, previous), func(w []meaning) term { return previousUnit(unit(w[0].value)) }},
		{words(unitName, beforePrevious), func(w []meaning) term { return shifted(unit(w[0].value), -2) }},
		{words(unitName, previous, or, beforePrevious), func(w []meaning) term { return eitherUnit(unit(w[0].value), -2) }},
		{words(unitName, previous, or, filler|article, beforePrevious), func(w []meaning) term { return eitherUnit(unit(w[0].value), -2) }},
		{words(this, unitName, or, filler|article, previous), func(w []meaning) term { return eitherUnit(unit(w[1].value), -1) }},

		// "último dia" may be today, yesterday or 24 hours.
		{words(rolling, unitName), func(w []meaning) term { return lastWholeUnits(1, unit(w[1].value)).unless(unit(w[1].value) == day) }},
		// As a frame, in "março do último ano", it is the calendar unit.
		{words(rolling, unitName), func(w []meaning) term { return shifted(unit(w[1].value), -1).weakened() }},
		{words(rolling, count, unitsName), func(w []meaning) term { return lastWholeUnits(w[1].value, unit(w[2].value)) }},
		{words(rolling|previous, length), func(w []meaning) term { return w[1].amount.untilNow() }},
		{words(rolling|previous, length, about), func(w []meaning) term { return w[1].amount.loosely().untilNow() }},
		{words(rolling, unitsName), func(w []meaning) term { return someOf(unit(w[1].value)).untilNow().unless(!isPlural(w[1])) }},
		{words(length, upToNow), func(w []meaning) term { return w[0].amount.untilNow().unless(w[0].amount.numbered) }}, // "do 2 trimestre pra cá"
		{words(count, rolling, unitsName), func(w []meaning) term {
			return lastWholeUnits(w[0].value, unit(w[2].value)).unless(isPortugueseDos(w[0]))
		}},

		{words(agoBefore, length), func(w []meaning) term { return w[1].amount.ago() }},
		{words(agoBefore, length, agoAfter), func(w []meaning) term { return w[1].amount.ago() }},
		{words(length, agoAfter), func(w []meaning) term { return w[0].amount.ago() }},
		{words(one, unitName, agoAfter), func(w []meaning) term { return ago(1, unit(w[1].value)) }},
		{words(about, agoBefore, length), func(w []meaning) term { return w[2].amount.loosely().ago() }},
		{words(agoBefore, length, about), func(w []meaning) term { return w[1].amount.loosely().ago() }},
		{words(length, agoAfter, about), func(w []meaning) term { return w[0].amount.loosely().ago() }},
		{words(agoBefore, unitsName), func(w []meaning) term { return someOf(unit(w[1].value)).ago().unless(!isPlural(w[1])) }},
		{words(unitsName, agoAfter), func(w []meaning) term { return someOf(unit(w[0].value)).ago().unless(!isPlural(w[0])) }},
		{words(count, rangeTo, count, unitsName, agoAfter), func(w []meaning) term { return agoBetween(w[0].value, w[2].value, unit(w[3].value)) }},
		{words(agoBefore, count, rangeTo, count, unitsName), func(w []meaning) term { return agoBetween(w[1].value, w[3].value, unit(w[4].value)) }},
		{words(between, count, and, count, unitsName, agoAfter), func(w []meaning) term { return agoBetween(w[1].value, w[3].value, unit(w[4].value)) }},
	}
}

// agoBetween reads "de 3 a 5 dias atrás", whose 3 is not a day of the month.
func agoBetween(a, b int, u unit) term {
	return term{at: func(now time.Time) (span, error) {
		first, _ := ago(max(a, b), u).at(now)
		last, _ := ago(min(a, b), u).at(now)
		return span{from: first.start(), to: last.end()}, nil
	}}
}

// shifted is the calendar unit that lies offset units from the present one.
func shifted(u unit, offset int) term {
	return simpleTerm(u, none, func(now time.Time) span { return u.around(now, offset) })
}

// eitherUnit reads "semana passada ou retrasada": the unit at that offset and the next.
func eitherUnit(u unit, offset int) term {
	return simpleTerm(none, none, func(now time.Time) span { return u.around(now, offset).hull(u.around(now, offset+1)) }).loosely()
}

// previousUnit is the calendar unit before this one, except that "last hour" ends now.
func previousUnit(u unit) term {
	if u < day {
		return lastUnits(1, u)
	}
	return shifted(u, -1)
}

func lastUnits(n int, u unit) term {
	return simpleTerm(none, none, func(now time.Time) span { return u.through(now, n) })
}

// ago is the calendar unit that n units back lands in.
func ago(n int, u unit) term {
	return simpleTerm(u, none, func(now time.Time) span {
		s := u.around(now, -n)
		if u < day {
			s.instant = now.Add(-time.Duration(n) * durationOf[u])
		}
		return s
	})
}
