package query

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// UnreadFiles lists messages of a selection whose files a search cannot see yet, in the order in which to read them.
func (s *Service) UnreadFiles(ctx context.Context, sel Selection) (ids []domain.MessageID, err error) {
	w := Walk{Bookmark: Bookmark{Start: s.cfg.Now().UnixMilli()}}
	err = s.inScope(ctx, sel, &w, func(r *archive.Reader, _ history.Moment, filter archive.Filter) (err error) {
		ids, err = r.ListUnreadFiles(filter)
		return err
	})
	return ids, err
}

// unreadFiles counts the files that a search could not see. It is nil for a filter that is no search.
func unreadFiles(r *archive.Reader, filter archive.Filter) (*domain.UnreadFiles, error) {
	if !filter.IsSearch() {
		return nil, nil
	}
	unread, err := r.UnreadFiles(filter)
	return &unread, err
}
