package dates

import "time"

// A unit is a size of calendar time.
type unit int

const (
	none unit = iota
	second
	minute
	hour
	day
	week
	fortnight // days 1 to 15 of a month, or the rest; as a length, 15 days
	month
	bimester
	quarter
	fourMonths
	semester
	year
)

// The length of each unit, in the one measure that is exact for it.
var (
	durationOf = [year + 1]time.Duration{second: time.Second, minute: time.Minute, hour: time.Hour}
	daysIn     = [year + 1]int{day: 1, week: 7, fortnight: 15}
	monthsIn   = [year + 1]int{month: 1, bimester: 2, quarter: 3, fourMonths: 4, semester: 6, year: 12}
)

// around returns the calendar unit that holds t, moved by offset units.
func (u unit) around(t time.Time, offset int) span {
	switch {
	case u < day:
		length := durationOf[u]
		t = t.Add(time.Duration(offset) * length)
		shift := offsetAt(t, t.Location())
		from := t.Add(shift).Truncate(length).Add(-shift)
		return span{from: from, to: from.Add(length)}
	case u == day:
		return daysFrom(t, offset, 1)
	case u == week:
		return daysFrom(t, 7*offset-sinceMonday(t.Weekday()), 7)
	case u == fortnight:
		first := func(n int) time.Time {
			return At(t.Year(), t.Month()+time.Month(n>>1), 1+15*(n&1), 0, 0, 0, t.Location())
		}
		n := min(t.Day()/16, 1) + offset
		return span{from: first(n), to: first(n + 1)}
	}
	length := monthsIn[u]
	first := t.Month() + time.Month(offset*length-int(t.Month()-time.January)%length)
	return span{from: At(t.Year(), first, 1, 0, 0, 0, t.Location()), to: At(t.Year(), first+time.Month(length), 1, 0, 0, 0, t.Location())}
}

// through returns the count units that end with today, or with now for units shorter than a day.
func (u unit) through(now time.Time, count int) span {
	switch {
	case u < day:
		to := roundUp(now)
		return span{from: to.Add(-time.Duration(count) * durationOf[u]), to: to}
	case u < month:
		return daysFrom(now, 1-count*daysIn[u], count*daysIn[u])
	}
	first := now.Month() - time.Month(count*monthsIn[u])
	sameDay := min(now.Day(), monthLength(now.Year(), first))
	return span{from: At(now.Year(), first, sameDay+1, 0, 0, 0, now.Location()), to: day.around(now, 0).to}
}

// add returns the moment n units after t. For units of a day and more it is noon of that day, kept inside its month.
func (u unit) add(t time.Time, n int) time.Time {
	y, m, d := t.Date()
	switch {
	case u < day:
		return t.Add(time.Duration(n) * durationOf[u])
	case u < month:
		d += n * daysIn[u]
	default:
		m += time.Month(n * monthsIn[u])
		d = min(d, monthLength(y, m))
	}
	return At(y, m, d, 12, 0, 0, t.Location())
}

// daysFrom returns count days, the first of which is offset days after t's.
func daysFrom(t time.Time, offset, count int) span { return hoursFrom(t, 24*offset, 24*count) }

// hoursFrom returns count hours of the wall clock, starting offset hours into t's day.
func hoursFrom(t time.Time, offset, count int) span {
	y, m, d := t.Date()
	return span{from: At(y, m, d, offset, 0, 0, t.Location()), to: At(y, m, d, offset+count, 0, 0, t.Location())}
}

func monthLength(y int, m time.Month) int {
	return time.Date(y, m+1, 0, 0, 0, 0, 0, time.UTC).Day()
}

func sinceMonday(weekday time.Weekday) int { return (int(weekday) + 6) % 7 }
