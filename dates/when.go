package dates

import (
	"sync"
	"time"

	whenrules "github.com/olebedev/when/rules"
	"github.com/olebedev/when/rules/br"
)

// pastWeekday is the last such day before today ("sexta passada", "last Friday"), or one some weeks earlier still.
func pastWeekday(weekday time.Weekday, weeksEarlier int) term {
	return term{grain: day, at: func(now time.Time) (span, error) {
		name := [...]string{"domingo", "segunda", "terça", "quarta", "quinta", "sexta", "sábado"}[weekday]
		back, ok := daysBack(name+" passada", now)
		if !ok {
			return span{}, refuse("Give the date instead.", "the last %s could not be worked out", weekday)
		}
		return day.around(now, -back-7*weeksEarlier), nil
	}}
}

// daysBack asks olebedev/when how many days before now a weekday phrase lies.
//
// when picks a date out of any text, ignores the rest and tends to look forward. So it gets only a phrase that the
// grammar has recognised whole, in the spelling it knows, and its answer counts only if it read all of the phrase and
// looked back. Its root package is not imported, because that compiles the rules of four languages at start-up.
func daysBack(phrase string, now time.Time) (int, bool) {
	match := weekdayRule().Find(phrase)
	if match == nil || match.Text != phrase {
		return 0, false
	}
	// when takes a day to be 24 hours, which holds in UTC.
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	var answer whenrules.Context
	applied, err := match.Apply(&answer, &whenrules.Options{}, today)
	back := int(-answer.Duration / (24 * time.Hour))
	return back, applied && err == nil && back > 0
}

var weekdayRule = sync.OnceValue(func() whenrules.Rule { return br.Weekday(whenrules.Override) })
