package query

import (
	"context"
	"fmt"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// Selection says which messages are wanted, as a user names them.
type Selection struct {
	// Chat, Sender and each of Senders are an ID, a name or a number. A name in Senders means all who are saved under it.
	Chat, Sender string
	Senders      []string
	Kind         domain.ChatKind
	Period       string
	Types        []domain.MessageType
	Query        string
	// Has keeps the messages with any of some traits.
	Has []domain.Trait
	// Shared keeps only messages with a file or a link, and Links only those with a link.
	Shared, Links bool
	OldestFirst   bool
	// InOrder keeps the order of time even for hits that were ranked.
	InOrder bool
}

// selected is a page of messages, with the filter that found them.
type selected struct {
	archive.Page
	filter   archive.Filter
	coverage *domain.Coverage
	unread   *domain.UnreadFiles
}

// filter resolves the senders, and selects the page of w in a chat, or in all chats given no ID.
func (sel Selection) filter(r *archive.Reader, chat domain.ChatID, period domain.Period, w *Walk) (archive.Filter, error) {
	filter := archive.Filter{
		Chat: chat, Kind: sel.Kind, Period: period, Types: sel.Types, Query: sel.Query, Has: sel.Has, Shared: sel.Shared, Links: sel.Links,
		OldestFirst: sel.OldestFirst, After: w.Position, Limit: w.Limit + 1,
	}
	if sel.Sender != "" {
		sender, err := r.LikelySender(sel.Sender, chat)
		if err != nil {
			return filter, err
		}
		filter.Senders = append(filter.Senders, sender.ID)
	}
	for i, selector := range sel.Senders {
		people, err := r.Senders(selector, chat)
		if err != nil {
			failure := *domain.AsError(err)
			failure.Message = fmt.Sprintf("sender %d of %d: %s", i+1, len(sel.Senders), failure.Message)
			return filter, &failure
		}
		for _, person := range people {
			filter.Senders = append(filter.Senders, person.ID)
		}
	}
	w.NearNames = r.NearNames()
	return filter, nil
}

// hasNamesakes reports whether one of the names in Senders gave a filter several people.
func (sel Selection) hasNamesakes(f archive.Filter) bool {
	return len(f.Senders) > len(sel.Senders)+min(len(sel.Sender), 1)
}

// coverageOf judges the chats and the period of a filter.
func coverageOf(r *archive.Reader, f archive.Filter, at history.Moment) (*domain.Coverage, error) {
	var kinds []domain.ChatKind
	if f.Kind != "" {
		kinds = append(kinds, f.Kind)
	}
	coverage, err := history.Coverage(r, f.Chat, f.Period, at, kinds...)
	return &coverage, err
}

// read finds a page of a chat, or of all chats given no ID.
func (sel Selection) read(r *archive.Reader, at history.Moment, chat domain.ChatID, period domain.Period, w *Walk) (page selected, err error) {
	if page.filter, err = sel.filter(r, chat, period, w); err != nil {
		return page, err
	}
	if page.Page, err = r.Messages(page.filter); err != nil {
		return page, err
	}
	sel.limitRanked(&page.Page, w.Limit)
	if page.unread, err = unreadFiles(r, page.filter); err != nil {
		return page, err
	}
	page.coverage, err = coverageOf(r, page.filter, at)
	return page, err
}

// inScope calls read with a snapshot, and the filter that a selection has in it.
func (s *Service) inScope(ctx context.Context, sel Selection, w *Walk, read func(*archive.Reader, history.Moment, archive.Filter) error) error {
	period, err := s.period(ctx, sel.Period, w)
	if err != nil {
		return err
	}
	return s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) (err error) {
		w.setWaypoint(r, at, period)
		var chat domain.Chat
		if sel.Chat != "" {
			if chat, err = r.LikelyChat(sel.Chat); err != nil {
				return err
			}
		}
		filter, err := sel.filter(r, chat.ID, period, w)
		if err != nil {
			return err
		}
		return read(r, at, filter)
	})
}
