package dates

// addNearby adds the readings of p that are placed by another term: "véspera de Natal", "2 dias depois do dia 5",
// "fim de semana da Páscoa", "feriado de setembro".
func (set *termSet) addNearby(p phrase) {
	for word, rest := range p.skip(nearbyDay) {
		for _, t := range rest.operands() {
			set.add(t.moved(word.value, day))
		}
	}
	for _, rest := range p.skip(dayOff) {
		for _, t := range rest.readings() {
			set.add(daysOffIn(t))
		}
	}
	for _, rest := range p.skip(weekendName) {
		for _, t := range rest.readings() {
			set.add(weekendOf(t))
		}
	}
	for _, s := range p.splits(before | after) {
		n, u := s.left.distance()
		if s.word.kind == before {
			n = -n
		}
		// "2 dias antes de ontem" may count from the day that "antes de ontem" names.
		if _, isNear := s.right.trimmed().match(nearDay); n == 0 || isNear {
			continue
		}
		for _, t := range s.right.operands() {
			set.add(t.moved(n, u))
		}
	}
}

// distance reads p as "2 dias" or "semana". The number is zero if it is neither.
func (p phrase) distance() (int, unit) {
	if w, ok := p.match(count, unitsName); ok {
		return w[0].value, unit(w[1].value)
	}
	if w, ok := p.match(unitName); ok {
		return 1, unit(w[0].value)
	}
	for _, pattern := range [][]kind{{few}, {unitsName}, {few, unitsName}} { // "logo", "dias", "uns dias"
		if w, ok := p.match(pattern...); ok && (w[len(w)-1].kind == few || unit(w[len(w)-1].value) == day) {
			return 1, week
		}
	}
	return 0, none
}

// isOccasion reports whether t is a day or a holiday that other times can be counted from.
func (t term) isOccasion() bool { return !t.weak && (t.grain == day || t.isHoliday) }

// moved is the day n days after t, or before it if n is negative. "uma semana antes" may be one day or all seven,
// so for weeks and months it is all the time between.
func (t term) moved(n int, u unit) term {
	if !t.isOccasion() || u != day && u != week && u != month {
		return term{}
	}
	grain := none
	if u == day {
		grain = day
	}
	return t.mapped(grain, func(s span) span {
		own := s.proper()
		switch {
		case u == day && n < 0:
			return day.around(own.from, n)
		case u == day:
			return day.around(own.last(), n)
		case n < 0:
			return span{from: u.around(own.from, n).from, to: own.from, vague: true}
		default:
			return span{from: own.to, to: u.around(own.last(), n).to, vague: true}
		}
	})
}

// holding is the week or month that holds t. The week of a run of days, such as Carnival, holds them all.
func (u unit) holding(t term) term {
	if !t.isOccasion() || t.cycle == u {
		return term{}
	}
	if t.grain == day {
		return t.mapped(u, func(s span) span { return u.around(s.proper().from, 0) })
	}
	return t.mapped(none, func(s span) span { return u.around(s.proper().last(), 0).hull(s) })
}

// weekendOf is the weekend that holds t, or else the nearest one: the one before a Monday or Tuesday.
func weekendOf(t term) term {
	if !t.isOccasion() || t.cycle == week {
		return term{}
	}
	return t.mapped(none, func(s span) span {
		monday := week.around(day.add(s.proper().from, -2), 0).to
		return daysFrom(monday, -2, 2)
	})
}
