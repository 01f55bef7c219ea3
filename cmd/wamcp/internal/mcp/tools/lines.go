package tools

import (
	"reflect"
	"sort"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

// maxLines is more messages than a page holds, so that a page in lines ends where its budget does.
const maxLines = 500

// formatField chooses how messages are shown. It is no part of a question, so a cursor serves both formats.
type formatField struct {
	Format string `json:"format,omitempty" jsonschema:"enum=rows,enum=lines,default=rows"`
}

func (f formatField) inLines() bool { return f.Format == "lines" }

// widen gives a request for lines that has no limit a whole page. context is how many messages come on each side of a hit.
// A search for words keeps its default, or ranking would fill the page with poor matches.
func (f formatField) widen(p paging, words string, context int) paging {
	if f.inLines() && p.Limit == 0 && words == "" {
		p.Limit = maxLines / (1 + 2*context)
	}
	return p
}

// lines stands in a result for its messages.
type lines struct {
	Text *string `json:"text,omitempty"`
	// Shown is the messages in Text, where [contentOf] finds them.
	Shown []domain.Message `json:"-"`
}

// How a transcript says which way it runs.
const (
	newestFirst = "Newest first"
	oldestFirst = "Oldest first"
)

func direction(isOldestFirst bool) string {
	if isOldestFirst {
		return oldestFirst
	}
	return newestFirst
}

// fillLines is [fill] for a transcript. order says how the hits are sorted.
//
// What a line takes depends on the others, since a day, a chat or a quoted message is spelt out once.
// So it is whole transcripts that are measured.
func fillLines(pg *pager, listed []query.Listed[query.Hit], members query.Members, order string) lines {
	hits := make([]query.Hit, min(len(listed), pg.Limit))
	for i := range hits {
		hits[i] = listed[i].Item
	}
	if len(hits) == 0 {
		pg.Taken = 0
		return lines{Text: new("")}
	}
	names := namesOf(members, hits)
	fits := func(n, room int) bool { return sizeOf(writeLines(hits[:n], names, order)) <= room }
	for _, c := range cuts {
		if fits(1, pg.room) {
			break
		}
		if c.apply(reflect.ValueOf(&hits[0])) {
			pg.note(cutHint)
		}
	}
	pg.Taken = len(hits)
	if !fits(pg.Taken, pg.budget) {
		pg.Taken = 1 + sort.Search(len(hits)-1, func(more int) bool { return !fits(more+2, pg.budget) })
	}
	if pg.Taken < len(listed) {
		pg.Next = &listed[pg.Taken-1].Position
	}
	hits = hits[:pg.Taken]
	return lines{Text: new(writeLines(hits, names, order)), Shown: messagesOf(hits)}
}

// messagesOf lists hits with the messages around them.
func messagesOf(hits []query.Hit) (all []domain.Message) {
	for _, hit := range hits {
		all = append(append(append(all, hit.Before...), hit.Message), hit.After...)
	}
	return all
}

// foundInLines writes the hits of a search.
func foundInLines(pg *pager, found query.Found, order string) lines {
	var chats []domain.ChatID
	seen := map[domain.ChatID]bool{}
	for _, hit := range found.Hits {
		if id := hit.Item.ChatID; !seen[id] {
			seen[id], chats = true, append(chats, id)
		}
	}
	return fillLines(pg, found.Hits, found.MembersOf(chats), order)
}

// pageInLines writes a page of one chat.
func pageInLines(pg *pager, page query.MessagePage, order string) lines {
	hits := make([]query.Listed[query.Hit], len(page.Messages))
	for i, m := range page.Messages {
		hits[i] = query.Listed[query.Hit]{Item: query.Hit{Message: m.Item}, Position: m.Position}
	}
	return fillLines(pg, hits, page.MembersOf([]domain.ChatID{page.Chat.ID}), order)
}
