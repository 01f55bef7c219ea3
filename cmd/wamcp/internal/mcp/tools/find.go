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
		"query may be left out when sender, types, kind or period narrow the search. Scope files lists shared files and links; scope links only links.",
}, usesMedia, find)

// maxNames is how many chats and contacts come along with messages. Their own scopes page through all.
const maxNames = 5

// maxContextText cuts the messages around a hit.
const maxContextText = 300

type findRequest struct {
	findQuestion
	ReadAttachments bool `json:"read_attachments,omitempty" jsonschema_description:"First read the unread files in scope, for up to 25 s"`
	formatField
	paging
}

type findQuestion struct {
	Scope string `json:"scope,omitempty" jsonschema:"enum=all,enum=chats,enum=contacts,enum=messages,enum=files,enum=links,default=all"`
	chatRef
	messageFilter
	Senders []string        `json:"senders,omitempty" jsonschema:"maxItems=50" jsonschema_description:"Several, in place of sender"`
	Kind    domain.ChatKind `json:"kind,omitempty" jsonschema:"enum=direct,enum=group,enum=channel,enum=status"`
	Order   string          `json:"order,omitempty" jsonschema:"enum=newest,enum=oldest"`
	Without bool            `json:"without,omitempty" jsonschema_description:"Gives the chats with no hit; in one group, its members"`
	Since   string          `json:"since,omitempty" jsonschema:"maxLength=100" jsonschema_description:"An earlier result's mark (or now, to get one): gives what has arrived, been edited, deleted or reacted to since"`
	Context int             `json:"context,omitempty" jsonschema:"minimum=0,maximum=10" jsonschema_description:"Messages to add on each side of a hit, 0-10"`
}

type findResult struct {
	Period   domain.Period    `json:"period,omitzero"`
	Coverage *domain.Coverage `json:"coverage,omitempty"`
	Chats    []foundChat      `json:"chats"`
	// OnlyMine holds, for without, the chats whose only hits are the owner's.
	OnlyMine []foundChat   `json:"only_my_hits,omitempty"`
	Contacts []foundPerson `json:"contacts"`
	Messages []query.Hit   `json:"messages,omitzero"`
	lines
	matched
	*domain.UnreadFiles
	// Skipped lists the files that read_attachments could not read.
	Skipped []unreadableFiles `json:"skipped,omitempty"`
	Mark    string            `json:"mark,omitempty"`
	// The cursor continues the messages or, in their own scopes, the chats or contacts.
	pageEnd
}

func find(ctx context.Context, c mediaCall, request findRequest) (result findResult, err error) {
	request.Query, request.Since = strings.TrimSpace(request.Query), strings.TrimSpace(request.Since)
	search, err := request.search()
	if err != nil {
		return result, err
	}
	pg, err := c.page(request.widen(request.paging, request.Query, request.Context), request.findQuestion, request.defaultLimit())
	if err != nil {
		return result, err
	}
	result = findResult{Chats: []foundChat{}, Contacts: []foundPerson{}, Messages: []query.Hit{}}
	// On a later page, new readings would add hits to the earlier ones.
	if request.ReadAttachments && !pg.Continued {
		if result.Skipped, err = c.readAttachments(ctx, search.Selection); err != nil {
			return result, err
		}
	}
	if request.Without {
		err = findWithout(ctx, c.readCall, search.Selection, pg, &result)
	} else {
		err = findHits(ctx, c.readCall, search, request.formatField, pg, &result)
	}
	if err != nil {
		return result, explainCopiedTime(request.Period, err)
	}
	result.Mark = pg.Waypoint
	pg.noteNews(request, &result)
	pg.note(unreadHint(result.UnreadFiles, result.Skipped))
	pg.noteBackfill(backfillable{request.isSet(), request.Period, result.Period, result.Coverage})
	result.pageEnd = c.endPage(ctx, pg, result.Hint, result.isEmpty())
	return result, nil
}

func (request findRequest) defaultLimit() int {
	if request.Without {
		return 200
	}
	if request.Since != "" {
		return newsLimit
	}
	return 20
}

