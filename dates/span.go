package dates

import (
	"cmp"
	"time"

	"wamcp/domain"
)

// A span is the stretch of time from from up to, and not including, to.
type span struct {
	from, to time.Time
	// instant is set if the text names a moment. At the end of a range, "14h" is 14:00 rather than that whole hour.
	instant time.Time
	// half says how the text shows whether instant is before or after noon.
	half half
	// conflict is the error to give if this span turns out to be the one meant.
	conflict error

	// vague is set if the bounds are a generous guess, and note names a convention that they rest on.
	vague bool
	note  string
	// core is what people mostly mean, if the span has been widened around it.
	core *span
	// begins is when the span counts as begun, if that is later than its start: "lá pra agosto" has not begun in July.
	begins time.Time
}

// start is where a range that begins with s begins.
func (s span) start() time.Time {
	if s.instant.IsZero() {
		return s.from
	}
	return s.instant.Truncate(time.Second)
}

// end is where a range that runs through s ends.
func (s span) end() time.Time {
	if s.instant.IsZero() {
		return s.to
	}
	return roundUp(s.instant)
}

// last is the last second of s.
func (s span) last() time.Time { return s.to.Add(-time.Second) }

func (s span) hasBegun(now time.Time) bool { return !s.start().After(now) && !s.begins.After(now) }

// touches reports whether next starts where s ends, or for vague spans, inside it.
func (s span) touches(next span) bool {
	return s.to.Equal(next.from) || (s.vague || next.vague) && !next.from.After(s.to) && !next.from.Before(s.from)
}

// proper is s without the margins that generosity gave it.
func (s span) proper() span {
	if s.core == nil {
		return s
	}
	return *s.core
}

// before is where "antes de" s stops. If even its core is vague, the time before it may run through that core.
func (s span) before() time.Time {
	if s.core != nil && s.core.vague {
		return s.core.end()
	}
	return s.proper().start()
}

// after is where "depois de" s starts, as generously.
func (s span) after() time.Time {
	if s.core != nil && s.core.vague {
		return s.core.start()
	}
	return s.proper().end()
}

// widenedTo returns a vague span with those bounds, whose core is s.
func (s span) widenedTo(from, to time.Time) span {
	return span{from: from, to: to, conflict: s.conflict, vague: true, note: s.note, core: &s}
}

// hull returns the shortest span that holds both. The zero span holds nothing.
func (s span) hull(other span) span {
	if s.from.IsZero() {
		return other
	}
	return span{from: earlier(s.from, other.from), to: later(s.to, other.to)}.readAs(s).readAs(other)
}

// readAs returns s with what is to be said about the reading of source, from which s was worked out.
func (s span) readAs(source span) span {
	s.vague = s.vague || source.vague
	s.note = cmp.Or(s.note, source.note)
	s.conflict = cmp.Or(s.conflict, source.conflict)
	return s
}

func (s span) period() domain.Period {
	return domain.Period{From: s.from, To: s.to, Approximate: s.vague, ReadAs: s.note}
}

// roundUp gives the whole second for an exclusive end, so that a message of this very second is inside it.
func roundUp(t time.Time) time.Time {
	return t.Add(time.Second - 1).Truncate(time.Second)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
