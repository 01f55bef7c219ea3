package archive

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/papers"
	"wamcp/domain/search"
)

// newsQuery checks changed messages against a query one by one, since the index knows neither the order of arrival nor earlier wordings.
type newsQuery struct {
	*search.Query
	traits         []domain.Trait
	checked, bytes int
}

// isSpent reports whether one call has read all that it may.
func (q *newsQuery) isSpent() bool { return q.checked >= maxChecked || q.bytes >= maxCheckedBytes }

// mayMatch reports whether m has the query, had it before an edit, or cannot be searched. A reader goes on past m
// and will not see it again, so a deletion, a placeholder and an unread file all count.
func (r *Reader) mayMatch(q *newsQuery, m *row, previous string) bool {
	hasWords := q.Literal != "" || len(q.Clauses) > 0
	if !hasWords && len(q.traits) == 0 || m.isErased() || m.flags.has(flagMissing) {
		return true
	}
	if slices.ContainsFunc(fileTypes, m.is) && r.exists(`SELECT 1 FROM messages m WHERE key = ? AND `+isUnread, m.key) {
		return true
	}
	if len(q.traits) > 0 {
		content := r.contentOf(m)
		q.bytes += len(content.Text) + len(content.Transcript) + len(previous)
		hasTrait := papers.Has(content, q.traits) || papers.Has(papers.Content{Text: previous}, q.traits)
		if !hasTrait || !hasWords {
			return hasTrait
		}
	}
	if q.Literal != "" {
		return strings.Contains(r.ShowText(m.text), q.Literal) || strings.Contains(previous, q.Literal)
	}
	text, size := r.textAt(m.key)
	q.checked, q.bytes = q.checked+1, q.bytes+size+len(previous)
	whole := matcher{required: q.Clauses, excluded: q.Excluded}
	return whole.accepts(text) || previous != "" && whole.accepts(search.NewText(previous, ""))
}
