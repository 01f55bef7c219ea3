package wording

import (
	"fmt"
	"time"

	"wamcp/domain"
)

var (
	weekdays = [...]string{"Domingo", "Segunda-feira", "Terça-feira", "Quarta-feira", "Quinta-feira", "Sexta-feira", "Sábado"}
	months   = [...]string{
		"janeiro", "fevereiro", "março", "abril", "maio", "junho",
		"julho", "agosto", "setembro", "outubro", "novembro", "dezembro",
	}
)

// Date is t's day in short. English names the month, as its readers disagree about 03/04.
func (w Words) Date(t time.Time) string { return t.Format(w.lang.Pick("02/01/2006", "2 Jan 2006")) }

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
	return w.lang.Pick(fmt.Sprintf("%s de %d", months[t.Month()-1], t.Year()), t.Format("January 2006"))
}

// Day is t's day in full, with its weekday.
func (w Words) Day(t time.Time) string {
	return fmt.Sprintf("%s, %d%s%s", w.lang.Pick(weekdays[t.Weekday()], t.Weekday().String()), t.Day(), w.lang.Pick(" de ", " "), w.Month(t))
}

// Period names the days that p includes. An end within a day is said to be excluded.
func (w Words) Period(p domain.Period) string {
	pick := w.lang.Pick
	last := p.To.Add(-time.Nanosecond)
	from, to := w.Moment(p.From), pick("até antes de ", "until just before ")+w.Moment(p.To)
	if startsDay(p.From) {
		from = w.Date(p.From)
	}
	if startsDay(p.To) {
		to = pick("até o fim do dia ", "to the end of ") + w.Date(last)
	}
	switch {
	case p.IsZero():
		return pick("todo o histórico", "all history")
	case p.From.IsZero():
		return pick("do início ", "from the beginning ") + to
	case p.To.IsZero():
		return pick("de ", "from ") + from + pick(" em diante", " onwards")
	case startsDay(p.From) && startsDay(p.To) && from == w.Date(last):
		return from + pick(", o dia inteiro", ", the whole day")
	}
	return pick("de ", "from ") + from + " " + to
}

// Span is the stretch between two moments, either of which may be open.
func (w Words) Span(from, to time.Time) string {
	pick := w.lang.Pick
	switch {
	case from.IsZero() && to.IsZero():
		return pick("todo o período", "the whole period")
	case from.IsZero():
		return pick("antes de ", "before ") + w.Moment(to)
	case to.IsZero():
		return pick("a partir de ", "from ") + w.Moment(from) + pick("", " onwards")
	case from.Equal(to):
		return pick("em ", "at ") + w.Moment(from)
	}
	return pick("entre ", "between ") + w.Moment(from) + pick(" e ", " and ") + w.Moment(to)
}

// startsDay also holds at 01:00 of a day whose midnight was skipped for summer time.
func startsDay(t time.Time) bool { return t.Add(-time.Nanosecond).Day() != t.Day() }
