package query

import (
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// Bookmark is what a cursor carries from one page of a list to the next.
type Bookmark struct {
	archive.Position
	// Start is when the first page was read, in Unix milliseconds.
	Start int64
	// Seen is the tally of the earlier pages.
	Seen archive.Tally
	// Stale is 1 if the first page was read from an archive that was not caught up.
	Stale int64
	// Journal is where the journal ended when the first page was read.
	Journal int64
}

// Walk is the reading of a list, page by page. Each page has the coverage of its own moment, but a reader takes
// the last page's for all of them. So the last page compares the tally of what was seen with the archive.
//
// Only the caller knows how many rows fit in its answer. A method that lists therefore passes the rows to a
// function, take, which sets Taken and Next. The method then updates the Bookmark and the page's Coverage,
// from the same snapshot.
type Walk struct {
	Bookmark
	// Continued is set on every page but the first.
	Continued bool
	// Limit is the most rows that the page may have.
	Limit int
	// Taken is how many it has.
	Taken int
	// Next is where the next page starts, or nil if this is the last.
	Next *archive.Position
	// Changed is set on the last page if earlier ones may lack messages.
	Changed bool
	// HasNewer is set on the last page if the only change is that new messages came.
	HasNewer bool
	// Waypoint is the text from which what is new after this page can be asked for.
	Waypoint string
	// NearNames are those of the chat and the senders that the request only came near.
	NearNames []string
}

// Take is for a caller whose page has room for Limit rows, whatever their size. It returns those, and sets Taken and Next.
func Take[T any](w *Walk, rows []Listed[T]) (items []T) {
	w.Taken = min(len(rows), w.Limit)
	if w.Taken < len(rows) {
		w.Next = &rows[w.Taken-1].Position
	}
	for _, row := range rows[:w.Taken] {
		items = append(items, row.Item)
	}
	return items
}

func (w *Walk) start() time.Time { return time.UnixMilli(w.Start) }

func (w *Walk) isLastOfSeveral() bool { return w.Continued && w.Next == nil }

// afterMessages ends a page of messages.
func (w *Walk) afterMessages(r *archive.Reader, page selected) error {
	w.endMatch(r, page.Page)
	if w.Next == nil && page.Resume.Key != 0 {
		w.Next = &page.Resume // the search gave up before the end
	}
	if w.isLastOfSeveral() {
		passed, err := r.TallyPassed(page.filter, w.start())
		w.conclude(passed, page.filter.Period, r.Zone(), page.coverage)
		return err
	}
	w.noteStale(page.coverage)
	for _, m := range page.Messages[:w.Taken] {
		w.Seen.Add(m.Position, m.Item.Missing, w.start())
	}
	return nil
}

// afterSummaries ends a page that sums up the messages of a period.
func (w *Walk) afterSummaries(r *archive.Reader, period domain.Period, coverage *domain.Coverage) {
	switch {
	case w.isLastOfSeveral():
		w.conclude(r.TallyArrivals(w.Snapshot, w.start()), period, r.Zone(), coverage)
	case !w.Continued && w.Next != nil:
		w.noteStale(coverage)
		w.Seen = r.TallyArrivals(w.Next.Snapshot, w.start())
	}
}

func (w *Walk) noteStale(coverage *domain.Coverage) {
	if !w.Continued && coverage.StopReason == domain.StoppedOffline {
		w.Stale = 1
	}
}

// conclude makes the last page's coverage true of the whole walk, given the tally as it is now.
func (w *Walk) conclude(present archive.Tally, period domain.Period, zone *time.Location, coverage *domain.Coverage) {
	start := w.start().Truncate(time.Second).In(zone)
	endsAfterStart := period.To.IsZero() || period.To.After(start)
	hasNewer := present.Since != w.Seen.Since && endsAfterStart
	switch {
	// What seems newer than a stale first page may have been waiting at WhatsApp all along.
	case present.Before != w.Seen.Before, hasNewer && w.Stale != 0:
		if coverage.Complete {
			coverage.Complete, coverage.StopReason = false, domain.ChangedWhilePaging
		}
		coverage.Gaps = slices.Insert(coverage.Gaps, 0, domain.Gap{From: period.From, To: period.To, Cause: domain.GapBehindCursor})
		w.Changed = true
	case hasNewer:
		// If new messages made a walk partial, a busy chat could never be read to the end. The coverage ends before them.
		for _, moment := range []*time.Time{&coverage.From, &coverage.To, &coverage.SyncedAt} {
			if moment.After(start) {
				*moment = start
			}
		}
		w.HasNewer = true
	}
}
