package dates

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// A holiday is a named day, or run of days, of the Brazilian year.
type holiday struct {
	// spellings are as in an entry, but with accents and capitals. The first is the name that a result shows.
	spellings string
	first     func(year int) time.Time // its first day, in UTC
	days      int                      // 1 if zero
	// before and after are the days around it that people may also mean by its name.
	before, after int
	// offSince is the first year in which banks and offices close for it nationwide, or zero.
	offSince int
	// eitherYear is set if people number it by the year that ends or by the one that begins.
	eitherYear bool
}

var holidays = sync.OnceValue(func() []holiday {
	const always = firstYear
	return []holiday{
		{spellings: "Ano Novo, confraternização universal, new year, new years, año nuevo", first: on(time.January, 1), before: 1, offSince: always},
		{spellings: "Tiradentes", first: on(time.April, 21), offSince: always},
		{spellings: "Dia do Trabalho, dia do trabalhador", first: on(time.May, 1), offSince: always},
		{spellings: "Independência, independência do Brasil, dia da pátria", first: on(time.September, 7), offSince: always},
		{spellings: "Nossa Senhora Aparecida, nossa senhora de aparecida, nossa senhora, aparecida, padroeira do Brasil, dia das crianças, dia da criança",
			first: on(time.October, 12), offSince: 1980},
		{spellings: "Finados, dia dos finados", first: on(time.November, 2), offSince: always},
		{spellings: "Proclamação da República, proclamação, dia da república", first: on(time.November, 15), offSince: always},
		{spellings: "Consciência Negra, dia de zumbi", first: on(time.November, 20), offSince: 2024},
		{spellings: "Natal, christmas, xmas, navidad", first: on(time.December, 25), offSince: always},

		{spellings: "Carnaval, carnival", first: fromEaster(-50), days: 4, before: 1, after: 1, offSince: always},
		{spellings: "sexta de carnaval, sexta feira de carnaval", first: fromEaster(-51)},
		{spellings: "sábado de carnaval", first: fromEaster(-50)},
		{spellings: "domingo de carnaval", first: fromEaster(-49)},
		{spellings: "segunda de carnaval, segunda feira de carnaval", first: fromEaster(-48)},
		{spellings: "terça de carnaval, terça feira de carnaval", first: fromEaster(-47)},
		{spellings: "cinzas, ash wednesday", first: fromEaster(-46)},
		{spellings: "quaresma", first: fromEaster(-46), days: 46},
		{spellings: "domingo de ramos", first: fromEaster(-7)},
		{spellings: "semana santa, holy week", first: fromEaster(-7), days: 8},
		{spellings: "quinta santa, quinta feira santa", first: fromEaster(-3)},
		{spellings: "Sexta-feira Santa, sexta santa, paixão, paixão de cristo, good friday, viernes santo", first: fromEaster(-2), offSince: always},
		{spellings: "sábado de aleluia, sábado santo", first: fromEaster(-1)},
		{spellings: "Páscoa, easter, pascua", first: fromEaster(0)},
		{spellings: "Corpus Christi, corpus cristi, corpus", first: fromEaster(60), offSince: always},

		{spellings: "dia de reis", first: on(time.January, 6)},
		{spellings: "dia da mulher, dia das mulheres, dia internacional da mulher", first: on(time.March, 8)},
		{spellings: "dia do consumidor", first: on(time.March, 15)},
		{spellings: "dia das mães", first: firstFrom(time.May, 8, time.Sunday)},
		{spellings: "dia dos namorados", first: on(time.June, 12)},
		{spellings: "São João", first: on(time.June, 24), before: 1},
		{spellings: "festa junina, festas juninas", first: on(time.June, 1), days: 30, after: 15},
		{spellings: "dia dos pais", first: firstFrom(time.August, 8, time.Sunday)},
		{spellings: "dia do cliente", first: on(time.September, 15)},
		{spellings: "dia do professor, dia dos professores", first: on(time.October, 15)},
		{spellings: "halloween, dia das bruxas", first: on(time.October, 31)},
		{spellings: "black friday, blackfriday, black", first: firstFrom(time.November, 23, time.Friday)},
		{spellings: "cyber monday", first: firstFrom(time.November, 26, time.Monday)},
		{spellings: "christmas eve, nochebuena", first: on(time.December, 24)},
		{spellings: "noite de natal, noite do natal, ceia de natal", first: on(time.December, 24), after: 1},
		{spellings: "festas de fim de ano, festas de final de ano, recesso de fim de ano, recesso de final de ano",
			first: on(time.December, 24), days: 9, before: 4, after: 5},
		{spellings: "Réveillon, reveion, reveilon, virada, virada do ano, virada de ano, noite da virada, noite de ano novo, noite do ano novo, " +
			"noite de réveillon, noite do réveillon, madrugada da virada, madrugada de réveillon, madrugada do réveillon, " +
			"new years eve, nochevieja", first: on(time.December, 31), after: 1, eitherYear: true},
	}
})

func on(m time.Month, d int) func(int) time.Time {
	return func(y int) time.Time { return time.Date(y, m, d, 0, 0, 0, 0, time.UTC) }
}

// firstFrom finds the first such weekday on or after a date: the second Sunday of a month is the first from the 8th.
func firstFrom(m time.Month, d int, weekday time.Weekday) func(int) time.Time {
	return func(y int) time.Time {
		earliest := on(m, d)(y)
		return earliest.AddDate(0, 0, int(weekday-earliest.Weekday()+7)%7)
	}
}

