package chatfile

import "cmp"

// course follows a file through time, to find the stretch that it speaks for. The extremes will not do: a group's
// creation is told even to one who joined years later, and a dated line pasted into a message reads as an entry.
type course struct {
	// from is the first entry, or a message of about that time.
	from int64
	// last is the last message or known notice, and lastRegular the last message of a sender met before.
	last, lastRegular int64
	// leaps counts the times that the dates go back by more than a day, first on leapLine.
	leaps, leapLine int
	// previous leaves out the known notices, which are often out of place.
	previous int64
}

func (c *course) add(at int64, entry *finding) {
	if c.from == 0 {
		c.from, c.last = at, at
	}
	if entry.notice.words != "" {
		c.last = max(c.last, at)
		return
	}
	if at < c.previous-secondsPerDay {
		c.leaps, c.leapLine = c.leaps+1, cmp.Or(c.leapLine, entry.Line)
	}
	c.previous = at
	if entry.Sender == "" {
		return
	}
	c.from, c.last = nearOrElse(min(c.from, at), c.from), at
	if entry.senderMet {
		c.lastRegular = at
	}
}

// span returns the first and last times that the file speaks for, given its latest entry.
func (c *course) span(latest int64) (from, through int64) {
	through = nearOrElse(latest, max(c.last, c.lastRegular))
	return min(c.from, through), max(c.from, through)
}

// nearOrElse returns at if it is within a day of anchor, as entries that are merely out of order are.
func nearOrElse(at, anchor int64) int64 {
	if max(at-anchor, anchor-at) <= secondsPerDay {
		return at
	}
	return anchor
}
