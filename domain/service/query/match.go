package query

import (
	"cmp"
	"slices"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// Match says how a query was read. Like a page's coverage, it is complete only once the page has been taken.
type Match = archive.Match

// limitRanked keeps the best of hits that were ranked, and only then puts them in the order of time, if that was asked for.
func (sel Selection) limitRanked(page *archive.Page, limit int) {
	if page.Match == nil || !page.Match.Some {
		return
	}
	if len(page.Messages) > limit {
		page.Messages, page.Match.HasMore = page.Messages[:limit], true
	}
	if !sel.InOrder {
		return
	}
	slices.SortFunc(page.Messages, func(a, b archive.Listed[domain.Message]) int { return cmp.Compare(b.Key, a.Key) })
	if sel.OldestFirst {
		slices.Reverse(page.Messages)
	}
}

// endMatch completes a page's Match. Ranked hits have no next page, since any new message can change their order.
func (w *Walk) endMatch(r *archive.Reader, page archive.Page) {
	if page.Match == nil {
		return
	}
	page.Match.Spellings = r.Spellings(page.Match, page.Messages[:w.Taken])
	if page.Match.Some && w.Next != nil {
		w.Next, page.Match.HasMore = nil, true
	}
}
