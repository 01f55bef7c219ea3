package wording

import (
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
)

var (
	weekdays = [...]text.Message{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}
	months   = [...]text.Message{
		"January", "February", "March", "April", "May", "June",
		"July", "August", "September", "October", "November", "December",
	}
)

// Date is t's short date. English names the month, because 03/04 is ambiguous to its readers.
func (w Words) Date(t time.Time) string {
	return t.Format(w.T("2 Jan 2006 ## layout of an export's dates"))
}

// Clock is t's hour and minute.
func (w Words) Clock(t time.Time) string { return t.Format("15:04") }

// Moment is t's date and time, with seconds unless they are zero.
func (w Words) Moment(t time.Time) string {
	return w.Date(t) + " " + w.Clock(t) + when(t.Second() != 0, t.Format(":05"))
}

// Stamp is a [Words.Moment] with its offset from UTC.
func (w Words) Stamp(t time.Time) string { return w.Moment(t) + t.Format(" (UTC-07:00)") }

// Month is t's month and year.
func (w Words) Month(t time.Time) string {
	return w.T("%s %d ## month and year", w.T(months[t.Month()-1]), t.Year())
}

// Weekday names t's day of the week.
func (w Words) Weekday(t time.Time) string { return w.T(weekdays[t.Weekday()]) }

// Day is t's day in full, with its weekday.
func (w Words) Day(t time.Time) string {
	return w.T("%s, %d %s ## weekday, day and month", w.Weekday(t), t.Day(), w.Month(t))
}

// Period names the days that p includes. An end within a day is said to be excluded.
func (w Words) Period(p domain.Period) string {
	last := p.To.Add(-time.Nanosecond)
	from := w.Moment(p.From)
	if startsDay(p.From) {
		from = w.Date(p.From)
	}
	to := w.T("until just before %s", w.Moment(p.To))
	if startsDay(p.To) {
		to = w.T("to the end of %s", w.Date(last))
	}
	switch {
	case p.IsZero():
		return w.T("all history")
	case p.From.IsZero():
		return w.T("from the beginning %s", to)
	case p.To.IsZero():
		return w.T("from %s onwards ## a period", from)
	case startsDay(p.From) && startsDay(p.To) && from == w.Date(last):
		return w.T("%s, the whole day", from)
	}
	return w.T("from %s %s", from, to)
}

// Span describes the time between two moments, either of which may be zero.
func (w Words) Span(from, to time.Time) string {
	switch {
	case from.IsZero() && to.IsZero():
		return w.T("the whole period")
	case from.IsZero():
		return w.T("before %s", w.Moment(to))
	case to.IsZero():
		return w.T("from %s onwards ## a span", w.Moment(from))
	case from.Equal(to):
		return w.T("at %s ## a moment", w.Moment(from))
	}
	return w.T("between %s and %s", w.Moment(from), w.Moment(to))
}

// startsDay also holds at 01:00 of a day whose midnight was skipped for summer time.
func startsDay(t time.Time) bool { return t.Add(-time.Nanosecond).Day() != t.Day() }