// fromEaster counts days from Easter Sunday, which it finds by the Gregorian computus.
func fromEaster(days int) func(int) time.Time {
	return func(y int) time.Time {
		golden, century := y%19, y/100
		toFullMoon := (19*golden + century - century/4 - (8*century+13)/25 + 15) % 30
		if toFullMoon == 29 || toFullMoon == 28 && golden > 10 {
			toFullMoon--
		}
		return firstFrom(time.March, 22+toFullMoon, time.Sunday)(y).AddDate(0, 0, days)
	}
}

func holidayWords() (entries []entry) {
	for i, h := range holidays() {
		entries = append(entries, entry{holidayName, i, strings.ReplaceAll(fold(h.spellings), "-", " ")})
	}
	return entries
}

// in returns the holiday's own days in ref's year.
func (h holiday) in(ref time.Time) span {
	first := h.first(ref.Year())
	return daysFrom(At(first.Year(), first.Month(), first.Day(), 12, 0, 0, ref.Location()), 0, max(h.days, 1))
}

func (h holiday) term() term {
	t := simpleTerm(none, year, func(ref time.Time) span {
		own := h.in(ref)
		if h.before+h.after == 0 {
			return own
		}
		s := own.widenedTo(day.around(own.from, -h.before).from, day.around(own.to, h.after).from)
		if h.eitherYear {
			s.core.instant = own.to // "antes da virada" runs to midnight
			s.note = "The turn of the year at the end of the year named, or at its start if the end is still to come."
		}
		return s
	})
	if h.days == 0 {
		t.grain = day
	}
	t.isHoliday, t.eitherYear = true, h.eitherYear
	return t
}

// dayOffAt returns the holiday for which offices are closed at t.
func dayOffAt(t time.Time) (holiday, bool) {
	date := on(t.Month(), t.Day())(t.Year())
	i := slices.IndexFunc(holidays(), func(h holiday) bool {
		if h.offSince == 0 || t.Year() < h.offSince {
			return false
		}
		first := h.first(t.Year())
		return !date.Before(first) && date.Before(first.AddDate(0, 0, max(h.days, 1)))
	})
	if i < 0 {
		return holiday{}, false
	}
	return holidays()[i], true
}

// holidayRules read a holiday by its name, and "o feriado".
func holidayRules() []rule {
	turn := func(name, ending, beginning meaning) term {
		t := named(name)
		return t.within(numberedYear(ending)).unless(!t.eitherYear || (ending.value+1)%100 != beginning.value%100)
	}
	const dated = twoDigits | fourDigits
	return []rule{
		{words(holidayName, dated, rangeTo|mark, dated), func(w []meaning) term { return turn(w[0], w[1], w[3]) }},
		{words(holidayName, of, dated, rangeTo|mark, dated), func(w []meaning) term { return turn(w[0], w[2], w[4]) }},
		{words(holidayName), func(w []meaning) term { return named(w[0]) }},
		{words(this, holidayName), func(w []meaning) term { return thisSeason(named(w[1])) }},
		{words(dayOff), func([]meaning) term { return nearestDayOff(0, -1) }},
		{words(this, dayOff), func([]meaning) term { return nearestDayOff(0, -1) }},
		{words(dayOff, previous), func([]meaning) term { return nearestDayOff(-1, -1) }},
		{words(previous|rolling, dayOff), func([]meaning) term { return nearestDayOff(-1, -1) }},
	}
}

// thisSeason reads "neste Natal": this year's, except in the two months after last year's.
func thisSeason(t term) term {
	return term{grain: t.grain, at: func(now time.Time) (span, error) {
		if s, err := t.latest(now); err == nil && month.add(s.to, 2).After(now) {
			return s, nil
		}
		return t.at(now)
	}}
}

// nearestDayOff is the first national holiday met going by step days, from the day that lies offset days from today.
func nearestDayOff(offset, step int) term {
	t := simpleTerm(none, none, func(now time.Time) span {
		for n := range 366 {
			date := day.around(now, offset+n*step).from
			if h, ok := dayOffAt(date); ok {
				name, _, _ := strings.Cut(h.spellings, ",")
				s := longWeekend(h.in(date))
				s.note = "The national holiday " + name + ", with the weekend that joins it. Local holidays are not known."
				return s
			}
		}
		return span{conflict: errYear()}
	})
	t.isHoliday = true
	return t
}

// daysOffIn reads "feriado de setembro" and "feriadão de Páscoa". A single day need not be a national holiday.
func daysOffIn(t term) term {
	if t.weak || t.grain != day && t.grain != week && t.grain != month && !t.isHoliday {
		return term{}
	}
	off := t.mapped(none, func(whole span) span {
		own := whole.proper()
		if t.grain == day || t.isHoliday {
			return longWeekend(own)
		}
		var found span
		for date := own.from; date.Before(own.to); date = day.around(date, 1).from {
			if _, ok := dayOffAt(date); ok {
				found = found.hull(day.around(date, 0))
			}
		}
		if found.from.IsZero() {
			own.conflict = refuse("Local holidays are not known: give the date.", "impossible date: there is no national holiday from %s to %s",
				own.from.Format(time.DateOnly), own.last().Format(time.DateOnly))
			return own
		}
		return longWeekend(found)
	})
	off.isHoliday = true
	return off
}

// longWeekend adds to some days off the weekends and holidays that touch them, or that one working day separates from them.
func longWeekend(own span) span {
	reach := func(edge time.Time, step int) span {
		if next := day.add(edge, step); isWorkingDay(next) && !isWorkingDay(day.add(next, step)) {
			edge = next
		}
		for !isWorkingDay(day.add(edge, step)) {
			edge = day.add(edge, step)
		}
		return day.around(edge, 0)
	}
	from, to := own.from, own.to
	if own.from.Weekday() != time.Saturday {
		from = reach(own.from, -1).from
	}
	if own.last().Weekday() != time.Sunday {
		to = reach(own.last(), 1).to
	}
	return own.widenedTo(from, to)
}
