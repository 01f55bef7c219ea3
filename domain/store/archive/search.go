package archive

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/search"
)

// One call reads at most so many messages, and so much of their text, to check what the index cannot tell.
const (
	maxChecked      = 5000
	maxCheckedBytes = 2 << 20
)

// Match says how a query was read, and what its hits have of it.
type Match struct {
	// Some is set if no message has all the words, and the hits were ranked by some. HasMore says that there are others, no better.
	Some, HasMore bool
	// Absent has, with Some, the typed words that none of the hits has.
	Absent      []string
	Corrections []search.Correction
	// Spellings is left for the caller to set from [Reader.Spellings], once it knows which hits it shows.
	Spellings []string
	// IsLiteral and OpenQuote are those of [search.Query].
	IsLiteral, OpenQuote bool
	// NoQuery is set if the search is only for [Filter.Has].
	NoQuery bool
	// StoppedEarly is set if the page is short because it read all that one call may.
	StoppedEarly bool
	// SkippedNames is set if the scope has more documents than were looked at for words inside their names.
	SkippedNames bool

	query *search.Query
}

// matcher finds messages in two steps. The index gives those of an expression, and their texts settle what it left open.
type matcher struct {
	// expression may be empty if [selection.needsIndex] or [Filter.Has] is set. The messages of any of unless are left out.
	expression string
	unless     []string
	required   []search.Clause
	excluded   []*search.Term
}

// except leaves out the messages of an expression.
func (m matcher) except(expression string) matcher {
	m.unless = append(slices.Clip(m.unless), expression)
	return m
}

func (m matcher) needsText() bool { return len(m.required)+len(m.excluded) > 0 }

func (m matcher) accepts(text *search.Text) bool {
	return !slices.ContainsFunc(m.required, func(c search.Clause) bool { return !c.IsIn(text) }) && !search.Clause(m.excluded).IsIn(text)
}

// rowsMatching lets the index do all the filtering and ordering, so that it stops after s.Limit hits.
func (r *Reader) rowsMatching(expression string, s selection) []row {
	return r.rowsAt(r.candidates(matcher{expression: expression}, s, s.Limit), s)
}

// candidates lists the first keys of s that the index gives for m.
func (r *Reader) candidates(m matcher, s selection, limit int) []int64 {
	defer r.interruptibly()()
	if m.expression == "" && len(m.unless) == 0 && len(s.Has) > 0 && !s.needsIndex() {
		return r.intColumn(`SELECT key FROM `+r.pageOf(s), s.from, s.to, limit)
	}
	expression := s.narrow(m.expression)
	if len(m.unless) > 0 {
		expression = "(" + expression + ") NOT (" + strings.Join(m.unless, " OR ") + ")"
	}
	return r.intColumn(r.hits(s)+` LIMIT ?`, expression, s.from, s.to, limit)
}

func (r *Reader) rowsAt(keys []int64, s selection) []row {
	if len(keys) == 0 {
		return nil
	}
	return r.rows(`messages m WHERE m.key IN (SELECT value FROM json_each(?)) ORDER BY m.key`+s.direction(), r.encode(keys))
}

// keysOf lists up to s.Limit of the messages that m finds. resume is the last key that it checked, if it gave up before the end.
func (r *Reader) keysOf(m matcher, s selection) (keys []int64, resume int64) {
	checked, bytes := 0, 0
	sieve := traitSieve{traits: s.Has}
	for batch := s.Limit; ; batch = min(4*batch, maxChecked) {
		candidates := r.candidates(m, s, batch)
		sieve.load(r.txn, candidates)
		for _, key := range candidates {
			isHit := sieve.passes(r.txn, key) && !r.hasEnded(&row{key: key})
			if isHit && m.needsText() {
				text, size := r.textAt(key)
				isHit, checked, bytes = m.accepts(text), checked+1, bytes+size
			}
			if isHit {
				keys = append(keys, key)
			}
			switch {
			case len(keys) == s.Limit:
				return keys, 0
			case checked == maxChecked || bytes >= maxCheckedBytes || sieve.isSpent():
				return keys, key
			case s.OldestFirst:
				s.from = key + 1
			default:
				s.to = key
			}
		}
		if len(candidates) < batch || batch == 0 {
			return keys, 0
		}
	}
}

// lacks reports whether s is known to have no message that m finds.
func (r *Reader) lacks(m matcher, s selection) bool {
	s.Limit = 1
	keys, resume := r.keysOf(m, s)
	return len(keys) == 0 && resume == 0
}

// has reports whether s has a message that m finds, and fails the transaction if that would take too long to tell.
func (r *Reader) has(m matcher, s selection) bool {
	s.Limit = 1
	keys, resume := r.keysOf(m, s)
	if resume != 0 && len(keys) == 0 {
		r.fail(domain.Errorf(domain.TooLarge, "too many messages would have to be read for this query").WithHint("Narrow the period, or add a word."))
	}
	return len(keys) > 0
}

// textAt is what a search sees of a message, and its size in bytes.
func (t *txn) textAt(key int64) (text *search.Text, size int) {
	var m row
	var transcript string
	t.one(`SELECT text, extra, transcript FROM entry_sources WHERE key = ?`, args{key}, &m.text, &m.extra, &transcript)
	details := t.extraOf(&m).Details
	own, ofFile, fileName := searchedText(&m, &details, transcript)
	return search.NewText(strings.Join([]string{own, ofFile}, "\n"), fileName), len(own) + len(ofFile)
}

// Spellings lists how some hits write the words of their query, where that is not as they were typed.
// It reads them from the hits because the index's vocabulary also has the words of chats that may not be read.
func (r *Reader) Spellings(match *Match, hits []Listed[domain.Message]) (all []string) {
	if !match.query.HasOtherSpellings() {
		return nil
	}
	for i, bytes := 0, 0; i < len(hits) && bytes < maxCheckedBytes/8; i++ {
		text, size := r.textAt(hits[i].Key)
		bytes += size
		for _, spelling := range match.query.OtherSpellings(text) {
			if !slices.Contains(all, spelling) {
				all = append(all, spelling)
			}
		}
	}
	return all
}
