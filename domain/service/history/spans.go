package history

import (
	"slices"

	"wamcp/domain/store/archive"
)

type span = archive.Span

// union sorts spans and joins those that touch.
func union(spans []span) (joined []span) {
	slices.SortFunc(spans, archive.ByStart)
	for _, s := range spans {
		if n := len(joined); n > 0 && s.Start <= joined[n-1].Stop {
			joined[n-1].Stop = max(joined[n-1].Stop, s.Stop)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// appendWithout adds to rest the parts of whole that none of the spans holds. The spans must be sorted by their start.
func appendWithout(rest []span, whole span, spans []span) []span {
	for _, s := range spans {
		if stop := min(s.Start, whole.Stop); whole.Start < stop {
			rest = append(rest, span{Start: whole.Start, Stop: stop})
		}
		whole.Start = max(whole.Start, s.Stop)
	}
	if whole.Start < whole.Stop {
		rest = append(rest, whole)
	}
	return rest
}
