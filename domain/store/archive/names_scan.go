package archive

import (
	"strings"

	"wamcp/domain/names"
)

// nameLookups is what a [Reader] remembers of its searches for names.
type nameLookups struct {
	// folded has a line for each party with a name, once one has been sought.
	folded string
	// These are the last call of [Reader.mayFit], since chats and people are searched in turn.
	spoken           *names.Spoken
	selector, mayFit string
	// taken has the names that stood for selectors which were only near them.
	taken []string
}

// mayFit reads a selector as people say it, and is [Reader.withName] for the names that may fit it.
func (r *Reader) mayFit(selector string) (*names.Spoken, string) {
	l := &r.lookups
	if l.spoken == nil || l.selector != selector {
		l.spoken, l.selector = names.NewSpoken(selector), selector
		l.mayFit = r.withName(l.spoken.MayFit)
	}
	return l.spoken, l.mayFit
}

// withName lists the parties, readable or not, whose folded name fits, as a JSON array for [isAmongIDs].
// It is "" if there is none. Names are compared here and not in SQL, since the column has only part of the folding.
func (r *Reader) withName(fits func(folded string) bool) string {
	if r.lookups.folded == "" { // in one piece, which is far quicker than by rows; a folded name has no line break
		r.one(`SELECT ifnull(group_concat(id || ' ' || folded, char(10)), '') FROM parties WHERE folded > ''`, nil, &r.lookups.folded)
	}
	var ids []string
	for line := range strings.SplitSeq(r.lookups.folded, "\n") {
		if id, folded, found := strings.Cut(line, " "); found && fits(folded) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return ""
	}
	return "[" + strings.Join(ids, ",") + "]"
}

// isAmongIDs is a condition on parties, whose parameter is a result of [Reader.withName].
const isAmongIDs = `id IN (SELECT value FROM json_each(?))`

// byName lists the parties whose folded name fits and for which a condition holds, most recently active first.
func (r *Reader) byName(fits func(folded string) bool, condition string) []*party {
	ids := r.withName(fits)
	if ids == "" {
		return nil
	}
	return r.loadParties(isAmongIDs+` AND `+condition, ids)
}
