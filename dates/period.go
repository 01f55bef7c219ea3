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
	for _, form := range []func() resolver{p.asAllTime, p.asLength, p.asTerm, p.asOpenEnded, p.asRange, p.asRestOfDay} {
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
	w, ok := p.match(count, unitsName)
	if !ok || numberedPart(w[1], w[0]).exists() {
		return nil
	}
	return bounded(lastUnits(w[0].value, unit(w[1].value)), wholeSpan)
}

func (p phrase) asTerm() resolver {
	terms := p.operands()
	if i := slices.IndexFunc(terms, func(t term) bool { return !t.weak }); i >= 0 {
		return bounded(terms[i], wholeSpan)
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
			terms = append(terms, s.left.operandsAt(startOf)...)
		}
		if side == since {
			terms = append(terms, p.operandsAt(startOf)...)
		}
	case until:
		terms = p.operandsAt(endOf)
	default:
		terms = p.operands()
	}
	t := firstComplete(terms)
	if !t.exists() {
		return nil
	}
	return bounded(t, func(s span) domain.Period {
		switch side {
		case until:
			return domain.Period{To: s.end()}
		case before:
			return domain.Period{To: s.start()}
		case after:
			return domain.Period{From: s.end()}
		}
		return domain.Period{From: s.start()}
	})
}

// bounded resolves to the latest occurrence of t, which bounds turns into a period.
func bounded(t term, bounds func(span) domain.Period) resolver {
	return func(now time.Time) (domain.Period, error) {
		s, err := t.latest(now)
		if err == nil && s.from.Year() < firstYear {
			err = errYear()
		}
		return bounds(s), err
	}
}

func wholeSpan(s span) domain.Period { return domain.Period{From: s.from, To: s.to} }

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

// operandsAt also reads "o início de março" and "o fim do mês", where only that edge of the term is used.
func (p phrase) operandsAt(edge kind) []term {
	found := p.operands()
	for _, rest := range p.trimmed().skip(edge) {
		found = append(found, rest.readings()...)
		if w, ok := rest.trimmed().match(unitName); ok {
			found = append(found, shifted(unit(w[0].value), 0))
		}
	}
	return found
}
