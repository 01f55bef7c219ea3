package dates

import (
	"sync"
	"time"
)

// The idioms: runs of words that are a whole term by themselves.
const (
	rightNow = iota
	justNow
	earlierToday
	tonight
	lastNight
	nightBeforeLast
	theseDays
	lately
	forAWhile
	thisWeek
	lastWeek
	monthToDate
	yearToDate
	turnOfMonth
	firstHalfOfYear
	secondHalfOfYear
	firstHalfOfMonth
	secondHalfOfMonth
)

var idiomTerms = sync.OnceValue(func() []term {
	nightOf := func(offset int) term { return partOfDay(night).within(shifted(day, offset)) }
	toDate := func(u unit) term {
		return simpleTerm(none, none, func(now time.Time) span { return span{from: u.around(now, 0).from, to: day.around(now, 0).to} })
	}
	return []term{
		rightNow: simpleTerm(none, none, func(now time.Time) span {
			return span{from: now.Truncate(time.Second), to: now.Truncate(time.Second), instant: now}
		}),
		justNow: lastUnits(3, hour).loosely(),
		earlierToday: simpleTerm(none, none, func(now time.Time) span {
			return span{from: day.around(now, 0).from, to: roundUp(now), vague: true}
		}),
		tonight:         nightOf(0),
		lastNight:       nightOf(-1),
		nightBeforeLast: nightOf(-2),
		theseDays:       lastUnits(15, day).loosely(),
		lately:          lastUnits(31, day).loosely(),
		forAWhile:       lastUnits(6, month).loosely(),
		thisWeek:        shifted(week, 0),
		lastWeek:        shifted(week, -1),
		monthToDate:     toDate(month),
		yearToDate:      toDate(year),
		turnOfMonth: simpleTerm(none, month, func(ref time.Time) span {
			first := day.around(month.around(ref, 0).from, 0)
			return first.widenedTo(day.around(first.from, -4).from, day.around(first.from, 3).to)
		}),
		firstHalfOfYear:   partOfYear(semester, 1),
		secondHalfOfYear:  partOfYear(semester, 2),
		firstHalfOfMonth:  halfOfMonth(1),
		secondHalfOfMonth: halfOfMonth(2),
	}
})

// addIdioms adds each idiom that the whole of p is. "first half" is two: of a year and of a month.
func (set *termSet) addIdioms(p phrase) {
	for word, rest := range p.skip(idiom) {
		if rest.empty() {
			set.add(idiomTerms()[word.value])
		}
	}
}
