package history

import (
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// stopsAtRetention reports whether some of want is lacking from before keptFrom, and none that the phone could still give.
func stopsAtRetention(e archive.Evidence, want span, at Moment, keptFrom time.Time) bool {
	limit := keptFrom.Unix()
	if want.Start >= limit {
		return false
	}
	if lacking := holes(e, want, at); len(lacking) > 0 {
		return lacking[len(lacking)-1].Stop <= limit
	}
	return slices.ContainsFunc(e.Pruned, func(s span) bool { return s.Start < limit })
}

// upToRetention narrows c to the time from which messages are kept.
func upToRetention(c domain.Coverage, keptFrom time.Time) domain.Coverage {
	c.StopReason = domain.PastRetention
	c.From = keptFrom
	if !c.To.After(keptFrom) {
		c.From, c.To = time.Time{}, time.Time{}
	}
	return c
}
