package dates

import "time"

// timeOfDayRules read parts of a day and clock times.
func timeOfDayRules() []rule {
	partOfDay := func(start int) term {
		return simpleTerm(none, day, func(ref time.Time) span { return hoursFrom(ref, start, partLength) })
	}
	return []rule{
		{words(dayPart), func(w []meaning) term { return partOfDay(w[0].value) }},
		{words(article, dayPart), func(w []meaning) term { return partOfDay(w[1].value) }},
		{words(this, dayPart), func(w []meaning) term { return partOfDay(w[1].value).within(shifted(day, 0)) }},
		{words(nearNight), func(w []meaning) term { return partOfDay(night).within(shifted(day, w[0].value)) }},

		{words(namedHour | clockTime), func(w []meaning) term { return clockOf(w[0]).term() }},
		{words(atHour, numeral|clockTime), func(w []meaning) term { return clockOf(w[1]).term() }},
		{words(atHour, numeral, hourWord), func(w []meaning) term { return clockOf(w[1]).term() }},
		// "ontem à 1h" is not a range.
		{words(article, numeral, hourMark), func(w []meaning) term { return clockOf(w[1]).ifSingular().weakened() }},
		{words(article, clockTime), func(w []meaning) term { return clockOf(w[1]).ifSingular() }},
		// Weak, because "em 3h" is not three o'clock.
		{words(numeral, hourMark), func(w []meaning) term { return clockOf(w[0]).term().weakened() }},

		{words(numeral|clockTime, meridiem), func(w []meaning) term { return clockOf(w[0]).inPart(w[1].value) }},
		{words(atHour, numeral|clockTime, filler, dayPart), func(w []meaning) term { return clockOf(w[1]).inPart(w[3].value) }},
		{words(atHour, numeral, hourWord, filler, dayPart), func(w []meaning) term { return clockOf(w[1]).inPart(w[4].value) }},

		{words(dayPart, atHour, numeral|clockTime), func(w []meaning) term { return clockOf(w[2]).afterPart(w[0].value) }},
		{words(dayPart, atHour, numeral, hourWord), func(w []meaning) term { return clockOf(w[2]).afterPart(w[0].value) }},
		{words(article, dayPart, atHour, numeral|clockTime), func(w []meaning) term { return clockOf(w[3]).afterPart(w[1].value) }},
		{words(article, dayPart, atHour, numeral, hourWord), func(w []meaning) term { return clockOf(w[3]).afterPart(w[1].value) }},
	}
}

// clockOf returns the time that a word gives, in full or as an hour.
func clockOf(w meaning) clock {
	if w.kind == clockTime {
		return *w.token.clock
	}
	return clock{hour: w.value, precision: hour, half: halfOfHour(w.token.text)}
}

// ifSingular accepts only one o'clock, the one hour that takes "à" instead of "às".
func (c clock) ifSingular() term {
	if c.hour != 1 {
		return term{}
	}
	return c.term()
}

// afterPart reads "à tarde às 3". It never returns the zero term, or "às" would be taken for the link of a range.
func (c clock) afterPart(start int) term {
	if t := c.inPart(start); t.exists() {
		return t
	}
	t := invalidTerm(c.precision, errHalfOfDay())
	t.cycle = day
	return t
}

// asRestOfDay reads "ontem depois das 18h" and "hoje antes das 9", which stay inside their day.
func (p phrase) asRestOfDay() resolver {
	for _, s := range p.splits(since | after | before) {
		for _, date := range s.left.operands() {
			for _, at := range s.right.operands() {
				if t := restOfDay(at, s.word.kind).within(date); t.exists() && !t.weak {
					return bounded(t, wholeSpan)
				}
			}
		}
	}
	return nil
}

func restOfDay(at term, side kind) term {
	if at.cycle != day {
		return term{}
	}
	return term{cycle: day, at: func(ref time.Time) (span, error) {
		rest := day.around(ref, 0)
		s, err := at.at(ref)
		switch side {
		case before:
			rest.to = s.start()
		case after:
			rest.from = s.end()
		default:
			rest.from = s.start()
		}
		return rest, err
	}}
}
