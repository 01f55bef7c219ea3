package archive

import (
	"cmp"
	"slices"

	"wamcp/domain/search"
)

// FTS5's own ranking scores every match, and weighs words by their counts in all chats, hidden ones too. So the ranking is done here:
// roughly from the newest messages of each word, and then exactly from the texts of the best of those.
const (
	// maxRankedClauses is how many of a query's words count, and maxRankedKeys how many messages they give in all.
	maxRankedClauses = 24
	maxRankedKeys    = 30_000
	// shortlist is the least number of texts that are scored.
	shortlist = 150
)

// ranking is the work of [Reader.rank].
type ranking struct {
	// binding are the clauses that every hit meets, and optional those by which it is ranked.
	binding, optional []search.Clause
	weights           []float64
	scores            map[int64]float64
	// unmet are the optional clauses that no hit meets.
	unmet []search.Clause
	// isCut is set once some messages that have a word are left out.
	isCut bool
}

// rank lists the s.Limit messages that best meet some of the clauses of p, best first.
// Quotations and exclusions still bind, and a hit has one of the query's identifiers if it has any.
func (r *Reader) rank(p *plan, s selection) []row {
	k := ranking{scores: map[int64]float64{}}
	room := maxTokens
	for _, clause := range p.Clauses {
		if tokens := p.lookupOfAny(clause).tokens; clause.Binds() {
			k.binding = append(k.binding, clause)
		} else if len(k.optional) < maxRankedClauses && tokens <= room {
			k.optional, room = append(k.optional, clause), room-tokens
		}
	}
	if len(k.optional) == 0 || len(p.Clauses) == 1 {
		return nil
	}
	if identifiers := p.Identifiers(); len(identifiers) > 0 {
		k.binding = append(k.binding, identifiers)
	}
	r.scoreRoughly(p, &k, s.Limit)
	keys := r.scoreExactly(p, &k, max(shortlist, s.Limit))
	if len(keys) == 0 {
		return nil
	}
	p.match.Some, p.match.HasMore = true, k.isCut || len(keys) > s.Limit
	rows := r.rowsAt(keys[:min(len(keys), s.Limit)], s)
	slices.SortFunc(rows, func(a, b row) int { return k.compare(a.key, b.key) })
	for _, clause := range k.unmet {
		p.match.Absent = append(p.match.Absent, clause[0].Typed)
	}
	return rows
}

// compare puts the better message first, and of two as good the newer.
func (k *ranking) compare(a, b int64) int {
	return cmp.Or(cmp.Compare(k.scores[b], k.scores[a]), cmp.Compare(b, a))
}

// scoreRoughly weighs each optional clause, and credits the messages that the index gives for it.
func (r *Reader) scoreRoughly(p *plan, k *ranking, limit int) {
	with := func(clauses ...search.Clause) matcher { return p.matcher(slices.Concat(k.binding, clauses)) }
	credit := func(keys []int64, weight float64) {
		for _, key := range keys {
			k.scores[key] += weight
		}
	}
	share, all := maxRankedKeys/max(len(k.optional), 3), r.messagesIn(p.scope)
	var rare search.Clause
	unread := map[int]int64{} // for each clause with more than its share, the oldest key that was read
	for i, clause := range k.optional {
		keys := r.candidates(with(clause), p.scope, share)
		k.weights = append(k.weights, search.Weight(len(keys), all))
		credit(keys, k.weights[i])
		if len(keys) == share {
			unread[i], k.isCut = keys[share-1], true
		} else if len(keys) > 0 {
			rare = append(rare, clause...)
		}
	}
	// An old message with a rare word gets the credit for its common ones too.
	for i, clause := range k.optional {
		if older := p.scope; unread[i] != 0 && len(rare) > 0 {
			older.to = unread[i]
			credit(r.candidates(with(clause, rare), older, share), k.weights[i])
		}
	}
	if bound := with(); bound.expression != "" {
		credit(r.candidates(bound, p.scope, limit+1), 0)
	}
}

// scoreExactly reads the texts of so many of the best messages, and lists those that are hits, best first.
func (r *Reader) scoreExactly(p *plan, k *ranking, count int) (hits []int64) {
	type scored struct {
		key   int64
		score float64
	}
	rough := make([]scored, 0, len(k.scores))
	for key, score := range k.scores {
		rough = append(rough, scored{key, score})
	}
	slices.SortFunc(rough, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.key, a.key)) })
	bound := matcher{required: k.binding, excluded: p.Excluded}
	bytes := 0
	sieve := traitSieve{traits: p.scope.Has}
	sieve.load(r.txn, mapped(rough[:min(len(rough), maxChecked)], func(m scored) int64 { return m.key }))
	k.unmet = slices.Clone(k.optional)
	for i, m := range rough {
		if len(hits) == count || i == maxChecked || bytes >= maxCheckedBytes {
			k.isCut = true
			break
		}
		text, size := r.textAt(m.key)
		bytes += size
		k.scores[m.key] = search.Score(text, k.optional, k.weights)
		if (k.scores[m.key] > 0 || len(k.binding) > 0) && bound.accepts(text) && sieve.passes(r.txn, m.key) && !r.hasEnded(&row{key: m.key}) {
			hits = append(hits, m.key)
			k.unmet = slices.DeleteFunc(k.unmet, func(c search.Clause) bool { return c.IsIn(text) })
		}
	}
	slices.SortFunc(hits, k.compare)
	return hits
}

// messagesIn counts the messages of the chats of s, whatever their time.
func (r *Reader) messagesIn(s selection) int {
	chats := s.among.holds("id")
	if s.chat != nobody {
		chats = idIs("id", s.chat)
	}
	return int(r.number(`SELECT sum(messages) FROM parties WHERE last_key > 0 AND ` + chats))
}
