package history

import (
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// stopsAtRetention reports whether some of want is lacking from before keptFrom, and none that the phone could still give.
func stopsAtRetention(e archive.Evidence, want span, at Moment, keptFrom time.Time) bool {
	edge := keptFrom.Unix()
	if want.Start >= edge {
		return false
	}
	if lacking := holes(e, want, at); len(lacking) > 0 {
		return lacking[len(lacking)-1].Stop <= edge
	}
	return slices.ContainsFunc(e.Pruned, func(s span) bool { return s.Start < edge })
}

// upToRetention has c speak only for what is kept.
func upToRetention(c domain.Coverage, keptFrom time.Time) domain.Coverage {
	if c.StopReason, c.From = domain.PastRetention, keptFrom; !c.To.After(keptFrom) {
		c.From, c.To = time.Time{}, time.Time{}
	}
	return c
}
