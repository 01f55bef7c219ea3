package tools

import (
	"strings"

	"wamcp/domain/search"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

const (
	someHint = "No message has every word, so these have only some. Read them before you rely on them, and try synonyms."
	bestHint = "Only the best are given, and there is no next page: raise limit or narrow the search."
	typoHint = "The words in corrected are nowhere in this scope, so similar ones were searched. Check that they mean the same."
	moreHint = "The search stopped before the end. Go on with next_cursor, or narrow it."
	noneHint = "No message has that, in any form. Try synonyms joined by OR, a wider scope, or the start of a word with a star, such as pag*."

	literalHint   = "The query has no word or number, so it was searched as it stands. To search for words, give some, as in: bolo OR torta -brigadeiro."
	openQuoteHint = `A quotation mark has no pair, and was ignored. For an exact phrase, close it: "nota fiscal".`
	oldNamesHint  = "Names of files that run words together, such as meuextrato.pdf, were searched only in the newest documents. " +
		"For older ones, use scope files or a period."
)

// matchRoom is what a page keeps free for forms, and for the hints that are added once its rows are chosen.
const (
	formsRoom = 200
	maxAbsent = 60
	matchRoom = formsRoom + 400
)

// matched is the fields of a result that say how its query was read.
type matched struct {
	// Match is all if each hit has every word, and some if none had and the hits were ranked.
	Match string `json:"match,omitempty" jsonschema:"enum=all,enum=some"`
	// Forms are the first of the other spellings by which this page's hits were found.
	Forms     []string            `json:"forms,omitempty"`
	Corrected []search.Correction `json:"corrected,omitempty"`

	match *query.Match
}

// noteReading tells where a query was not taken as it was typed. match is nil if there is no query.
func (m *matched) noteReading(pg *pager, match *query.Match) {
	if match == nil {
		return
	}
	m.Corrected = match.Corrections
	switch {
	case pg.Continued:
	case match.IsLiteral:
		pg.note(literalHint)
	case match.OpenQuote:
		pg.note(openQuoteHint)
	}
	if len(m.Corrected) > 0 {
		pg.note(typoHint)
	}
}

// expect comes before a page is filled with hits, and [matched.explain] after the service has returned.
func (m *matched) expect(pg *pager, match *query.Match) {
	m.noteReading(pg, match)
	if m.match = match; match != nil {
		pg.budget -= matchRoom
		pg.room -= matchRoom
	}
}

func (m *matched) explain(pg *pager, isEmpty bool) {
	if m.match == nil {
		return
	}
	room := formsRoom
	for _, form := range m.match.Spellings {
		if size := len(form) + len(`"",`); size <= room {
			m.Forms, room = append(m.Forms, form), room-size
		}
	}
	switch {
	case m.match.NoQuery:
	case m.match.Some:
		m.Match = "some"
		pg.note(someHint)
		if absent := strings.Join(m.match.Absent, ", "); absent != "" {
			pg.note("None of them has: " + text.Excerpt(absent, maxAbsent) + ".")
		}
	case pg.Taken > 0:
		m.Match = "all"
	case isEmpty && pg.Next == nil && !pg.Continued && !m.match.IsLiteral:
		pg.note(noneHint)
	}
	switch {
	case m.match.HasMore:
		pg.note(bestHint)
	case m.match.StoppedEarly:
		pg.note(moreHint)
	case m.match.SkippedNames && pg.Next == nil:
		pg.note(oldNamesHint)
	}
}

// order says how a transcript's hits are sorted, given how they would be if they were not ranked.
func (m *matched) order(selection query.Selection, unranked string) string {
	if m.match != nil && m.match.Some && !selection.InOrder {
		return "Best match first"
	}
	return unranked
}
