package query

import (
	"context"
	"strings"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/service/inbox"
	"wamcp/domain/store/archive"
)

// ChatPage is a page of a list of chats.
type ChatPage struct {
	Period   domain.Period
	Coverage *domain.Coverage
	Chats    []archive.Listed[domain.ChatSummary]
	LeftOut
	// Advice says what the list may lack, or what to do about an inbox.
	domain.Advice
}

// Chats lists the chats that filter selects. It fills in the filter's Period, After, Limit and Now.
func (s *Service) Chats(ctx context.Context, filter archive.ChatFilter, period string, w *Walk, take func(ChatPage)) error {
	if filter.View == archive.Digest && period == "" {
		period = "últimas 24 horas"
	}
	rules, err := s.cfg.Gate.Policy(ctx)
	if err != nil {
		return err
	}
	page := ChatPage{Coverage: new(domain.Coverage)}
	if page.Period, err = rules.Period(period, w.start()); err != nil {
		return err
	}
	filter.Period = page.Period
	filter.After = w.Position
	filter.Limit = w.Limit + 1
	filter.Now = w.start()
	if filter.Kind == domain.ChannelChat && !w.Continued {
		if err := s.cfg.Connection.LoadChannels(ctx); err != nil {
			page.Hint = "Followed channels with no post in the archive may be missing: " + domain.AsError(err).Message
		}
	}
	return s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		w.setWaypoint(r, at, page.Period)
		if err := page.checkMarks(r, filter); err != nil {
			return err
		}
		var basis archive.Basis
		switch {
		case filter.View.IsOfWaits():
			basis = page.listWaits(r, filter)
		case filter.View == archive.Inbox:
			page.Chats = inbox.Chats(r, rules.Inbox, filter)
			page.Suggest(inbox.NextStep(rules.Inbox))
			basis = r.BasisOf(filter, page.Chats)
		default:
			page.Chats = r.Chats(filter)
			basis = r.BasisOf(filter, page.Chats)
		}
		if period == "" {
			*page.Coverage, err = history.Standing(r, basis, at, filter.Kinds()...)
		} else {
			*page.Coverage, err = history.Coverage(r, "", page.Period, at, filter.Kinds()...)
		}
		if err != nil {
			return err
		}
		take(page)
		w.afterSummaries(r, page.Period, page.Coverage)
		return nil
	})
}

// checkMarks refuses an unknown label, unless the labels themselves are in doubt.
func (page *ChatPage) checkMarks(r *archive.Reader, filter archive.ChatFilter) error {
	var doubt string
	switch {
	case filter.Label == "" && filter.Archived == nil && filter.Muted == nil:
		return nil
	case r.StateDamaged():
		doubt = domain.StateDamagedAdvice
	case !r.StateFetched():
		doubt = "Labels, archived and muted chats have not all come from the phone yet, so this list may be wrong."
	default:
		return r.CheckLabel(filter.Label)
	}
	page.addHint(doubt)
	return nil
}

func (page *ChatPage) addHint(sentence string) {
	page.Hint = strings.TrimSpace(page.Hint + " " + sentence)
}

// ChatDetails describes one chat.
type ChatDetails struct {
	Chat domain.Chat `json:"chat"`
	domain.ChatInfo
	Period   domain.Period    `json:"period,omitzero"`
	Coverage *domain.Coverage `json:"coverage"`
	// Stats come only with the first page.
	Stats *domain.Stats `json:"stats,omitempty"`
}

// ChatInfo describes a chat. The list that w walks is its participants, all of which take is given.
func (s *Service) ChatInfo(ctx context.Context, selector, period string, withStats bool, w *Walk, take func(ChatDetails, []domain.Participant) error) (err error) {
	details := ChatDetails{Coverage: new(domain.Coverage)}
	if details.Period, err = s.period(ctx, period, w); err != nil {
		return err
	}
	return s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		if details.Chat, err = r.LikelyChat(selector); err != nil {
			return err
		}
		id := details.Chat.ID
		if details.ChatInfo, err = r.ChatInfo(id); err != nil {
			return err
		}
		if *details.Coverage, err = history.Coverage(r, id, details.Period, at); err != nil {
			return err
		}
		if withStats && !w.Continued {
			details.Stats = new(domain.Stats)
			if *details.Stats, err = r.Stats(id, details.Period, maxTimed); err != nil {
				return err
			}
		}
		participants, err := r.Participants(id)
		if err != nil {
			return err
		}
		if err = take(details, participants); err == nil && withStats {
			w.afterSummaries(r, details.Period, details.Coverage)
		}
		return err
	})
}
