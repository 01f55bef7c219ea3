package dates

import "time"

// An amount is a length of time in words: "3 dias", "meia hora", "uns 2 ou 3 meses", "algumas semanas".
type amount struct {
	low, high int
	unit      unit
	vague     bool
	// halved is set for "meia hora" and the like, which are exact as a length, but nobody means the one minute by "há meia hora".
	halved bool
	// numbered is set if the words may be a part of the year instead: "2 trimestre".
	numbered bool
}

// The number of each unit that "alguns" stands for at most.
var fewOf = [year + 1]int{second: 60, minute: 20, hour: 6, day: 7, week: 5, fortnight: 3,
	month: 6, bimester: 3, quarter: 4, fourMonths: 3, semester: 4, year: 4}

// halves gives half of a unit in a smaller one.
var halves = [year + 1]amount{hour: {low: 30, unit: minute}, day: {low: 12, unit: hour}, month: {low: 15, unit: day}, year: {low: 6, unit: month}}

func exactly(n int, u unit) amount { return amount{low: n, high: n, unit: u} }

func someOf(u unit) amount { return amount{low: 1, high: fewOf[u], unit: u, vague: true} }

// andAHalf is n and a half of u. Its unit is none if nobody halves u.
func andAHalf(n int, u unit) amount {
	a := exactly((2*n+1)*halves[u].low, halves[u].unit)
	a.halved = true
	return a
}

func (a amount) loosely() amount {
	a.vague = true
	return a
}

// An amountRule turns words of certain kinds into an amount.
type amountRule struct {
	pattern []kind
	build   func(words []meaning) amount
}

func amountRules() []amountRule {
	either := func(a, b, name meaning) amount {
		return amount{low: min(a.value, b.value), high: max(a.value, b.value), unit: unit(name.value), vague: true}
	}
	return []amountRule{
		{words(count, unitsName), func(w []meaning) amount {
			a := exactly(w[0].value, unit(w[1].value))
			a.numbered = numberedPart(w[1], w[0]).exists()
			return a
		}},
		{words(few, unitsName), func(w []meaning) amount { return someOf(unit(w[1].value)) }},
		{words(halfUnit, unitName), func(w []meaning) amount {
			if unit(w[1].value) == day { // "meio dia" is noon
				return amount{}
			}
			return andAHalf(0, unit(w[1].value))
		}},
		{words(halfUnit, mark, hourWord), func([]meaning) amount { return andAHalf(0, hour) }},
		{words(unitName, and, halfUnit), func(w []meaning) amount { return andAHalf(1, unit(w[0].value)) }},
		{words(count, unitsName, and, halfUnit), func(w []meaning) amount { return andAHalf(w[0].value, unit(w[1].value)) }},
		{words(count, unitsName, and, few), func(w []meaning) amount { return exactly(w[0].value, unit(w[1].value)).loosely() }}, // um mês e pouco
		{words(count, or, count, unitsName), func(w []meaning) amount { return either(w[0], w[2], w[3]) }},
		{words(count, unitsName, or, count), func(w []meaning) amount { return either(w[0], w[3], w[1]) }},
		{words(about, count, rangeTo, count, unitsName), func(w []meaning) amount { return either(w[1], w[3], w[4]) }},
		{words(about, count, count, unitsName), func(w []meaning) amount { return either(w[1], w[2], w[3]) }},
		{words(about, length), func(w []meaning) amount { return w[1].amount.loosely() }},
		{words(about, of, length), func(w []meaning) amount { return w[2].amount.loosely() }},
	}
}

// longestAmount is the most tokens that an amount may have.
const longestAmount = 10

// findAmounts gives each amount in s a meaning of the kind length. It works from the end, since one amount may hold another.
func (s *sentence) findAmounts() {
	rules := amountRules()
	for lo := len(s.tokens) - 2; lo >= 0; lo-- {
		for hi := lo + 2; hi <= min(lo+longestAmount, len(s.tokens)); hi++ {
			for _, r := range rules {
				w, ok := phrase{s, lo, hi}.match(r.pattern...)
				if !ok {
					continue
				}
				if a := r.build(w); a.unit != none {
					s.meanings[lo] = append(s.meanings[lo], meaning{sense: sense{kind: length}, token: s.tokens[lo], length: hi - lo, amount: a})
					break
				}
			}
		}
	}
}

// ago is the time that lies a before now.
func (a amount) ago() term {
	if !a.vague && !a.halved {
		return ago(a.low, a.unit)
	}
	return simpleTerm(none, none, func(now time.Time) span {
		likely := span{from: a.unit.back(now, a.high, 0).from, to: a.unit.back(now, a.low, 0).to, vague: true}
		to := earlier(a.unit.back(now, a.low, 1).to, a.unit.through(now, 1).to)
		return likely.widenedTo(a.unit.back(now, a.high, -1).from, to)
	})
}

// untilNow is the time of length a that ends now.
func (a amount) untilNow() term {
	if !a.vague {
		return lastUnits(a.low, a.unit)
	}
	return simpleTerm(none, none, func(now time.Time) span {
		return span{from: a.unit.back(now, a.high, -1).from, to: a.unit.through(now, 1).to, vague: true}
	})
}

// back returns the day, or for shorter units the instant, that lies n units before now. With a side of -1 or 1 it is
// earlier or later by what "uns n" may be off: a third, but at least a whole unit, or half of one if n is 1.
func (u unit) back(now time.Time, n, side int) span {
	margin := func(size, least int) int {
		if n == 1 {
			return side * max(least, (size+1)/2)
		}
		return side * max(least, size, (n*size+2)/3)
	}
	if u < day {
		seconds := margin(int(durationOf[u]/time.Second), 15*60)
		at := roundUp(u.add(now, -n)).Add(time.Duration(seconds) * time.Second)
		return span{from: at, to: at}
	}
	return day.around(u.add(now, -n), margin(daysIn[u]+31*monthsIn[u], 2))
}
