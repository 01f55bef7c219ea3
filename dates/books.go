package dates

import "time"

// bookRules read the periods of an office's books: "competência 11/26", "último exercício", "3º e 4º trimestres".
// A label before a month or a year written in full is read by addLabelled.
func bookRules() []rule {
	const dated = twoDigits | fourDigits
	ofMonth := func(label meaning, t term) term { return t.unless(unit(label.value) != month) }
	return []rule{
		{words(this, bookUnit), func(w []meaning) term { return shifted(unit(w[1].value), 0) }},
		{words(bookUnit, this), func(w []meaning) term { return shifted(unit(w[0].value), 0) }},
		{words(previous|rolling, bookUnit), func(w []meaning) term { return shifted(unit(w[1].value), -1) }},
		{words(bookUnit, previous), func(w []meaning) term { return shifted(unit(w[0].value), -1) }},
		{words(bookUnit, beforePrevious), func(w []meaning) term { return shifted(unit(w[0].value), -2) }},

		{words(bookUnit|unitName, numeral), func(w []meaning) term { return ofMonth(w[0], partOfYear(month, w[1].value)) }},
		{words(bookUnit|unitName, numeral, mark, dated), func(w []meaning) term {
			isRange := w[2].token.text == tightHyphen && w[3].value <= 12 // "competência 10-12" is not of 2012
			return ofMonth(w[0], monthAndYear(w[1], w[3])).unless(isRange)
		}},
		{words(bookUnit, monthName, twoDigits), func(w []meaning) term { return ofMonth(w[0], monthAndYear(w[1], w[2])) }},
		{words(bookUnit, twoDigits), func(w []meaning) term { return inBooks(w[0], numberedYear(w[1])) }},
		{words(bookUnit, of, twoDigits), func(w []meaning) term { return inBooks(w[0], numberedYear(w[2])) }},
		{words(bookUnit, numeral, rangeTo, numeral, mark, dated), func(w []meaning) term {
			return ofMonth(w[0], partsOfYear(month, w[1], w[2], w[3]).within(numberedYear(w[5])))
		}},
		{words(bookUnit, numeral, rangeTo|and, numeral), func(w []meaning) term {
			return ofMonth(w[0], partsOfYear(month, w[1], w[2], w[3])).unless(w[2].token.text == "/")
		}},
		{words(bookUnit, numeral, numeral, and, numeral), func(w []meaning) term { return ofMonth(w[0], monthsInARow(w[1], w[2], w[4])) }},
		{words(monthName, monthName, and|or, monthName), func(w []meaning) term { return monthsInARow(w[0], w[1], w[3]) }},
		// "dez jan" is the 10th, and does not fit.
		{words(monthName, monthName), func(w []meaning) term { return monthsInARow(w...) }},

		{words(ordinal|numeral, rangeTo|and|or, ordinal|numeral, unitsName|unitLetter), func(w []meaning) term {
			return partsOfYear(unit(w[3].value), w[0], w[1], w[2]).unless(!numberedPart(w[3], w[2]).exists())
		}},
	}
}

// inBooks is t under the label "competência" or "exercício", which has to be its unit.
func inBooks(label meaning, t term) term {
	if t.weak || t.grain != unit(label.value) {
		return term{}
	}
	if t.grain == year && label.token.text == "exercicio" {
		return t.noted("The calendar year of that number. An income tax return's exercício covers the year before.")
	}
	return t
}

// partsOfYear reads "1º ao 3º" before the name of a unit, as a range that is kept inside one year.
func partsOfYear(u unit, first, link, last meaning) term {
	return term{cycle: year, at: func(ref time.Time) (span, error) {
		a, err := partOfYear(u, first.value).at(ref)
		if err != nil {
			return span{}, err
		}
		b, err := partOfYear(u, last.value).at(ref)
		switch {
		case err != nil:
			return span{}, err
		case link.kind == and && last.value != first.value+1:
			return span{}, errSeparate()
		case link.kind != or && last.value < first.value:
			return span{}, errReversed()
		}
		s := a.hull(b)
		s.vague = link.kind == or
		return s, nil
	}}
}

// monthsInARow reads a list such as "outubro, novembro e dezembro", which has to be one stretch of one year.
func monthsInARow(months ...meaning) term {
	for i, m := range months {
		if m.value != months[0].value+i {
			return term{}
		}
	}
	return partsOfYear(month, months[0], meaning{sense: sense{kind: rangeTo}}, months[len(months)-1])
}

// addShortYear adds the readings of p that end in a year of two digits, where no day could be meant: "4T26", "Natal de 25".
func (set *termSet) addShortYear(p phrase) {
	for _, s := range p.endings(twoDigits) {
		named := []phrase{s.left}
		for _, link := range s.left.endings(of | mark) {
			named = append(named, link.left)
		}
		for _, name := range named {
			for _, t := range name.readings() {
				if !t.weak && (t.grain > month || t.isHoliday) {
					set.add(t.within(numberedYear(s.word)))
				}
			}
		}
	}
}

// shortYearOr reads "11/26" and "nov-26" as a month if the year is a recent one. Otherwise they are likelier to be
// a date in American order, and the answer is the refusal.
func shortYearOr(refusal error, m, y meaning) term {
	t := monthAndYear(m, y)
	return term{grain: month, fixed: t.fixed, at: func(now time.Time) (span, error) {
		s, err := t.at(now)
		if age := now.Year() - s.from.Year(); err == nil && (age > 5 || age < -1) {
			return span{}, refusal
		}
		return s, err
	}}
}
