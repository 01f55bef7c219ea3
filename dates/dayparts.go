package dates

import "time"

// The parts of a day that have no agreed hours.
const (
	early = iota
	earlyMorning
	breakfast
	lunch
	afternoonSnack
	dusk
	nightfall
	dinner
	lateNight
	deadOfNight
	officeHours
	startOfWork
	endOfWork
	endOfDay
)

// looseHours has four hours for each: its generous start, the start and end of what people mostly mean, and its generous end.
var looseHours = [...][4]int{
	early:          {0, 7, 9, 12},
	earlyMorning:   {4, 6, 8, 10},
	breakfast:      {5, 7, 8, 10},
	lunch:          {11, 12, 13, 15},
	afternoonSnack: {14, 16, 17, 18},
	dusk:           {15, 17, 18, 20},
	nightfall:      {17, 18, 19, 21},
	dinner:         {18, 19, 20, 23},
	lateNight:      {21, 22, 24, 27},
	deadOfNight:    {22, 24, 27, 29},
	officeHours:    {7, 8, 18, 19},
	startOfWork:    {6, 8, 9, 11},
	endOfWork:      {16, 17, 18, 20},
	endOfDay:       {16, 18, 24, 24},
}

// sectionHours is looseHours for the start, middle and end of a part of the day, counted from that part's first hour.
var sectionHours = [3][4]int{start: {-1, 0, 2, 3}, middle: {1, 3, 4, 5}, end: {3, 5, 6, 8}}

// dayPartRules read "à tarde", "na hora do almoço" and "no fim da manhã".
func dayPartRules() []rule {
	either := func(w meaning) term {
		if w.kind == dayPart {
			return partOfDay(w.value)
		}
		return loosePartOfDay(0, looseHours[w.value])
	}
	const part = dayPart | loosePart
	return []rule{
		{words(part), func(w []meaning) term { return either(w[0]) }},
		{words(article, part), func(w []meaning) term { return either(w[1]) }},
		{words(this, dayPart), func(w []meaning) term { return simpleTerm(none, none, thisNight).unless(w[1].token.text != "noite") }},
		{words(this, part), func(w []meaning) term { return either(w[1]).within(shifted(day, 0)) }},
		{words(section, filler, dayPart), func(w []meaning) term { return loosePartOfDay(w[2].value, sectionHours[w[0].value]) }},
		{words(section, this, dayPart), func(w []meaning) term {
			return loosePartOfDay(w[2].value, sectionHours[w[0].value]).within(shifted(day, 0))
		}},
	}
}

// partOfDay is the madrugada, manhã, tarde or noite that starts at that hour.
func partOfDay(first int) term {
	return simpleTerm(none, day, func(ref time.Time) span { return hoursFrom(ref, first, partLength) })
}

func loosePartOfDay(first int, hours [4]int) term {
	return simpleTerm(none, day, func(ref time.Time) span {
		likely, generous := hoursFrom(ref, first+hours[1], hours[2]-hours[1]), hoursFrom(ref, first+hours[0], hours[3]-hours[0])
		likely.vague = hours[2]-hours[1] <= partLength // "depois do expediente" does not start with the working day
		return likely.widenedTo(generous.from, generous.to)
	})
}

// thisNight is today's evening once that has begun. Until then it is the night that is passing or has just passed.
func thisNight(now time.Time) span {
	if now.Hour() >= night {
		return hoursFrom(now, night, partLength)
	}
	s := hoursFrom(now, night-24, 2*partLength)
	s.vague, s.note = true, "The night that began yesterday evening."
	return s
}
