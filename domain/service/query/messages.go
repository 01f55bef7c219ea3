package query

import (
	"context"
	"fmt"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// maxTotal keeps counting cheap. Past it a page has no total, though a chat's statistics do.
const maxTotal = 5000

// Selection says which messages are wanted, as a user names them.
type Selection struct {
	// Chat, Sender and each of Senders are an ID, a name or a number. A name in Senders means all who are saved under it.
	Chat, Sender string
	Senders      []string
	Kind         domain.ChatKind
	Period       string
	Types        []domain.MessageType
	Query        string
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
		Chat: chat, Kind: sel.Kind, Period: period, Types: sel.Types, Query: sel.Query, Shared: sel.Shared, Links: sel.Links,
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

// MessagePage is a page of one chat's messages.
type MessagePage struct {
	Chat     domain.Chat
	Period   domain.Period
	Coverage *domain.Coverage
	Messages []archive.Listed[domain.Message]
	// Total counts the messages of all pages. It comes with the first, for a period and no query.
	Total int
	// Unread and Match are nil if there is no query.
	Unread *domain.UnreadFiles
	Match  *Match
	// MembersOf reads the page's snapshot, and so works only while the page is being taken.
	MembersOf func([]domain.ChatID) Members
}

// Messages lists the messages of one chat.
func (s *Service) Messages(ctx context.Context, sel Selection, w *Walk, take func(MessagePage)) error {
	return s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		if !w.Continued {
			w.Start = at.Now.UnixMilli() // after the wait for the connection
		}
		chat, err := r.LikelyChat(sel.Chat)
		if err != nil {
			return err
		}
		period, err := s.period(ctx, sel.Period, w)
		if err != nil {
			return err
		}
		w.setWaypoint(r, at, period)
		page, err := sel.read(r, at, chat.ID, period, w)
		if err != nil {
			return err
		}
		var total int
		if sel.Period != "" && sel.Query == "" && !w.Continued {
			if total, err = r.Count(page.filter, maxTotal+1); err != nil {
				return err
			}
		}
		if total > maxTotal {
			total = 0
		}
		take(MessagePage{Chat: chat, Period: period, Coverage: page.coverage, Messages: page.Messages, Total: total, Unread: page.unread, Match: page.Match, MembersOf: r.MembersOf})
		return w.afterMessages(r, page)
	})
}

// MessageInContext is one message in full, with its neighbours.
type MessageInContext struct {
	Message       domain.FullMessage
	Before, After []domain.Message
	Coverage      domain.Coverage
	Turnout       *Turnout
}

// Message returns a message with up to n others on each side.
func (s *Service) Message(ctx context.Context, id domain.MessageID, n int) (found MessageInContext, err error) {
	err = s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		if found.Message, err = r.FullMessage(id); err != nil {
			return err
		}
		if found.Before, found.After, err = around(r, id, n); err != nil {
			return err
		}
		if found.Turnout, err = turnoutOf(r, found.Message.Message, at); err != nil {
			return err
		}
		shown := slices.Concat(found.Before, []domain.Message{found.Message.Message}, found.After)
		period := domain.Period{From: shown[0].Time, To: shown[len(shown)-1].Time.Add(time.Second)}
		if len(found.After) < n {
			period.To = time.Time{} // the answer then implies that nothing later exists
		}
		found.Coverage, err = history.Coverage(r, found.Message.ChatID, period, at)
		return err
	})
	return found, err
}

func around(r *archive.Reader, id domain.MessageID, n int) (before, after []domain.Message, err error) {
	if n == 0 {
		return []domain.Message{}, []domain.Message{}, nil
	}
	return r.Around(id, n)
}
