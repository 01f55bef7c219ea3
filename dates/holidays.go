package dates

import "time"

// A holiday is a named day, or run of days, of the Brazilian year.
type holiday struct {
	spellings string
	first     func(year int) time.Time // its first day, in UTC
	days      int
}

func holidays() []holiday {
	return []holiday{
		{"ano novo", on(time.January, 1), 1},
		{"carnaval", fromEaster(-50), 4},
		{"pascoa", fromEaster(0), 1},
		{"natal", on(time.December, 25), 1},
	}
}

func on(m time.Month, d int) func(int) time.Time {
	return func(y int) time.Time { return time.Date(y, m, d, 0, 0, 0, 0, time.UTC) }
}

// fromEaster counts days from Easter Sunday, which it finds by the Gregorian computus.
func fromEaster(days int) func(int) time.Time {
	return func(y int) time.Time {
		golden, century := y%19, y/100
		toFullMoon := (19*golden + century - century/4 - (8*century+13)/25 + 15) % 30
		if toFullMoon == 29 || toFullMoon == 28 && golden > 10 {
			toFullMoon--
		}
		fullMoon := on(time.March, 21+toFullMoon)(y)
		return fullMoon.AddDate(0, 0, 7-int(fullMoon.Weekday())+days)
	}
}

func holidayWords() (entries []entry) {
	for i, h := range holidays() {
		entries = append(entries, entry{holidayName, i, h.spellings})
	}
	return entries
}

func (h holiday) term() term {
	t := simpleTerm(none, year, func(ref time.Time) span {
		first := h.first(ref.Year())
		return daysFrom(At(first.Year(), first.Month(), first.Day(), 12, 0, 0, ref.Location()), 0, h.days)
	})
	if h.days == 1 {
		t.grain = day
	}
	return t
}
