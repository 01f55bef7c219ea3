package dates

import "time"

// edgeRules read the first or last units of a month or a year: "último dia de março", "primeiros 10 dias de 2025".
func edgeRules(frame unit) []rule {
	return []rule{
		{words(leadingUnits, unitName), func(w []meaning) term { return edge(frame, unit(w[1].value), 1, false) }},
		{words(leadingUnits, count, unitsName), func(w []meaning) term { return edge(frame, unit(w[2].value), w[1].value, false) }},
		{words(rolling, unitName), func(w []meaning) term { return edge(frame, unit(w[1].value), 1, true) }},
		{words(rolling, count, unitsName), func(w []meaning) term { return edge(frame, unit(w[2].value), w[1].value, true) }},
	}
}

// edge is the first or last n units of a frame. Weeks are left out: they do not line up with months or years.
func edge(frame, u unit, n int, last bool) term {
	if u < day || u == week || u >= frame {
		return term{}
	}
	t := term{cycle: frame, weak: true, at: func(ref time.Time) (span, error) {
		whole := frame.around(ref, 0)
		s := span{from: whole.from, to: u.around(whole.from, n).from}
		if last {
			s = span{from: u.around(whole.to, -n).from, to: whole.to}
		}
		if s.from.Before(whole.from) || s.to.After(whole.to) {
			return span{}, errImpossible("the month or year is shorter than the %d parts asked of it", n)
		}
		return s, nil
	}}
	if n == 1 {
		t.grain = u
	}
	return t
}
