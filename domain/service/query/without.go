package query

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// Absent is a chat or a person from whom a search has no hit.
type Absent = archive.Absent

// Absentees is a page of those who have no hit.
type Absentees struct {
	archive.Absentees
	Period   domain.Period
	Coverage *domain.Coverage
	// Unread is nil for a search with no query and no traits.
	Unread *domain.UnreadFiles
}

// Without lists the chats of a selection that have no hit or, in one group, its members who have none.
func (s *Service) Without(ctx context.Context, sel Selection, w *Walk, take func(Absentees)) error {
	return s.inScope(ctx, sel, w, func(r *archive.Reader, at history.Moment, filter archive.Filter) (err error) {
		page := Absentees{Period: filter.Period, Coverage: new(domain.Coverage)}
		if page.Absentees, err = r.Without(filter); err != nil {
			return err
		}
		if page.Coverage, err = coverageOf(r, filter, at); err != nil {
			return err
		}
		if page.Unread, err = unreadFiles(r, filter); err != nil {
			return err
		}
		take(page)
		if w.Next == nil && page.Resume.Key != 0 {
			w.Next = &page.Resume
		}
		w.afterSummaries(r, page.Period, page.Coverage)
		return nil
	})
}
