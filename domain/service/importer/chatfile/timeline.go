package chatfile

import "cmp"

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
