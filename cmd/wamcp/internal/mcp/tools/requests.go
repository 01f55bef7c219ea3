package tools

import (
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// chatRef is the fields that name a chat.
type chatRef struct {
	ChatID   domain.ChatID `json:"chat_id,omitempty"`
	Selector string        `json:"selector,omitempty" jsonschema:"maxLength=300" jsonschema_description:"Chat name or phone number, instead of chat_id"`
}

func (ref chatRef) isSet() bool { return ref.ChatID != "" || strings.TrimSpace(ref.Selector) != "" }

// selector is the one name that ref gives.
func (ref chatRef) selector() (string, error) {
	switch {
	case !ref.isSet():
		return "", domain.Errorf(domain.InvalidRequest, "no chat is named").WithHint("Give chat_id, or a name or phone number as selector.")
	case ref.ChatID != "" && ref.Selector != "":
		return "", domain.Errorf(domain.InvalidRequest, "both chat_id and selector are given").WithHint("Give only chat_id.")
	case ref.ChatID != "":
		return string(ref.ChatID), domain.CheckID(ref.ChatID)
	}
	return ref.Selector, nil
}

func (ref chatRef) resolve(r *archive.Reader) (domain.Chat, error) {
	selector, err := ref.selector()
	if err != nil {
		return domain.Chat{}, err
	}
	return r.Chat(selector)
}

// periodField is the field that names a period.
type periodField struct {
	Period string `json:"period,omitempty" jsonschema_description:"In words or dates: ontem, últimos 7 dias, março de 2025, desde sexta, 2026-03-01..2026-03-15"`
}

// messageFilter is the fields that narrow a list of messages.
type messageFilter struct {
	periodField
	Types  []domain.MessageType `json:"types,omitempty" jsonschema:"maxItems=20"`
	Sender string               `json:"sender,omitempty" jsonschema:"maxLength=300" jsonschema_description:"Name, phone number, contact ID or me"`
	Query  string               `json:"query,omitempty" jsonschema:"maxLength=500" jsonschema_description:"Words, \"a phrase\" or prefix*; blind to accents and case"`
}

// filter resolves f for a page of a chat, or of all chats given no ID.
func (f messageFilter) filter(r *archive.Reader, chat domain.ChatID, period domain.Period, pg *pager) (archive.Filter, error) {
	filter := archive.Filter{Chat: chat, Period: period, Types: f.Types, Query: f.Query, After: pg.Position, Limit: pg.limit + 1}
	if f.Sender == "" {
		return filter, nil
	}
	sender, err := r.Sender(f.Sender, chat)
	filter.Sender = sender.ID
	return filter, err
}

// pageOf fills a page, and goes on from where a search gave up if all that it found fits.
func pageOf[T any](pg *pager, listed []archive.Listed[T], resume archive.Position) []T {
	items, _ := fill(pg, listed)
	if pg.stop == nil && resume.Key != 0 {
		pg.stop = &resume
	}
	return items
}
