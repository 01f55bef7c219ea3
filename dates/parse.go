// Package dates reads periods written in Portuguese, English or Spanish, and finds time zones.
//
// A text is cut into tokens, and the vocabulary gives each token every meaning that it can have. Rules turn runs of
// meanings into terms ("dia 3", "março", "ano passado"), terms nest in one another, and a period is a term, a range of two,
// or a term with an open end. Nothing is skipped: a text that does not fit as a whole is refused.
package dates

import (
	"time"
	"unicode/utf8"

	"wamcp/domain"
)

const (
	maxLength = 200  // characters of a period
	maxTokens = 48   // more than any period needs; the search is cubic in their number
	firstYear = 1900 // keeps every bound later than the zero time, which means an open end
	lastYear  = 2999
)

// digitWithA finds "3a 10", which may be "3 a 10" or "3ª, 10". It must see the text before "ª" is folded into "a".
var digitWithA = lazyRegexp(`(?i)\b[2-6]a +\d\d?(?:$|[ /.-])`)

// Parse reads text as a period, looking back from now. The bounds are whole seconds in now's location; To is exclusive
// and an open end is zero. Every error is a [domain.InvalidPeriod], blank text included.
func Parse(text string, now time.Time) (domain.Period, error) {
	if utf8.RuneCountInString(text) > maxLength {
		return domain.Period{}, errTooLong()
	}
	if digitWithA().MatchString(text) {
		return domain.Period{}, errDigitWithA()
	}
	tokens := tokenize(text)
	if len(tokens) == 0 {
		return domain.Period{}, errBlank()
	}
	whole := newPhrase(tokens)
	resolve := whole.resolver()
	if resolve == nil {
		return domain.Period{}, errNotUnderstood(whole)
	}
	period, err := resolve(now.Round(0))
	if err == nil {
		err = check(period, now)
	}
	if err != nil {
		return domain.Period{}, err
	}
	return period, nil
}

// check refuses a period that cannot hold a message.
func check(period domain.Period, now time.Time) error {
	from, to := period.From, period.To
	for _, bound := range []time.Time{from, to} {
		if !bound.IsZero() && bound.Year() < firstYear {
			return errYear()
		}
	}
	switch {
	case from.IsZero():
		return nil
	case !to.IsZero() && to.Before(from):
		return errReversed()
	case to.Equal(from):
		return errEmpty()
	case from.After(now):
		return errFuture(from, now)
	}
	return nil
}
