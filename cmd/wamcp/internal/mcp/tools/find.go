package tools

import (
	"context"
	"strings"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

var findTool = define(spec{
	name: "whatsapp_find", title: "Search", scope: readScope, annotations: readsArchive,
	description: "Searches chats, contacts and messages, across all chats unless one is named. Messages come newest first, 20 by default. " +
		"query may be left out when has, sender, types, kind or period narrow the search. Scope files lists shared files and links; scope links only links. " +
		"Boletos, Pix and NF-e come as a message's documents, with amounts. For who sent a comprovante and of how much, " +
		"make one call with has [pix_receipt], period and read_attachments: most have no caption.",
}, usesMedia, find)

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
	Skipped []skippedGroup `json:"skipped,omitempty"`
	Mark    string         `json:"mark,omitempty"`
	// The cursor continues the messages or, in their own scopes, the chats or contacts.
	pageEnd
}

func find(ctx context.Context, c mediaCall, request findRequest) (result findResult, err error) {
	request.Query, request.Since = strings.TrimSpace(request.Query), strings.TrimSpace(request.Since)
	search, err := request.search()
	if err != nil {
		return result, err
	}
	pg, err := c.page(request.widen(request.widenForPapers(), request.Query, request.Context), request.findQuestion, request.defaultLimit())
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

func (result *findResult) isEmpty() bool {
	return len(result.Messages)+len(result.Shown)+len(result.Chats)+len(result.OnlyMine)+len(result.Contacts) == 0
}
