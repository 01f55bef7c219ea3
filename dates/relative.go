package dates

import "time"

// relativeRules read what is counted from now: "ontem", "mês passado", "últimos 7 dias", "há 2 meses".
func relativeRules() []rule {
	return []rule{
		{words(nearDay), func(w []meaning) term { return shifted(day, w[0].value) }},
		{words(presentMoment), func([]meaning) term {
			return simpleTerm(none, none, func(now time.Time) span {
				return span{from: now.Truncate(time.Second), to: now.Truncate(time.Second), instant: now}
			})
		}},

		{words(this, unitName), func(w []meaning) term { return shifted(unit(w[1].value), 0) }},
		{words(unitName, this), func(w []meaning) term { return shifted(unit(w[0].value), 0) }},
		{words(unitToDate), func(w []meaning) term {
			return simpleTerm(none, none, func(now time.Time) span {
				return span{from: unit(w[0].value).around(now, 0).from, to: day.around(now, 0).to}
			})
		}},
		{words(previous, unitName), func(w []meaning) term { return previousUnit(unit(w[1].value)) }},
		{words(unitName, previous), func(w []meaning) term { return previousUnit(unit(w[0].value)) }},
		{words(unitName, beforePrevious), func(w []meaning) term { return shifted(unit(w[0].value), -2) }},

		// "último dia" may be today, yesterday or 24 hours.
		{words(rolling, unitName), func(w []meaning) term { return lastUnits(1, unit(w[1].value)).unless(unit(w[1].value) == day) }},
		// As a frame, in "março do último ano", it is the calendar unit.
		{words(rolling, unitName), func(w []meaning) term { return shifted(unit(w[1].value), -1).weakened() }},
		{words(rolling|previous, count, unitsName), func(w []meaning) term { return lastUnits(w[1].value, unit(w[2].value)) }},
		{words(count, unitsName, upToNow), func(w []meaning) term {
			return lastUnits(w[0].value, unit(w[1].value)).unless(numberedPart(w[1], w[0]).exists()) // "do 2 trimestre pra cá"
		}},
		{words(count, rolling, unitsName), func(w []meaning) term {
			// "dos últimos dias" has a number in Spanish and none in Portuguese.
			return lastUnits(w[0].value, unit(w[2].value)).unless(w[0].token.text == "dos")
		}},

		{words(agoBefore, count, unitsName), func(w []meaning) term { return ago(w[1].value, unit(w[2].value)) }},
		{words(agoBefore, count, unitsName, agoAfter), func(w []meaning) term { return ago(w[1].value, unit(w[2].value)) }},
		{words(one, unitName, agoAfter), func(w []meaning) term { return ago(1, unit(w[1].value)) }},
		{words(count, unitsName, agoAfter), func(w []meaning) term { return ago(w[0].value, unit(w[1].value)) }},
		{words(count, rangeTo, count, unitsName, agoAfter), func(w []meaning) term { return agoBetween(w[0].value, w[2].value, unit(w[3].value)) }},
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
