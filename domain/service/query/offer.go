package query

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/names"
	"wamcp/domain/store/archive"
)

// How many chats are offered before a search, and after one.
const (
	maxOfferedRecent = 4
	maxOfferedFound  = 12
)

// Offer is the chats among which a person picks one.
type Offer struct {
	Query   string
	Choices []OfferedChat
	// HasMore is set if the search found more than Choices, and HasNone if it found nothing.
	HasMore, HasNone bool
}

// OfferedChat is a chat on offer. Last, the time of its last message, tells apart groups of one name.
type OfferedChat struct {
	domain.Chat
	Last     time.Time
	IsChosen bool
}

// Offer lists the chats that a query finds, or the latest, as they are stored. The chosen one, if there is one, is always among them.
func (s *Service) Offer(ctx context.Context, query, chosen string) (Offer, error) {
	offer := Offer{Query: query}
	err := s.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		if query != "" || chosen == "" {
			offer.find(r)
		}
		if chosen == "" {
			return nil
		}
		chat, err := r.Chat(chosen)
		if err != nil {
			return err
		}
		if offer.indexOf(chat.ID) < 0 {
			offer.Choices = slices.Insert(offer.Choices, 0, OfferedChat{Chat: chat})
		}
		offer.Choices[offer.indexOf(chat.ID)].IsChosen = true
		return nil
	})
	return offer, err
}

func (o *Offer) find(r *archive.Reader) {
	limit := maxOfferedRecent
	if o.Query != "" {
		limit = maxOfferedFound + 1
	}
	for _, listed := range r.Chats(archive.ChatFilter{View: archive.Recent, Query: o.Query, Limit: limit}) {
		choice := OfferedChat{Chat: listed.Item.Chat}
		if last := listed.Item.LastMessage; last != nil {
			choice.Last = last.Time
		}
		o.Choices = append(o.Choices, choice)
	}
	if o.Query != "" && len(o.Choices) < limit { // chats with no message yet, and names that are nearly right
		for _, listed := range r.FindChats(o.Query, names.Doubtful, archive.Position{}) {
			if len(o.Choices) < limit && o.indexOf(listed.Item.ID) < 0 {
				o.Choices = append(o.Choices, OfferedChat{Chat: listed.Item})
			}
		}
	}
	o.HasNone = len(o.Choices) == 0
	o.HasMore = len(o.Choices) > maxOfferedFound
	o.Choices = o.Choices[:min(len(o.Choices), maxOfferedFound)]
}

func (o *Offer) indexOf(id domain.ChatID) int {
	return slices.IndexFunc(o.Choices, func(c OfferedChat) bool { return c.ID == id })
}
