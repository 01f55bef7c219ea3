package dates

import (
	"time"

	"wamcp/domain"
)

const generousNote = "The words are vague, so the range is generous."

// holidaySeason is the days on each side of a holiday that "na época do Natal" takes in.
const holidaySeason = 10

// roughly widens t, for "lá pra agosto" and "por volta das 15h". A term that is vague already stays as it is,
// unless it is a holiday: "época do carnaval" is more than Carnival.
func roughly(t term) term {
	return t.mapped(none, func(s span) span {
		from, to := withMargin(s.from, s.to)
		switch {
		case t.isHoliday:
			from, to = day.around(s.from, -holidaySeason).from, day.around(s.last(), holidaySeason).to
		case s.vague:
			return s
		}
		if s.half == halfUnknown && s.from.Hour() <= morning { // "lá pelas 3" is seldom at night
			to = to.Add(12 * time.Hour)
		}
		s.vague = true
		wide := s.widenedTo(from, to)
		if t.cycle != day {
			wide.begins = s.from
		}
		return wide
	})
}

// withMargin adds an hour on each side of a part of a day, and to longer stretches half their length, but 3 days at least.
func withMargin(from, to time.Time) (time.Time, time.Time) {
	days := int(to.Sub(from).Round(24*time.Hour) / (24 * time.Hour))
	if days == 0 {
		return from.Add(-time.Hour), to.Add(time.Hour)
	}
	margin := min(max(3, days/2), 183)
	return day.around(from, -margin).from, day.around(to.Add(-time.Second), margin).to
}

// addAround adds the readings of p that have "mais ou menos" or the like before or after them.
func (set *termSet) addAround(p phrase) {
	var terms []term
	for _, rest := range p.skip(about) {
		terms = append(terms, rest.operands()...)
	}
	for _, s := range p.endings(about) {
		terms = append(terms, s.left.readings()...)
	}
	for _, t := range terms {
		set.add(roughly(t))
	}
}

// asAroundRange reads "mais ou menos de 1 a 5 de março".
func (p phrase) asAroundRange() resolver {
	for _, s := range p.splits(about) {
		var resolve resolver
		if s.left.empty() {
			resolve = s.right.asRange()
		} else if s.right.empty() {
			resolve = s.left.asRange()
		}
		if resolve == nil {
			continue
		}
		return func(now time.Time) (domain.Period, error) {
			period, err := resolve(now)
			if err == nil {
				err = check(period.From, period.To, now)
			}
			period.From, period.To = withMargin(period.From, period.To)
			period.Approximate = true
			return period, err
		}
	}
	return nil
}
