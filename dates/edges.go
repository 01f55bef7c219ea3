package dates

import (
	"slices"
	"time"
)

// frames are the units whose parts have names: "o começo do mês", "o último dia do trimestre".
var frames = [...]unit{week, month, bimester, quarter, fourMonths, semester, year}

// edgeRules read the parts of a frame by their place in it: "último dia de março", "primeiros 10 dias de 2025",
// "segunda semana de dezembro", "meados de agosto". They are weak until a frame is named.
func edgeRules(frame unit) []rule {
	run := func(side, number, name meaning) term {
		first, last := 1, number.value
		if side.kind == rolling {
			first, last = -number.value, -1
		}
		return parts(frame, name, first, last)
	}
	const side, part = leadingUnits | rolling, unitsName | workingDay
	return []rule{
		{words(place, unitName|workingDay|weekdayName), func(w []meaning) term { return parts(frame, w[1], w[0].value, w[0].value) }},
		{words(place, weekendName), func(w []meaning) term {
			saturday := meaning{sense: sense{weekdayName, int(time.Saturday)}}
			return parts(frame, saturday, w[0].value, w[0].value).mapped(none, func(s span) span { return daysFrom(s.from, 0, 2) })
		}},
		{words(side, count, part), func(w []meaning) term { return run(w[0], w[1], w[2]) }},
		{words(count, side, part), func(w []meaning) term { return run(w[1], w[0], w[2]).unless(isPortugueseDos(w[0])) }},
		{words(side, unitsName), func(w []meaning) term {
			few := meaning{sense: sense{count, fewAtEdge[w[1].value]}}
			return run(w[0], few, w[1]).loosely().unless(!isPlural(w[1]) || few.value == 0 || frame < month)
		}},
		{words(place, rangeTo|and|or, place, part), func(w []meaning) term {
			isList := w[1].kind == and && w[2].value != w[0].value+1
			return parts(frame, w[3], w[0].value, w[2].value).unless(isList || w[0].value > w[2].value && w[2].value > 0)
		}},
		{words(section), func(w []meaning) term { return sectionOf(frame, w[0].value) }},
		{words(this, section, of, unitName), func(w []meaning) term { // neste fim de ano
			return term{at: sectionOf(frame, w[1].value).latest}.unless(unit(w[3].value) != frame || frame == week)
		}},
	}
}

// fewAtEdge is how many units "os primeiros dias" and the like are taken for.
var fewAtEdge = [year + 1]int{day: 10, week: 3, month: 3}

// parts runs from one place to another among the parts of a frame that name stands for. The last place is -1.
func parts(frame unit, name meaning, first, last int) term {
	u := unit(name.value)
	switch {
	case name.kind == workingDay:
		return nthWorkingDays(frame, first, last)
	case name.kind == weekdayName:
		return nthDays(frame, first, last, func(t time.Time) bool { return t.Weekday() == time.Weekday(name.value) }).unless(frame == week)
	case u < day || u >= frame || u > month && monthsIn[frame]%monthsIn[u] != 0:
		return term{}
	case u == week:
		return nthWeeks(frame, first, last)
	}
	t := term{cycle: frame, weak: true, at: func(ref time.Time) (span, error) {
		whole := frame.around(ref, 0)
		nth := func(n int) span {
			if n < 0 {
				return u.around(whole.to, n)
			}
			return u.around(whole.from, n-1)
		}
		s := span{from: nth(first).from, to: nth(last).to}
		if s.from.Before(whole.from) || s.to.After(whole.to) || !s.from.Before(s.to) {
			return span{}, errNoSuchPart(whole)
		}
		return s, nil
	}}
	if first == last {
		t.grain = u
	}
	return t
}

// nthDays is parts for the days of a frame that fit.
func nthDays(frame unit, first, last int, fits func(time.Time) bool) term {
	t := term{cycle: frame, weak: true, at: func(ref time.Time) (span, error) {
		whole := frame.around(ref, 0)
		var days []span
		for s := day.around(whole.from, 0); s.from.Before(whole.to); s = day.around(s.to, 0) {
			if fits(s.from) {
				days = append(days, s)
			}
		}
		index := func(n int) int {
			if n < 0 {
				return len(days) + n
			}
			return n - 1
		}
		i, j := index(first), index(last)
		if i < 0 || i > j || j >= len(days) {
			return span{}, errNoSuchPart(whole)
		}
		return span{from: days[i].from, to: days[j].to}, nil
	}}
	if first == last {
		t.grain = day
	}
	return t
}

