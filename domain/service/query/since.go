package query

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// presentWords stand for the waypoint of this moment, with which a reader of the news can start.
var presentWords = []string{"now", "agora", "ahora"}

// present is the waypoint after all that a snapshot holds.
func present(r *archive.Reader, at history.Moment) archive.Waypoint {
	synced := slices.MaxFunc([]time.Time{at.SyncedAt, r.SyncedAt()}, time.Time.Compare)
	if synced.IsZero() { // no account has been linked
		synced = at.Now
	}
	return archive.Waypoint{Position: r.JournalEnd(), Synced: synced}
}

// setWaypoint gives a page the waypoint of its list's first page, since later pages need not show what came meanwhile.
func (w *Walk) setWaypoint(r *archive.Reader, at history.Moment, period domain.Period) {
	point := present(r, at)
	switch {
	case w.Continued:
		point.Position = archive.JournalAt(w.Journal)
		point.Synced = slices.MinFunc([]time.Time{point.Synced, w.start()}, time.Time.Compare)
	case w.endsAsAsked(period):
		point.Position = r.JournalBefore(period.To)
	}
	w.Journal = point.Key
	w.Waypoint = r.ShowWaypoint(point)
}

// endsAsAsked reports whether a period, such as the last two hours, ends at the moment of the question. Messages written
// while the answer was being made fall outside it, and a waypoint must not pass over them.
func (w *Walk) endsAsAsked(period domain.Period) bool {
	return period.To.Sub(w.start()).Abs() <= time.Second
}

// findNews lists what has happened after search.Since, and leaves in w the waypoint that follows the rows taken.
func findNews(r *archive.Reader, at history.Moment, search Search, found Found, w *Walk, take func(Found)) (err error) {
	end := present(r, at)
	since := end
	if !slices.Contains(presentWords, strings.ToLower(search.Since)) {
		if since, err = r.Waypoint(search.Since); err != nil {
			return err
		}
	}
	if w.endsAsAsked(found.Period) {
		found.Period.To = time.Time{}
	}
	filter, err := search.newsFilter(r, found.Period, since, w)
	if err != nil {
		return err
	}
	found.HasNamesakes = search.hasNamesakes(filter)
	news, err := r.News(filter)
	if err != nil {
		return err
	}
	if found.Coverage, err = newsCoverage(r, at, filter, since); err != nil {
		return err
	}
	for _, row := range news.Rows {
		hit := Hit{Message: row.Item.Message, News: row.Item.News}
		if hit.Before, hit.After, err = around(r, hit.ID, search.Context); err != nil {
			return err
		}
		found.Hits = append(found.Hits, archive.Listed[Hit]{Item: hit, Position: row.Position})
	}
	w.Waypoint = r.ShowWaypoint(end)
	take(found)
	w.Next = cmp.Or(w.Next, news.Resume)
	if w.Next != nil {
		w.Waypoint = r.ShowWaypoint(archive.Waypoint{Position: *w.Next, Synced: since.Synced})
	}
	return nil
}

func (search Search) newsFilter(r *archive.Reader, period domain.Period, since archive.Waypoint, w *Walk) (filter archive.Filter, err error) {
	var chat domain.Chat
	if search.Chat != "" {
		if chat, err = r.LikelyChat(search.Chat); err != nil {
			return filter, err
		}
	}
	if filter, err = search.filter(r, chat.ID, period, w); err != nil {
		return filter, err
	}
	if !w.Continued {
		filter.After = since.Position
	}
	return filter, r.CheckInJournal(filter.After)
}

// newsCoverage judges the time since a waypoint, whatever the filter's period: an old message may have changed at any moment of it.
// Every page judges all of that time, so the last speaks for the others.
func newsCoverage(r *archive.Reader, at history.Moment, filter archive.Filter, since archive.Waypoint) (*domain.Coverage, error) {
	unlisted, err := r.UnlistedAfter(since.Position, filter)
	if err != nil {
		return nil, err
	}
	from := since.Synced.Truncate(time.Second).In(r.Zone())
	filter.Period = domain.Period{From: from}
	coverage, err := coverageOf(r, filter, at)
	if err != nil {
		return nil, err
	}
	// The placeholders that are dated within that time have their gaps already.
	if late := slices.DeleteFunc(unlisted.Undecrypted, func(sent time.Time) bool { return !sent.Before(from) }); len(late) > 0 {
		coverage.Complete = false
		coverage.Gaps = slices.Insert(coverage.Gaps, 0, domain.Gap{From: late[0], To: late[len(late)-1].Add(time.Second), Cause: domain.GapUndecrypted})
	}
	switch {
	case !unlisted.Until.IsZero():
		coverage.Complete, coverage.StopReason = false, domain.MarkTooOld
		coverage.Gaps = slices.Insert(coverage.Gaps, 0, domain.Gap{From: from, To: unlisted.Until, Cause: domain.GapNotTracked})
		if coverage.From = unlisted.Until; !coverage.To.After(coverage.From) {
			coverage.From, coverage.To = time.Time{}, time.Time{}
		}
	case unlisted.History:
		coverage.Complete, coverage.StopReason = false, domain.HistoryNotListed
	}
	return coverage, nil
}
