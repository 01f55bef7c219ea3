package dates

import (
	"slices"
	"sync"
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
		rules := slices.Concat(relativeRules(), workdayRules(), calendarRules(), holidayRules(), bookRules())
		for _, frame := range frames {
			rules = append(rules, edgeRules(frame)...)
		}
		return slices.Concat(rules, numericRules(), dayPartRules(), timeOfDayRules())
	})
	futureRules = sync.OnceValue(func() []rule { return slices.Concat(upcomingRules(), pastRules()) })
)

// readings returns the terms that the whole of p can be, the likeliest first.
func (p phrase) readings() []term {
	key := [2]int{p.lo, p.hi}
	if known, ok := p.terms[key]; ok || p.empty() || p.breaksDate() {
		return known
	}
	var found termSet
	for _, r := range p.rules {
		if matched, ok := p.match(r.pattern...); ok {
			found.add(r.build(matched))
		}
	}
	found.addIdioms(p)
	found.addNearby(p)
	found.addAround(p)
	for i := p.lo + 1; i < p.hi; i++ {
		if !p.isInsideName(i) {
			found.addInAnyFrame(p.cut(i))
			found.addNested(p.cut(i))
		}
	}
	for _, s := range p.splits(mark) {
		if !s.joinsMonths() {
			found.addNested(s.left, s.right)
		}
	}
	found.addShortYear(p)
	found.addLabelled(p)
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

// isInsideName reports whether a cut before the token at i would break up a name: "noite de Natal" is the 24th,
// and "fim de semana" is not the end of a week.
func (p phrase) isInsideName(i int) bool {
	for first := p.lo; first < i; first++ {
		_, from := p.cut(first)
		for _, rest := range from.skip(weekendName | holidayName | loosePart) {
			if rest.lo > i {
				return true
			}
		}
	}
	return false
}

// joinsMonths reports whether the mark of s comes between a month and what is not its day: "set/26", "jan-dez".
func (s split) joinsMonths() bool {
	isYear := s.right.startsWith(twoDigits) && s.word.token.text != looseDash
	return len(s.left.endings(monthName)) > 0 && (isYear || s.right.startsWith(monthName))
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
	_, isNumbered := left.trimmed().match(bookUnit|unitsName, numeral)
	for _, a := range left.readings() {
		for _, b := range right.readings() {
			if isNumbered && b.weak && b.grain == day { // "competência 9, 11" is not 11 September
				continue
			}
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

// addLabelled adds the readings of p as a unit in front of a term: "dia 12", "competência de março", "semana do Natal".
func (set *termSet) addLabelled(p phrase) {
	for label, rest := range p.skip(unitsName | bookUnit) {
		for _, t := range rest.readings() {
			switch u := unit(label.value); {
			case label.kind == bookUnit:
				set.add(inBooks(label, t))
			case u == t.grain && u >= day && (!t.weak || t.cycle != none):
				set.add(t.completed())
			case u == week, u == month && t.isHoliday:
				set.add(u.holding(t))
			}
		}
	}
}