func (result *findResult) isEmpty() bool {
	return len(result.Messages)+len(result.Shown)+len(result.Chats)+len(result.OnlyMine)+len(result.Contacts) == 0
}

// findHits fills a result with what a search finds.
func findHits(ctx context.Context, c readCall, search query.Search, format formatField, pg *pager, result *findResult) error {
	err := c.Query.Find(ctx, search, &pg.Walk, func(found query.Found) {
		result.Period, result.Coverage, result.UnreadFiles = found.Period, found.Coverage, found.Unread
		if search.InMessages {
			result.addNames(found)
		}
		if found.HasNamesakes {
			pg.note("Several contacts are saved under one of the names in senders, and all are included. sender_id tells them apart.")
		}
		result.expect(pg, found.Match)
		pg.frame(result, maxFrame)
		switch {
		case search.InMessages:
			for i := range found.Hits {
				hit := &found.Hits[i].Item
				text.Shorten(&hit.Message, maxRowText)
				shortenPrevious(hit)
				shortenAll(maxContextText, hit.Before, hit.After)
			}
			if format.inLines() {
				result.Messages, result.lines = nil, foundInLines(pg, found, result.order(search.Selection, orderOf(search)))
			} else {
				result.Messages = fill(pg, found.Hits)
			}
		case search.InChats:
			result.Chats = fill(pg, chatRows(found))
		default:
			result.Contacts = fill(pg, personRows(found))
		}
	})
	result.explain(pg, result.isEmpty())
	return err
}

// search refuses a request that selects nothing, or whose fields do not go together.
func (request findRequest) search() (search query.Search, err error) {
	withNames := request.Scope == "all" && request.Cursor == "" && request.Query != "" && !request.isSet() && request.Since == ""
	search = query.Search{
		Selection: request.selection(""), Context: request.Context, Since: request.Since,
		InChats:    withNames || request.Scope == "chats",
		InPeople:   withNames || request.Scope == "contacts",
		InMessages: request.Scope != "chats" && request.Scope != "contacts",
	}
	search.Shared, search.Links = request.Scope == "files", request.Scope == "links"
	search.Senders, search.Kind, search.OldestFirst = request.Senders, request.Kind, request.Order == "oldest"
	if err := request.checkSince(); err != nil {
		return search, err
	}
	search.InOrder = request.Order != ""
	narrowed := request.isSet() || search.Since != "" || len(search.Senders)+len(search.Types) > 0 ||
		search.Sender != "" || search.Period != "" || search.Kind != "" || search.Shared || search.Links
	switch {
	case request.Query == "" && !narrowed && request.Scope != "contacts":
		return search, domain.Errorf(domain.InvalidRequest, "there is nothing to search for").
			WithHint("Give query, sender, types, period or since. To list chats, use whatsapp_list_chats.")
	case !search.InMessages && (request.Without || request.ReadAttachments):
		return search, domain.Errorf(domain.InvalidRequest, "without and read_attachments search messages, not names").WithHint("Leave out scope.")
	case search.InMessages && request.isSet():
		search.Chat, err = request.selector()
	}
	return search, err
}

func chatRows(found query.Found) []query.Listed[foundChat] {
	return convertRows(found.Chats, func(chat domain.Chat) foundChat { return foundChat{Chat: chat} })
}

func personRows(found query.Found) []query.Listed[foundPerson] {
	return convertRows(found.People, func(person domain.Person) foundPerson { return foundPerson{Person: person} })
}

// addNames adds the first few chats and contacts to a page of messages.
func (result *findResult) addNames(found query.Found) {
	few := func() *pager {
		return &pager{Walk: query.Walk{Limit: maxNames}, budget: maxFrame / 4, room: maxFrame / 4}
	}
	result.Chats = fill(few(), chatRows(found))
	result.Contacts = fill(few(), personRows(found))
	if len(result.Chats) < len(found.Chats) || len(result.Contacts) < len(found.People) {
		result.Hint = "More chats or contacts match than are shown. Search with scope chats or contacts for all of them."
	}
}
