package tools

import (
	"context"
	"strings"

	"wamcp/domain"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

var findTool = define(spec{
	name: "whatsapp_find", title: "Search", scope: readScope, annotations: readsArchive,
	description: "Searches chats, contacts and messages, across all chats unless one is named. Messages come newest first, 20 by default. " +
		"query may be left out when sender, types or period narrow the search. Scope files lists shared files and links; scope links only links.",
}, usesQuery, find)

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
	Senders []string        `json:"senders,omitempty" jsonschema:"maxItems=50" jsonschema_description:"Several, in place of sender"`
	Kind    domain.ChatKind `json:"kind,omitempty" jsonschema:"enum=direct,enum=group,enum=channel,enum=status"`
	Order   string          `json:"order,omitempty" jsonschema:"enum=newest,enum=oldest"`
	Context int             `json:"context,omitempty" jsonschema:"minimum=0,maximum=10" jsonschema_description:"Messages to add on each side of a hit, 0-10"`
}

type findResult struct {
	Period   domain.Period    `json:"period,omitzero"`
	Coverage *domain.Coverage `json:"coverage,omitempty"`
	Chats    []domain.Chat    `json:"chats"`
	Contacts []domain.Person  `json:"contacts"`
	Messages []query.Hit      `json:"messages"`
	// The cursor continues the messages or, in their own scopes, the chats or contacts.
	pageEnd
}

func find(ctx context.Context, c readCall, request findRequest) (result findResult, err error) {
	request.Query = strings.TrimSpace(request.Query)
	narrowed := request.isSet() || request.Sender != "" || len(request.Senders)+len(request.Types) > 0 || request.Period != ""
	if request.Query == "" && !narrowed && request.Scope != "contacts" && request.Scope != "files" && request.Scope != "links" {
		return result, domain.Errorf(domain.InvalidRequest, "there is nothing to search for").
			WithHint("Give query, sender, types or period. To list chats, use whatsapp_list_chats.")
	}
	pg, err := c.page(request.paging, request.findQuestion, 20)
	if err != nil {
		return result, err
	}
	search, err := request.search()
	if err != nil {
		return result, err
	}
	result = findResult{Chats: []domain.Chat{}, Contacts: []domain.Person{}, Messages: []query.Hit{}}
	err = c.Query.Find(ctx, search, &pg.Walk, func(found query.Found) {
		result.Period, result.Coverage = found.Period, found.Coverage
		if search.InMessages {
			result.addNames(found)
		}
		pg.frame(&result, maxFrame)
		switch {
		case search.InMessages:
			for i := range found.Hits {
				hit := &found.Hits[i].Item
				text.Shorten(&hit.Message, maxRowText)
				shortenAll(maxContextText, hit.Before, hit.After)
			}
			result.Messages = fill(pg, found.Hits)
		case search.InChats:
			result.Chats = fill(pg, found.Chats)
		default:
			result.Contacts = fill(pg, found.People)
		}
	})
	if err != nil {
		return result, err
	}
	isEmpty := len(result.Messages)+len(result.Chats)+len(result.Contacts) == 0
	if isEmpty && search.InMessages && request.Query != "" && pg.Next == nil && pg.Key == 0 {
		result.Hint = "A message must have every word, whole. Try fewer words, or the start of one with a star, such as pag*."
	}
	result.pageEnd = c.endPage(ctx, pg, result.Hint, isEmpty)
	return result, nil
}

func (request findRequest) search() (search query.Search, err error) {
	withNames := request.Scope == "all" && request.Cursor == "" && request.Query != "" && !request.isSet()
	search = query.Search{
		Selection: request.selection(""), Context: request.Context,
		InChats:    withNames || request.Scope == "chats",
		InPeople:   withNames || request.Scope == "contacts",
		InMessages: request.Scope != "chats" && request.Scope != "contacts",
	}
	search.Shared, search.Links = request.Scope == "files", request.Scope == "links"
	search.Senders = append(search.Senders, request.Senders...)
	search.Kind, search.OldestFirst = request.Kind, request.Order == "oldest"
	if search.InMessages && request.isSet() {
		search.Chat, err = request.selector()
	}
	return search, err
}

// addNames adds the first few chats and contacts to a page of messages.
func (result *findResult) addNames(found query.Found) {
	few := func() *pager {
		return &pager{Walk: query.Walk{Limit: maxNames}, budget: maxFrame / 4, room: maxFrame / 4}
	}
	result.Chats = fill(few(), found.Chats)
	result.Contacts = fill(few(), found.People)
	if len(result.Chats) < len(found.Chats) || len(result.Contacts) < len(found.People) {
		result.Hint = "More chats or contacts match than are shown. Search with scope chats or contacts for all of them."
	}
}
