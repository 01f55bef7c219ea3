package chatfile

import (
	"cmp"
	"time"

	"wamcp/domain/service/importer/source"
)

const secondsPerDay = 24 * 60 * 60

// wall reads ts in the given order, as seconds since 1970 on the phone's clock.
// It reports false for a date or time that does not exist.
func (ts timestamp) wall(order source.DateOrder) (int64, bool) {
	day, month, year := ts.date[0], ts.date[1], ts.date[2]
	switch order {
	case source.MonthFirst:
		day, month = month, day
	case source.YearFirst:
		day, year = year, day
	}
	switch {
	case ts.yearFirst && order != source.YearFirst, ts.yearLast && order == source.YearFirst:
		return 0, false
	case ts.yearFirst || ts.yearLast:
	case year < 70:
		year += 2000
	default:
		year += 1900
	}
	if year < 1970 || month < 1 || month > 12 || ts.hour > 23 || ts.minute > 59 || ts.second > 59 {
		return 0, false
	}
	t := time.Date(year, time.Month(month), day, ts.hour, ts.minute, ts.second, 0, time.UTC)
	return t.Unix(), t.Day() == day
}

// follows reports whether ts is no earlier than previous, in every usual order that fits both.
func (ts timestamp) follows(previous timestamp) bool {
	fits := false
	for _, order := range [...]source.DateOrder{source.DayFirst, source.MonthFirst, source.YearFirst} {
		now, ok := ts.wall(order)
		then, wasOK := previous.wall(order)
		if !ok || !wasOK || order == source.YearFirst && !ts.yearFirst {
			continue
		}
		if now < then {
			return false
		}
		fits = true
	}
	return fits
}

// disorderSeconds is how far messages are commonly out of order when the clocks have not changed.
const disorderSeconds = 120

// clock turns the wall times of a file, given in order, into instants.
type clock struct {
	zone     *time.Location
	previous int64
	// The zone's offsets before and after the day of the last wall time, which seldom differ.
	day, before, after int64
	started            bool
}

// instant converts a wall time. One that the clocks skipped moves forward, so that it stays on its day. One that
// came twice is the first of the two, until the order of the file shows that the clocks went back.
func (c *clock) instant(wall int64) int64 {
	if day := wall / secondsPerDay; day != c.day || !c.started {
		c.day, c.started = day, true
		c.before, c.after = c.offset((day-1)*secondsPerDay), c.offset((day+2)*secondsPerDay)
	}
	instant := wall - c.before
	if later := wall - c.after; later != instant && c.offset(later) == c.after {
		wentBack := c.previous > instant+disorderSeconds || c.previous > instant && c.offset(c.previous) == c.after
		if c.offset(instant) != c.before || wentBack {
			instant = later
		}
	}
	c.previous = instant
	return instant
}

func (c *clock) local(instant int64) time.Time { return time.Unix(instant, 0).In(c.zone) }

func (c *clock) offset(instant int64) int64 {
	_, offset := c.local(instant).Zone()
	return int64(offset)
}

// timeline finds the time for which a file has every message. The extremes would claim too much: a group's
// creation is shown even to somebody who joined years later, and a dated line pasted into a message reads as an entry.
type timeline struct {
	// from is the first entry, or a message of about that time.
	from int64
	// last is the last message or known notice, and lastRegular the last message of a sender seen before.
	last, lastRegular int64
	// jumps counts the times that the dates go back by more than a day, first on jumpLine.
	jumps, jumpLine int
	// previous is the time of the last entry other than the known notices, which are often out of place.
	previous int64
}

func (t *timeline) add(at int64, entry *parsedEntry) {
	if t.from == 0 {
		t.from, t.last = at, at
	}
	if entry.notice.words != nil {
		t.last = max(t.last, at)
		return
	}
	if at < t.previous-secondsPerDay {
		t.jumps++
		t.jumpLine = cmp.Or(t.jumpLine, entry.line)
	}
	t.previous = at
	if entry.SenderName == "" {
		return
	}
	t.from = nearOrElse(min(t.from, at), t.from)
	t.last = at
	if entry.senderSeen {
		t.lastRegular = at
	}
}

// span returns the first and last times that the file covers, given its latest entry.
func (t *timeline) span(latest int64) (from, through int64) {
	through = nearOrElse(latest, max(t.last, t.lastRegular))
	return min(t.from, through), max(t.from, through)
}

// nearOrElse returns at if it is within a day of anchor, as entries that are merely out of order are.
func nearOrElse(at, anchor int64) int64 {
	if max(at-anchor, anchor-at) <= secondsPerDay {
		return at
	}
	return anchor
}
