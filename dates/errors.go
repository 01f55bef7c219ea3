package dates

import (
	"time"

	"wamcp/domain"
)

const examples = `Examples: "ontem", "últimos 7 dias", "semana passada", "março de 2025", "desde sexta", ` +
	`"de 3 a 10 de março", "2025-03-01..2025-03-15", "tudo". English and Spanish work too.`

func refuse(advice, format string, args ...any) error {
	return domain.Errorf(domain.InvalidPeriod, format, args...).WithHint("%s %s", advice, examples)
}

func errTooLong() error {
	return refuse("Give only the dates.", "the period is too long: the limit is %d characters", maxLength)
}

func errBlank() error {
	return refuse("Name a period, or leave it out.", "the period is blank")
}

func errNotUnderstood(p phrase) error {
	if p.contains(upcoming) {
		return refuse("Periods look back.", "the period is in the future")
	}
	if word, ok := p.unknownWord(); ok {
		return refuse("Give only the dates, with no other words.", "the word %q in the period is not understood", word)
	}
	return refuse("Name one date, one stretch of time or one range.", "the period is not understood: its words do not form a date or a range")
}

func errImpossible(format string, args ...any) error {
	return refuse("Numeric dates are day first (31/12/2025) or ISO (2025-12-31).", "impossible date: "+format, args...)
}

func errYear() error {
	return refuse(`For the whole history, say "tudo".`, "impossible date: years run from %d to %d", firstYear, lastYear)
}

func errDayOrYear(month time.Month, number int) error {
	return refuse("Write the day before the month, or the year with four digits.",
		"the period is ambiguous: %02d may be a day of %s or a year", number, month)
}

func errMonthOrSemester(written int) error {
	return refuse(`Write "02/2025" for a month, or "2º semestre de 2025".`,
		"the period is ambiguous: %d may be a month or a semester", written)
}

func errDigitWithA() error {
	return refuse(`Write "3 a 10" for a range, or "terça" for the weekday.`,
		`the period is ambiguous: a digit and "a" may be a weekday or the start of a range`)
}

func errHalfOfDay() error {
	return refuse(`Use the 24-hour clock, as in "das 9h às 17h", and name both days to cross midnight.`,
		"the period is ambiguous: the hour may be before or after noon")
}

func errSameEnds() error {
	return refuse("Give both ends as dates.", "the period is ambiguous: both ends have the same name")
}

func errWeekday(day time.Time, named time.Weekday) error {
	return refuse("Give the date with its year and without the weekday.",
		"impossible date: %s is a %s, not a %s", day.Format(time.DateOnly), day.Weekday(), named)
}

func errReversed() error {
	return refuse("Put the earlier end first, and give both ends in full.", "the range is reversed: it ends before it starts")
}

func errEmpty() error {
	return refuse("Give an end that is later than the start.", "the period is empty or reversed: it ends where it starts")
}

func errFuture(from, now time.Time) error {
	return refuse("Periods look back, and numeric dates are day first.",
		"the period is in the future: it starts at %s and now is %s", from.Format(time.RFC3339), now.Format(time.RFC3339))
}

func errList() error {
	return refuse(`Ask for each on its own, or say "entre X e Y" for all that lies between.`,
		"the period names two separate times; it has to be one stretch")
}
