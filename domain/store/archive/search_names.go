package archive

import (
	"slices"
	"strings"
	"sync"

	"wamcp/domain"
	"wamcp/domain/search"
)

// A word that is run together with others in a file's name, as in meuextrato.pdf, is no token. A search finds it by
// reading the names of the newest documents in its scope: many if it is for files, and otherwise few enough to stay quick.
const (
	fewNames  = 250
	manyNames = 20_000
)

// maxRuns is how many runs of letters are looked up for one word. Past it, every document is checked.
const maxRuns = 40

var documentTag = anyTag(typeTag(typeNumbers[domain.DocumentMessage]))

func namesToRead(f Filter) int {
	if f.Shared || slices.Contains(f.Types, domain.DocumentMessage) {
		return manyNames
	}
	return fewNames
}

// readNames sets p.runs from up to so many documents.
func (r *Reader) readNames(p *plan, most int) {
	if !slices.ContainsFunc(p.Terms(), (*search.Term).LooksInNames) {
		return
	}
	keys := r.candidates(matcher{expression: documentTag}, p.scope, most+1)
	if len(keys) == 0 {
		return
	}
	p.match.SkippedNames = len(keys) > most
	p.runs = r.nameCache.runsOf(r.txn, keys)
}

// nameCache holds the [search.Runs] of the documents that searches have read, by key, since reading them again would be
// a third of a search. A stored name changes or goes only with an erasure, which empties the cache.
type nameCache struct {
	mu       sync.Mutex
	erasures int64
	runs     map[int64][]string
}

// runsOf lists, in order, the runs of some documents.
func (c *nameCache) runsOf(t *txn, keys []int64) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if erasures := t.metaNumber(metaErasures); c.runs == nil || c.erasures != erasures || len(c.runs) > manyNames+fewNames {
		c.erasures, c.runs = erasures, map[int64][]string{}
	}
	if unread := slices.DeleteFunc(slices.Clone(keys), func(key int64) bool { return c.runs[key] != nil }); len(unread) > 0 {
		var key int64
		var name string
		t.each(`SELECT m.key, ifnull(m.extra ->> '$.media.name', '') FROM json_each(?) CROSS JOIN messages m ON m.key = value WHERE m.extra != ''`,
			args{t.encode(unread)}, func() { c.runs[key] = append([]string{}, search.Runs(name)...) }, &key, &name)
	}
	var runs []string
	for _, key := range keys {
		runs = append(runs, c.runs[key]...)
	}
	slices.Sort(runs)
	return slices.Compact(runs)
}

// inNames lists the runs that have a term inside them.
func inNames(term *search.Term, runs []string) (named []string) {
	for _, run := range runs {
		if !term.Forms[run] && term.IsInRun(run) {
			named = append(named, run)
		}
	}
	return named
}

// documentsNamed is an expression that finds the documents with any of some runs, and how many tokens it has.
func documentsNamed(runs []string) (expression string, tokens int) {
	if len(runs) > maxRuns {
		return documentTag, 1
	}
	return `(` + documentTag + ` AND ("` + strings.Join(runs, `" OR "`) + `"))`, len(runs) + 1
}
