package dates

import "time"

// timeOfDayRules read parts of a day and readings of the clock.
func timeOfDayRules() []rule {
	onTheHour := func(w meaning) clock { return clock{hour: w.value, precision: hour} }
	return []rule{
		{words(dayPart), func(w []meaning) term { return partOfDay(w[0].value) }},
		{words(article, dayPart), func(w []meaning) term { return partOfDay(w[1].value) }},
		{words(this, dayPart), func(w []meaning) term { return partOfDay(w[1].value).within(shifted(day, 0)) }},
		{words(nearNight), func(w []meaning) term { return partOfDay(night).within(shifted(day, w[0].value)) }},

		{words(clockReading), func(w []meaning) term { return w[0].token.clock.term() }},
		{words(atHour, clockReading), func(w []meaning) term { return w[1].token.clock.term() }},
		{words(namedHour), func(w []meaning) term { return onTheHour(w[0]).term() }},
		{words(atHour, numeral), func(w []meaning) term { return onTheHour(w[1]).term() }},
		{words(atHour, numeral, hourWord), func(w []meaning) term { return onTheHour(w[1]).term() }},
		// Weak, because "em 3h" is not three o'clock.
		{words(numeral, hourMark), func(w []meaning) term { return onTheHour(w[0]).term().weakened() }},

		{words(numeral, meridiem), func(w []meaning) term { return onTheHour(w[0]).inPart(w[1].value) }},
		{words(clockReading, meridiem), func(w []meaning) term { return w[0].token.clock.inPart(w[1].value) }},
		{words(atHour, numeral, filler, dayPart), func(w []meaning) term { return onTheHour(w[1]).inPart(w[3].value) }},
		{words(atHour, numeral, hourWord, filler, dayPart), func(w []meaning) term { return onTheHour(w[1]).inPart(w[4].value) }},
		{words(atHour, clockReading, filler, dayPart), func(w []meaning) term { return w[1].token.clock.inPart(w[3].value) }},
	}
}

func partOfDay(start int) term {
	return always(none, day, func(ref time.Time) span { return hoursFrom(ref, start, partLength) })
}
