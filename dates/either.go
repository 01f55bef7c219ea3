package dates

import (
	"cmp"
	"time"

	"wamcp/domain"
)

// either reads "agosto ou setembro" as all the time from one to the other. The ends may come in either order: the
// written one is taken unless the other makes the stretch half as long.
func (r dateRange) either(now time.Time) (domain.Period, error) {
	written, err := r.bothBegun(now)
	swapped, swappedErr := dateRange{first: r.last, last: r.first}.bothBegun(now)
	isMuchShorter := swapped.to.Sub(swapped.from) <= written.to.Sub(written.from)/2
	if swappedErr == nil && (err != nil || isMuchShorter) {
		written, err = swapped, nil
	}
	written.vague = true
	return written.period(), err
}

// bothBegun returns the latest stretch from the first end to the last in which the last has begun, if there is a choice.
func (r dateRange) bothBegun(now time.Time) (span, error) {
	first, last, err := r.spans(now)
	if err == nil && last.from.After(now) && r.first.cycle != none && r.last.cycle != none {
		first, last, err = r.spans(first.start().Add(-time.Second))
	}
	if last.from.Before(first.from) {
		err = cmp.Or(err, errReversed())
	}
	return first.hull(last), err
}
