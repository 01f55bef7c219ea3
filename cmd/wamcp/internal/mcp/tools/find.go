package tools

import (
	"context"
	"strings"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

var findTool = define(spec{
	name: "whatsapp_find", title: "Search", annotations: readsArchive,
	description: "Searches chats, contacts and messages, across all chats unless one is named. Messages come newest first, 20 by default. " +
		"query may be left out when sender, types or period narrow the search. Scope files lists shared files and links; scope links only links.",
}, find)

// maxNames is how many chats and contacts come along with messages. Their own scopes page through all.
const maxNames = 5

// maxContextText cuts the messages around a hit.
const maxContextText = 300

type findRequest struct {
	findQuestion
	paging
}

type findQuestion struct {
	Scope string `json:"scope,omitempty" jsonschema:"enum=all,enum=chats,enum=contacts,enum=messages,enum=files,enum=links,default=all"`
	chatRef
	messageFilter
	Context int `json:"context,omitempty" jsonschema:"minimum=0,maximum=10" jsonschema_description:"Messages to add on each side of a hit, 0-10"`
}

type findResult struct {
	Period   domain.Period    `json:"period,omitzero"`
	Coverage *domain.Coverage `json:"coverage,omitempty"`
	Chats    []domain.Chat    `json:"chats"`
	Contacts []domain.Person  `json:"contacts"`
	Messages []hit            `json:"messages"`
	// NextCursor continues the messages or, in their own scopes, the chats or contacts.
	NextCursor string `json:"next_cursor,omitempty"`
	Hint       string `json:"hint,omitempty"`
}

type hit struct {
	domain.Message
	Before []domain.Message `json:"before,omitempty"`
	After  []domain.Message `json:"after,omitempty"`
}

func find(ctx context.Context, c call, request findRequest) (result findResult, err error) {
	request.Query = strings.TrimSpace(request.Query)
	narrowed := request.isSet() || request.Sender != "" || len(request.Types) > 0 || request.Period != ""
	if request.Query == "" && !narrowed && request.Scope != "contacts" && request.Scope != "files" && request.Scope != "links" {
		return result, domain.Errorf(domain.InvalidRequest, "there is nothing to search for").
			WithHint("Give query, sender, types or period. To list chats, use whatsapp_list_chats.")
	}
	pg, err := request.page(request.findQuestion, 20, c.Now())
	if err != nil {
		return result, err
	}
	result = findResult{Chats: []domain.Chat{}, Contacts: []domain.Person{}, Messages: []hit{}}
	if result.Period, err = c.Period(request.Period, pg.now()); err != nil {
		return result, err
	}
	err = c.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		switch request.Scope {
		case "chats":
			pg.frame(&result, maxFrame)
			result.Chats, result.NextCursor = fill(pg, r.FindChats(request.Query, pg.Position))
		case "contacts":
			pg.frame(&result, maxFrame)
			result.Contacts, result.NextCursor = fill(pg, r.FindPeople(request.Query, pg.Position))
		default:
			if request.Scope == "all" && request.Cursor == "" && request.Query != "" && !request.isSet() {
				result.addNames(r, request.Query)
			}
			return result.addMessages(r, request.findQuestion, pg, at)
		}
		return nil
	})
	result.Hint = pg.hint(result.Hint)
	if err == nil && result.isEmpty() {
		result.Hint = c.explainNothing(ctx, result.Hint)
	}
	return result, err
}

func (result *findResult) isEmpty() bool {
	return len(result.Messages)+len(result.Chats)+len(result.Contacts) == 0
}

func (result *findResult) addNames(r *archive.Reader, query string) {
	few := func() *pager { return &pager{limit: maxNames, budget: maxFrame / 4, room: maxFrame / 4} }
	var moreChats, moreContacts string
	result.Chats, moreChats = fill(few(), r.FindChats(query, archive.Position{}))
	result.Contacts, moreContacts = fill(few(), r.FindPeople(query, archive.Position{}))
	if moreChats != "" || moreContacts != "" {
		result.Hint = "More chats or contacts match than are shown. Search with scope chats or contacts for all of them."
	}
}

func (result *findResult) addMessages(r *archive.Reader, question findQuestion, pg *pager, at history.Moment) (err error) {
	var chat domain.Chat
	if question.isSet() {
		if chat, err = question.resolve(r); err != nil {
			return err
		}
	}
	filter, err := question.filter(r, chat.ID, result.Period, pg)
	if err != nil {
		return err
	}
	filter.Shared, filter.Links = question.Scope == "files", question.Scope == "links"
	page, err := r.Messages(filter)
	if err != nil {
		return err
	}
	coverage, err := history.Coverage(r, chat.ID, result.Period, at)
	if err != nil {
		return err
	}
	result.Coverage = &coverage
	hits := make([]archive.Listed[hit], len(page.Messages))
	for i, found := range page.Messages {
		h := hit{Message: found.Item}
		if text.Shorten(&h.Message, maxRowText); chat.ID != "" {
			h.SetChat(chat)
		}
		if h.Before, h.After, err = around(r, h.ID, question.Context, maxContextText); err != nil {
			return err
		}
		hits[i] = archive.Listed[hit]{Item: h, Position: found.Position}
	}
	pg.frame(result, maxFrame)
	result.Messages = pageOf(pg, hits, page.Resume)
	if result.NextCursor, err = pg.walkMessages(r, filter, page.Messages[:len(result.Messages)], result.Coverage); err != nil {
		return err
	}
	if question.Query != "" && result.isEmpty() && result.NextCursor == "" && pg.Key == 0 {
		result.Hint = "A message must have every word, whole. Try fewer words, or the start of one with a star, such as pag*."
	}
	return nil
}
