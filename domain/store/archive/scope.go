package archive

import (
	"maps"
	"slices"
	"strings"

	"wamcp/domain"
)

var fileTypes = []domain.MessageType{domain.ImageMessage, domain.VideoMessage, domain.AudioMessage, domain.DocumentMessage}

// chatSet is all chats but those listed or, if only is set, just those. The zero value is every chat.
type chatSet struct {
	listed []int64
	only   bool
}

// readable is the chats of a kind, or of any given none, that r may read.
// It lists the shorter of the two sides, since each chat that is listed costs the index a lookup.
func (r *Reader) readable(kind domain.ChatKind) chatSet {
	if kind == "" {
		return chatSet{listed: slices.Sorted(maps.Keys(r.allow)), only: r.allow != nil}
	}
	const withMessages = `SELECT id FROM parties WHERE last_key > 0 AND `
	wanted := r.intColumn(withMessages+`kind = ? AND `+r.allowed("id"), kind)
	if r.allow == nil {
		if others := r.intColumn(withMessages+`kind != ?`, kind); len(others) < len(wanted) {
			return chatSet{listed: others}
		}
	}
	return chatSet{listed: wanted, only: true}
}

func (c chatSet) isAll() bool { return !c.only && len(c.listed) == 0 }

// holds is an SQL condition that column names a chat of the set.
func (c chatSet) holds(column string) string {
	switch {
	case c.isAll():
		return "1"
	case c.only:
		return column + " IN " + sqlList(c.listed)
	}
	return column + " NOT IN " + sqlList(c.listed)
}

// hits is the query for the keys that the index finds, in the order of s. It takes an expression of [selection.narrow], s.from and s.to.
func (r *Reader) hits(s selection) string {
	if progress := r.Indexing(); progress != nil { // some of the hits would look like all of them
		r.fail(domain.Errorf(domain.Indexing, "the search index is being built anew, and is %d%% done", progress.Percent).
			WithRemedy(WaitForIndex))
	}
	return `SELECT rowid AS key FROM search WHERE search MATCH ? AND rowid >= ? AND rowid < ? ORDER BY rowid` + s.direction()
}

// narrow adds the chats, senders and types of s to an FTS5 expression, which may be empty if [selection.needsIndex].
func (s selection) narrow(terms string) string {
	var clauses []string
	if terms != "" {
		clauses = append(clauses, "("+terms+")")
	}
	if s.chat != nobody {
		clauses = append(clauses, anyTag(chatTag(s.chat)))
	} else if s.among.only {
		clauses = append(clauses, anyTag(mapped(s.among.listed, chatTag)...))
	}
	if len(s.senders) > 0 {
		clauses = append(clauses, anyTag(mapped(s.senders, senderTag)...))
	}
	if len(s.Types) > 0 {
		clauses = append(clauses, anyTag(typeTags(s.Types)...))
	}
	if s.Shared {
		clauses = append(clauses, anyTag(append(typeTags(fileTypes), linkTag)...))
	}
	if s.Links {
		clauses = append(clauses, anyTag(linkTag))
	}
	expression := strings.Join(clauses, " AND ")
	if !s.among.only && !s.among.isAll() {
		return "(" + expression + ") NOT " + anyTag(mapped(s.among.listed, chatTag)...)
	}
	return expression
}

func typeTags(types []domain.MessageType) []string {
	return mapped(types, func(kind domain.MessageType) string { return typeTag(typeNumbers[kind]) })
}
