package dates

import (
	"slices"
	"strings"
	"sync"
)

// A kind is a role that a word can have in a period. Each is a bit, so that a|b stands for either.
type kind uint64

const (
	// Numbers.
	count     kind = 1 << iota // 7, sete
	one                        // the "a" of "a week ago"
	ordinal                    // 1º, primeiro
	nth                        // an ordinal in digits
	numeral                    // one or two digits
	twoDigits                  // may be a year
	fourDigits

	// Names. The value of each is given beside it.
	monthName   // time.Month
	weekdayName // time.Weekday
	nearDay     // days after today
	nearNight   // days after today
	dayPart     // its first hour
	meridiem    // the first hour of the half day
	namedHour   // the hour
	unitName    // unit; singular
	unitsName   // unit; singular or plural
	unitLetter  // unit; the Q of Q1
	yearHalf    // 1 or 2
	monthHalf   // 1 or 2
	unitToDate  // unit
	clockTime   // the token holds it
	holidayName // its place in holidays
	weekendName
	presentMoment
	allTime

	// Words that place a unit.
	this
	previous       // the whole calendar unit before this one
	beforePrevious // and the one before that
	rolling        // counted back from today
	leadingUnits   // the "first" of "the first 10 days of"
	agoBefore      // há 3 dias
	agoAfter       // 3 dias atrás
	upToNow        // de uma semana pra cá
	entire         // a semana toda
	upcoming       // semana que vem
	fromNow        // daqui a 3 dias

	// Words that make ranges.
	rangeFrom
	between
	rangeTo
	and
	since
	onwards
	until
	before
	after
	startOf
	endOf

	// Small words and marks.
	filler     // may come before any term
	article    // is ignored at the start of a phrase, but may mean "to" inside it
	dayArticle // el 15
	of         // 9 de 8 de 1971
	atHour     // às 9
	hourMark   // 9h
	hourWord   // às 9 horas
	mark       // between the parts of a date; the value tells which
)

// The first hours of the parts of a day.
const (
	smallHours = 0
	morning    = 6
	afternoon  = 12
	night      = 18
	partLength = 6
)

// A sense is one thing that a word can mean.
type sense struct {
	kind  kind
	value int
}

// An entry lists the spellings of a sense, without accents and with commas between them.
type entry struct {
	kind      kind
	value     int
	spellings string
}

// series returns entries of one kind whose values count up from first.
func series(k kind, first int, spellings ...string) []entry {
	entries := make([]entry, len(spellings))
	for i, s := range spellings {
		entries[i] = entry{k, first + i, s}
	}
	return entries
}

// longestEntry is the most words that a spelling may have.
const longestEntry = 5

// vocabulary holds the senses of every spelling. The languages share it, so a text may mix them.
var vocabulary = sync.OnceValue(func() map[string][]sense {
	senses := make(map[string][]sense, 1024)
	for _, e := range slices.Concat(symbols(), portuguese(), english(), spanish(), holidayWords()) {
		for spelling := range strings.SplitSeq(e.spellings, ", ") {
			if s := (sense{e.kind, e.value}); !slices.Contains(senses[spelling], s) {
				senses[spelling] = append(senses[spelling], s)
			}
		}
	}
	return senses
})

// symbols are the marks and abbreviations that belong to no one language. A lone "m" is left out, since it may be minutes or months.
func symbols() []entry {
	return []entry{
		{mark, '/', "/"},
		{mark, '.', "."},
		{mark, '-', tightHyphen},
		{mark, '–', looseDash},
		{rangeTo, 0, rangeDots + ", ~, →, " + tightHyphen + ", " + looseDash},
		{onwards, 0, rangeDots},
		{until, 0, rangeDots},
		{and, 0, "/, &"},
		{unitsName, int(minute), "min, mins"},
		{unitsName, int(hour), "h, hs, hr, hrs"},
		{unitsName, int(day), "d"},
		{unitsName, int(week), "w"},
		{unitsName, int(year), "y"},
		{unitLetter, int(quarter), "q, t"},
		{hourMark, 0, "h, hs"},
		{hourWord, 0, "h, hs, hr, hrs"},
		{meridiem, smallHours, "am, a m"},
		{meridiem, afternoon, "pm, p m"},
	}
}
