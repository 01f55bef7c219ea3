package dates

import (
	"sync"
	"time"

	whenrules "github.com/olebedev/when/rules"
	"github.com/olebedev/when/rules/br"
)

// calendarRules read the names of days, months and parts of a year.
func calendarRules() []rule {
	weekdayOf := func(w meaning) term { return namedWeekday(time.Weekday(w.value)) }
	weekend := weekend()
	const yearly = monthName | holidayName
	return []rule{
		{words(weekdayName), func(w []meaning) term { return weekdayOf(w[0]) }},
		{words(this, weekdayName), func(w []meaning) term { return weekdayOf(w[1]).within(shifted(week, 0)) }},
		{words(weekdayName, previous), func(w []meaning) term { return pastWeekday(time.Weekday(w[0].value), 0) }},
		{words(previous|rolling, weekdayName), func(w []meaning) term { return pastWeekday(time.Weekday(w[1].value), 0) }},
		{words(weekdayName, beforePrevious), func(w []meaning) term { return pastWeekday(time.Weekday(w[0].value), 1) }},

		{words(weekendName), func([]meaning) term { return weekend }},
		{words(this, weekendName), func([]meaning) term { return weekend }},
		{words(weekendName, previous), func([]meaning) term { return weekend.within(shifted(week, -1)) }},
		{words(previous|rolling, weekendName), func([]meaning) term { return weekend.within(shifted(week, -1)) }},
		{words(weekendName, beforePrevious), func([]meaning) term { return weekend.within(shifted(week, -2)) }},

		{words(monthName), func(w []meaning) term { return named(w[0]) }},
		{words(this, monthName), func(w []meaning) term { return named(w[1]).within(shifted(year, 0)) }},
		{words(yearly, previous), func(w []meaning) term { return lastFinished(named(w[0]), 0) }},
		{words(previous|rolling, yearly), func(w []meaning) term { return lastFinished(named(w[1]), 0) }},
		{words(yearly, beforePrevious), func(w []meaning) term { return lastFinished(named(w[0]), 1) }},

		{words(ordinal|numeral, unitName), func(w []meaning) term { return numberedPart(w[1], w[0]) }},
		{words(unitName|unitLetter, numeral), func(w []meaning) term { return numberedPart(w[0], w[1]) }},
		{words(numeral, unitLetter), func(w []meaning) term { return numberedPart(w[1], w[0]) }},

		{words(nth), func(w []meaning) term { return dayOfMonth(w[0].value) }},
		{words(dayArticle, numeral), func(w []meaning) term { return dayOfMonth(w[1].value) }},
		{words(ordinal), func(w []meaning) term { return dayOfMonth(w[0].value).weakened() }},
		{words(count), func(w []meaning) term { return dayOfMonth(w[0].value).weakened().unless(w[0].value > 99) }},
	}
}

// named is the term that the name of a weekday, a month, a holiday or the weekend stands for.
func named(w meaning) term {
	switch w.kind {
	case weekdayName:
		return namedWeekday(time.Weekday(w.value))
	case monthName:
		return partOfYear(month, w.value)
	case holidayName:
		return holidays()[w.value].term()
	default:
		return weekend()
	}
}

// lastFinished is the latest occurrence of a yearly term that is over, or one some years earlier still.
func lastFinished(t term, yearsEarlier int) term {
	return term{grain: t.grain, isHoliday: t.isHoliday, at: func(now time.Time) (span, error) {
		s, err := t.latestWhere(now, func(s span) bool { return !s.proper().to.After(now) })
		if err != nil {
			return span{}, err
		}
		return t.at(year.around(s.proper().from, -yearsEarlier).from)
	}}
}

func weekend() term {
	return simpleTerm(none, week, func(ref time.Time) span {
		return daysFrom(ref, sinceMonday(time.Saturday)-sinceMonday(ref.Weekday()), 2)
	})
}

func namedWeekday(weekday time.Weekday) term {
	t := simpleTerm(day, week, func(ref time.Time) span {
		return day.around(ref, sinceMonday(weekday)-sinceMonday(ref.Weekday()))
	})
	t.weekday = &weekday
	return t
}

func dayOfMonth(n int) term {
	return term{grain: day, cycle: month, at: func(ref time.Time) (span, error) {
		if n < 1 || n > monthLength(ref.Year(), ref.Month()) {
			return span{}, errImpossible("%s has no day %d", ref.Format("January 2006"), n)
		}
		return day.around(ref, n-ref.Day()), nil
	}}
}

// halfOfMonth is days 1 to 15 if n is 1, and otherwise the rest.
func halfOfMonth(n int) term {
	return simpleTerm(none, month, func(ref time.Time) span { return fortnight.around(month.around(ref, 0).from, n-1) })
}

// numberedPart reads "2º trimestre" and "Q2". Weeks have no agreed numbering.
func numberedPart(name, number meaning) term {
	u := unit(name.value)
	return partOfYear(u, number.value).unless(u <= month || u == year)
}

// partOfYear is the nth month, or longer unit, of a year.
func partOfYear(u unit, n int) term {
	return term{grain: u, cycle: year, at: func(ref time.Time) (span, error) {
		if parts := monthsIn[year] / monthsIn[u]; n < 1 || n > parts {
			name := [...]string{month: "month", bimester: "bimester", quarter: "quarter", fourMonths: "four-month period", semester: "semester"}[u]
			return span{}, errImpossible("there is no %s %d: a year has %d", name, n, parts)
		}
		return u.around(year.around(ref, 0).from, n-1), nil
	}}
}

// pastWeekday is the last such day before today ("sexta passada", "last Friday"), or one some weeks earlier still.
//
// olebedev/when works it out. It picks a date out of any text, ignores the rest and tends to look forward. So it gets only
// a phrase that the grammar has recognised whole, in the spelling it knows, and its answer counts only if it read all of the
// phrase and looked back. Its root package is not imported, because that compiles the rules of four languages at start-up.
func pastWeekday(weekday time.Weekday, weeksEarlier int) term {
	return term{grain: day, at: func(now time.Time) (span, error) {
		text := [...]string{"domingo", "segunda", "terça", "quarta", "quinta", "sexta", "sábado"}[weekday] + " passada"
		if match := weekdayRule().Find(text); match != nil && match.Text == text {
			// when takes a day to be 24 hours, which holds in UTC.
			today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
			var answer whenrules.Context
			applied, err := match.Apply(&answer, &whenrules.Options{}, today)
			if back := int(-answer.Duration / (24 * time.Hour)); applied && err == nil && back > 0 {
				return day.around(now, -back-7*weeksEarlier), nil
			}
		}
		return span{}, refuse("Give the date instead.", "the last %s could not be worked out", weekday)
	}}
}

var weekdayRule = sync.OnceValue(func() whenrules.Rule { return br.Weekday(whenrules.Override) })
