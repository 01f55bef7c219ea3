package tools

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/service/query"
)

// foundChat is a chat in a result of find. Only a search for those without a hit counts its unread files.
type foundChat struct {
	domain.Chat
	Unread int `json:"unread_attachments,omitempty"`
}

// foundPerson is like [foundChat].
type foundPerson struct {
	domain.Person
	Unread int `json:"unread_attachments,omitempty"`
}

const (
	onlyMineHint = "In the chats of only_my_hits, every hit is the user's own message: the other side has sent none either."
	noHitsHint   = "The query has no hit in this scope, so everybody is listed. If that is unlikely, check its spelling and try synonyms joined by OR."
)

// findWithout fills a result with those who have no hit.
func findWithout(ctx context.Context, c readCall, selection query.Selection, pg *pager, result *findResult) error {
	return c.Query.Without(ctx, selection, &pg.Walk, func(page query.Absentees) {
		result.Period, result.Coverage, result.UnreadFiles = page.Period, page.Coverage, page.Unread
		result.noteReading(pg, page.Match)
		pg.noteReceipts(selection.Has)
		if page.NoHits {
			pg.note(noHitsHint)
		}
		if page.Match != nil && page.Match.SkippedNames {
			pg.note(oldNamesHint)
		}
		pg.frame(result, maxFrame)
		if page.ArePeople {
			result.Contacts = fill(pg, convertRows(page.Rows, func(a query.Absent) foundPerson { return foundPerson{a.Person, a.Unread} }))
			return
		}
		for i, chat := range fill(pg, convertRows(page.Rows, func(a query.Absent) foundChat { return foundChat{a.Chat, a.Unread} })) {
			if page.Rows[i].Item.OnlyMine {
				result.OnlyMine = append(result.OnlyMine, chat)
				pg.note(onlyMineHint)
			} else {
				result.Chats = append(result.Chats, chat)
			}
		}
	})
}

// convertRows changes the items of a list, and keeps their places.
func convertRows[From, To any](rows []query.Listed[From], convert func(From) To) []query.Listed[To] {
	converted := make([]query.Listed[To], len(rows))
	for i, row := range rows {
		converted[i] = query.Listed[To]{Item: convert(row.Item), Position: row.Position}
	}
	return converted
}
