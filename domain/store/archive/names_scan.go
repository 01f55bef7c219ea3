package archive

import (
	"strings"
	"sync"
	"sync/atomic"

	"wamcp/domain/names"
)

// nameList has the folded name of every party that has one, readable or not.
// Names are compared in Go and not in SQL, since the column has only part of the folding.
type nameList struct {
	// rows is what the rest was made from.
	rows        string
	ids, folded []string
	directory   func() *names.Directory
}

// lastNameList saves analysing the names for every search. It is used only by a reader that sees the very same rows.
var lastNameList atomic.Pointer[nameList]

// nameLookups is what a [Reader] remembers of its searches for names.
type nameLookups struct {
	list *nameList
	// These are the last call of [Reader.mayFit], since chats and people are searched in turn.
	spoken           *names.Spoken
	selector, mayFit string
	// taken has the names that stood for selectors which were only near them.
	taken []string
}

func (r *Reader) nameList() *nameList {
	if r.lookups.list != nil {
		return r.lookups.list
	}
	var rows string // in one piece, which is far quicker than one by one; a folded name has no line break
	r.one(`SELECT ifnull(group_concat(id || ' ' || folded, char(10)), '') FROM parties WHERE folded > ''`, nil, &rows)
	list := lastNameList.Load()
	if list == nil || list.rows != rows {
		list = &nameList{rows: rows}
		for line := range strings.SplitSeq(rows, "\n") {
			if id, folded, found := strings.Cut(line, " "); found {
				list.ids, list.folded = append(list.ids, id), append(list.folded, folded)
			}
		}
		list.directory = sync.OnceValue(func() *names.Directory { return names.NewDirectory(list.folded) })
		lastNameList.Store(list)
	}
	r.lookups.list = list
	return list
}

// isAmongIDs is a condition on parties, whose parameter is a result of [nameList.idsAt].
const isAmongIDs = `id IN (SELECT value FROM json_each(?))`

// idsAt is a JSON array of the parties at some indexes, or "" for none.
func (l *nameList) idsAt(indexes []int) string {
	if len(indexes) == 0 {
		return ""
	}
	return "[" + strings.Join(mapped(indexes, func(i int) string { return l.ids[i] }), ",") + "]"
}

// mayFit reads a selector as people say it, and gives [nameList.idsAt] for the names that may fit it.
func (r *Reader) mayFit(selector string) (*names.Spoken, string) {
	l, list := &r.lookups, r.nameList()
	if l.spoken == nil || l.selector != selector {
		l.spoken, l.selector = names.NewSpoken(selector), selector
		l.mayFit = list.idsAt(list.directory().MayFit(l.spoken))
	}
	return l.spoken, l.mayFit
}

// byName lists the parties whose folded name fits and for which a condition holds, most recently active first.
func (r *Reader) byName(fits func(folded string) bool, condition string) []*party {
	list := r.nameList()
	var found []int
	for i, folded := range list.folded {
		if fits(folded) {
			found = append(found, i)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return r.loadParties(isAmongIDs+` AND `+condition, list.idsAt(found))
}