// nthWeeks is parts for weeks, which do not line up with months. The first is both days 1 to 7 and the week that holds
// most of them, as far as that lies in the frame.
func nthWeeks(frame unit, first, last int) term {
	return term{cycle: frame, weak: true, at: func(ref time.Time) (span, error) {
		whole := frame.around(ref, 0)
		sevenDays := func(n int) span {
			if n < 0 {
				return daysFrom(whole.to, 7*n, 7)
			}
			return daysFrom(whole.from, 7*(n-1), 7)
		}
		var s span
		for _, days := range []span{sevenDays(first), sevenDays(last)} {
			if !days.from.Before(whole.to) || !days.to.After(whole.from) {
				return span{}, errNoSuchPart(whole)
			}
			s = s.hull(days).hull(week.around(day.add(days.from, 3), 0))
		}
		return span{from: later(s.from, whole.from), to: earlier(s.to, whole.to), vague: true}, nil
	}}
}

func errNoSuchPart(whole span) error {
	return refuse("Count again, or give the dates.", "impossible date: there is no such part of the time from %s to %s",
		whole.from.Format(time.DateOnly), whole.last().Format(time.DateOnly))
}

// The sections of a stretch of time.
const (
	start = iota
	middle
	end
)

// A sectioning divides a frame in steps. Each section has four marks: its generous start, the start and end of what
// people mostly mean, and its generous end. A mark past the frame's end is that end.
type sectioning struct {
	step  unit
	marks [3][4]int
}

var sectionings = [year + 1]sectioning{
	week:       {day, [3][4]int{{0, 0, 2, 3}, {1, 2, 3, 4}, {3, 4, 7, 7}}},
	month:      {day, [3][4]int{{0, 0, 5, 12}, {9, 14, 16, 21}, {19, 24, 31, 31}}},
	bimester:   {fortnight, [3][4]int{{0, 0, 1, 2}, {1, 2, 3, 3}, {2, 3, 4, 4}}},
	quarter:    {month, [3][4]int{{0, 0, 1, 1}, {1, 1, 2, 2}, {2, 2, 3, 3}}},
	fourMonths: {month, [3][4]int{{0, 0, 1, 2}, {1, 2, 3, 3}, {2, 3, 4, 4}}},
	semester:   {month, [3][4]int{{0, 0, 1, 2}, {1, 2, 4, 5}, {4, 5, 6, 6}}},
	year:       {month, [3][4]int{{0, 0, 2, 3}, {4, 5, 7, 8}, {9, 11, 12, 12}}},
}

// sectionOf is the start, middle or end of a frame.
func sectionOf(frame unit, which int) term {
	plan := sectionings[frame]
	return simpleTerm(none, frame, func(ref time.Time) span {
		whole := frame.around(ref, 0)
		mark := func(i int) time.Time {
			return earlier(plan.step.around(whole.from, plan.marks[which][i]).from, whole.to)
		}
		return span{from: mark(1), to: mark(2), vague: true}.widenedTo(mark(0), mark(3))
	}).weakened()
}

// addInAnyFrame adds the readings of left as a part of the frame that right names without saying which: "fim do mês".
// In October "o fim do ano" is last year's, though a generous reading of this year's has begun.
func (set *termSet) addInAnyFrame(left, right phrase) {
	w, ok := right.trimmed().match(unitName)
	if !ok || right.trimmed() == right || !slices.Contains(frames[:], unit(w[0].value)) {
		return
	}
	for _, t := range left.readings() {
		if t.cycle == unit(w[0].value) {
			t = t.completed().mapped(t.grain, func(s span) span {
				s.begins = s.proper().from
				return s
			})
			t.fixed[t.cycle] = true
			set.add(t)
		}
	}
}
