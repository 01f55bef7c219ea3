package dates

import (
	"slices"
	"sync"
	"time"
)

// A rule turns words of certain kinds into a term. build returns the zero term if the words do not fit after all.
type rule struct {
	pattern []kind
	build   func(words []meaning) term
}

func words(kinds ...kind) []kind { return kinds }

// The rules for periods and for moments to come, in order of preference.
var (
	pastRules = sync.OnceValue(func() []rule {
		return slices.Concat(relativeRules(), calendarRules(), edgeRules(month), edgeRules(year), numericRules(), timeOfDayRules())
	})
	futureRules = sync.OnceValue(func() []rule { return slices.Concat(upcomingRules(), pastRules()) })
)

// readings returns the terms that the whole of p can be, the likeliest first.
func (p phrase) readings() []term {
	key := [2]int{p.lo, p.hi}
	if known, ok := p.terms[key]; ok || p.empty() {
		return known
	}
	var found termSet
	for _, r := range p.rules {
		if matched, ok := p.match(r.pattern...); ok {
			found.add(r.build(matched))
		}
	}
	for i := p.lo + 1; i < p.hi; i++ {
		found.addNested(p.cut(i))
	}
	for _, s := range p.splits(mark) {
		found.addNested(s.left, s.right)
	}
	for label, rest := range p.skip(unitsName) {
		for _, t := range rest.readings() {
			found.add(labelled(unit(label.value), t))
		}
	}
	for _, rest := range p.skip(filler) {
		found.add(rest.readings()...)
	}
	for _, s := range p.endings(entire) {
		found.add(s.left.readings()...)
	}
	if _, isHour := p.match(atHour, numeral); isHour { // "segunda das 9" is not Monday the 9th
		found = slices.DeleteFunc(found, func(t term) bool { return t.cycle != day })
	}
	p.terms[key] = found
	return found
}

// A termSet holds the first term of each shape. Later ones would combine in the same ways and never be chosen.
type termSet []term

func (set *termSet) add(terms ...term) {
	for _, t := range terms {
		sameShape := func(other term) bool { return other.grain == t.grain && other.cycle == t.cycle && other.weak == t.weak }
		if t.exists() && !slices.ContainsFunc(*set, sameShape) {
			*set = append(*set, t)
		}
	}
}

// addNested adds what two adjacent phrases mean together, in either order: "3 de março", "March 3", "sexta, 13/03".
func (set *termSet) addNested(left, right phrase) {
	for _, a := range left.readings() {
		for _, b := range right.readings() {
			set.add(a.within(b), b.within(a))
			if !b.weak || right.trimmed() == right { // "segunda de 9 a 12" is not Monday the 9th
				set.add(b.fallingOn(a))
			}
			if a.cycle != month { // "segundo domingo" is not Sunday the 2nd
				set.add(a.fallingOn(b))
			}
		}
	}
}

// labelled reads a unit in front of a term: "dia 12", "ano de 2025", "semana de 10 de março".
func labelled(label unit, t term) term {
	switch {
	case label == t.grain && label >= day && (!t.weak || t.cycle != none):
		t.weak = false
		return t
	case label == week && t.grain == day && !t.weak && t.cycle != week:
		return term{grain: week, cycle: t.cycle, at: func(ref time.Time) (span, error) {
			s, err := t.at(ref)
			itsWeek := week.around(s.from, 0)
			itsWeek.conflict = s.conflict
			return itsWeek, err
		}}
	}
	return term{}
}
