package dates

import (
	"slices"
	"time"

	"wamcp/domain"
)

// A resolver gives the period that an understood text means at a moment. With an error, the period means nothing.
type resolver func(now time.Time) (domain.Period, error)

// resolver returns the first form of period that fits the whole of p, or nil.
// Forms with one term come first: "antes de ontem" is a day, and "desde ontem à noite" is not a range.
func (p phrase) resolver() resolver {
	for _, form := range []func() resolver{p.asAllTime, p.asLength, p.asTerm, p.asBeyond, p.asOpenEnded, p.asRange, p.asRestOfDay, p.asAroundRange} {
		if resolve := form(); resolve != nil {
			return resolve
		}
	}
	return nil
}

func (p phrase) asAllTime() resolver {
	_, whole := p.match(allTime)
	_, afterFiller := p.match(filler, allTime)
	if !whole && !afterFiller {
		return nil
	}
	return func(time.Time) (domain.Period, error) { return domain.Period{}, nil }
}

// asLength reads "7d" and "24 horas". No word may come before: "em 3 dias" looks forward. "2 trimestre" is a term.
func (p phrase) asLength() resolver {
	if w, ok := p.match(article, length); ok && w[0].token.text == "a" && w[1].amount.unit >= day && !w[1].amount.numbered {
		return wholeOf(w[1].amount.ago()) // "há" is often typed as "a"
	}
	if w, ok := p.match(count, workingDay); ok && w[1].value == plural {
		return wholeOf(lastWorkingDays(w[0].value))
	}
	w, ok := p.match(length)
	if !ok || w[0].amount.numbered {
		return nil
	}
	return wholeOf(w[0].amount.untilNow())
}

// asBeyond reads "há mais de 90 dias" and "menos de 2 horas atrás".
func (p phrase) asBeyond() resolver {
	p = p.trimmed()
	w, ok := p.match(beyond, length, agoAfter)
	for _, rest := range p.skip(agoBefore) {
		if !ok {
			w, ok = rest.match(beyond, length)
		}
	}
	if !ok {
		return nil
	}
	a := w[1].amount
	return func(now time.Time) (domain.Period, error) {
		if w[0].value > 0 {
			return span{to: a.unit.back(now, a.low, 0).from, vague: a.vague}.period(), nil
		}
		return span{from: a.unit.back(now, a.high, 0).from, to: a.unit.through(now, 1).to, vague: a.vague}.period(), nil
	}
}

func (p phrase) asTerm() resolver {
	terms := p.operands()
	if i := slices.IndexFunc(terms, func(t term) bool { return !t.weak }); i >= 0 {
		return wholeOf(terms[i])
	}
	return nil
}

func (p phrase) asOpenEnded() resolver {
	for word, rest := range p.skip(since | after | until | before) {
		if resolve := rest.openEnded(word.kind); resolve != nil {
			return resolve
		}
	}
	return p.openEnded(onwards)
}

// openEnded reads p as what follows "desde", "até" and so on, or as a phrase that ends in "em diante".
func (p phrase) openEnded(side kind) resolver {
	var terms []term
	switch side {
	case since, onwards:
		for _, s := range p.endings(onwards) {
			terms = append(terms, s.left.operandsAt(start)...)
		}
		if side == since {
			terms = append(terms, p.operandsAt(start)...)
		}
	case before:
		terms = p.operandsAt(start)
	default:
		terms = p.operandsAt(end)
	}
	t := firstComplete(terms)
	if !t.exists() {
		return nil
	}
	choose := t.asStart
	if side == until || side == before {
		choose = t.asEnd
	}
	return bounded(choose, func(s span) span {
		switch side {
		case until:
			return span{to: s.end()}
		case before:
			return span{to: s.before()}
		case after:
			return span{from: s.after()}
		}
		return span{from: s.start()}
	})
}

// bounded resolves to the bounds of the occurrence that choose gives.
func bounded(choose func(now time.Time) (span, error), bounds func(span) span) resolver {
	return func(now time.Time) (domain.Period, error) {
		s, err := choose(now)
		if err == nil && s.from.Year() < firstYear {
			err = errYear()
		}
		return bounds(s).readAs(s).period(), err
	}
}

func wholeOf(t term) resolver { return bounded(t.likeliest, func(s span) span { return s }) }

// operands returns the readings of p as a whole period or as one end of it, where it may start with an article.
func (p phrase) operands() []term {
	found := slices.Clone(p.readings())
	for _, rest := range p.skip(article | filler) {
		found = append(found, rest.readings()...)
		for _, rest := range rest.skip(article) {
			found = append(found, rest.readings()...)
		}
	}
	return found
}

// operandsAt returns the readings of p as the start or the end of a period.
func (p phrase) operandsAt(edge int) []term { return append(p.edgeOperands(edge), p.operands()...) }

// edgeOperands reads "o início de março" and "o fim do mês" as the whole month, for where only that edge of it is used.
func (p phrase) edgeOperands(edge int) (found []term) {
	if p.trimmed().startsWith(weekendName) {
		return nil
	}
	for word, rest := range p.trimmed().skip(section) {
		if word.value != edge {
			continue
		}
		found = append(found, rest.readings()...)
		if w, ok := rest.trimmed().match(unitName); ok {
			found = append(found, unnamedFrame(unit(w[0].value)))
		}
	}
	return found
}

// unnamedFrame is the unit of "o início do mês" or "o fim do ano". In a range, the other end may say which it is.
func unnamedFrame(u unit) term {
	if u <= day {
		return shifted(u, 0)
	}
	return anyWhole(u)
}
