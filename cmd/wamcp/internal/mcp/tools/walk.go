package tools

import (
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// A walk is the pages of one list, from the first to the last. Each has the coverage of its own moment,
// but a reader takes the last page's for all of them. So the cursor carries a tally of what the walk
// has seen, and the last page compares it with the archive.

const (
	changedHint = "The archive changed while these pages were read, and the earlier ones may lack messages. " +
		"Ask again without cursor, or tell the user that the answer is partial."
	newerHint = "Messages newer than coverage.to came while these pages were read. Ask again without cursor to see them."
)

// walkMessages follows [fill] for a list of messages, of which the page took those given. It returns the next cursor.
func (pg *pager) walkMessages(r *archive.Reader, filter archive.Filter, given []archive.Listed[domain.Message], coverage *domain.Coverage) (string, error) {
	if pg.isLastOfSeveral() {
		passed, err := r.TallyPassed(filter, pg.now())
		pg.conclude(passed, filter.Period, r.Zone(), coverage)
		return "", err
	}
	pg.noteStale(coverage)
	for _, m := range given {
		pg.Seen.Add(m.Position, m.Item.Missing, pg.now())
	}
	return pg.next(), nil
}

// walkSummaries follows [fill] for an answer that sums up the messages of a period. It returns the next cursor.
func (pg *pager) walkSummaries(r *archive.Reader, period domain.Period, coverage *domain.Coverage) string {
	switch {
	case pg.isLastOfSeveral():
		pg.conclude(r.TallyArrivals(pg.Snapshot, pg.now()), period, r.Zone(), coverage)
	case !pg.continued && pg.stop != nil:
		pg.noteStale(coverage)
		pg.Seen = r.TallyArrivals(pg.stop.Snapshot, pg.now())
	}
	return pg.next()
}

func (pg *pager) noteStale(coverage *domain.Coverage) {
	if !pg.continued && coverage.StopReason == domain.StoppedOffline {
		pg.Stale = 1
	}
}

func (pg *pager) isLastOfSeveral() bool { return pg.continued && pg.stop == nil }

// conclude makes the last page's coverage speak for the whole walk, given the tally as it is now.
func (pg *pager) conclude(present archive.Tally, period domain.Period, zone *time.Location, coverage *domain.Coverage) {
	start := pg.now().Truncate(time.Second).In(zone)
	outlastsStart := period.To.IsZero() || period.To.After(start)
	hasNewer := present.Since != pg.Seen.Since && outlastsStart
	switch {
	// What seems newer than a stale first page may have been waiting at WhatsApp all along.
	case present.Before != pg.Seen.Before, hasNewer && pg.Stale != 0:
		if coverage.Complete {
			coverage.Complete, coverage.StopReason = false, domain.ChangedWhilePaging
		}
		coverage.Gaps = slices.Insert(coverage.Gaps, 0, domain.Gap{From: period.From, To: period.To, Cause: domain.GapBehindCursor})
		pg.note(changedHint)
	case hasNewer:
		// A busy chat would never be read to the end if new messages spoilt the walk. It speaks for the time before them.
		for _, moment := range []*time.Time{&coverage.From, &coverage.To, &coverage.SyncedAt} {
			if moment.After(start) {
				*moment = start
			}
		}
		pg.note(newerHint)
	}
}
