package archive

import (
	"cmp"
	"context"
	"strconv"

	"wamcp/domain"
)

// Names in meta.
const (
	// metaIndexEdition is the [indexEdition] of the entries in the index.
	metaIndexEdition = "index_edition"
	// While the index is being built, metaIndexed counts the messages passed, and metaIndexedThrough is the key of the last.
	metaIndexed        = "indexed"
	metaIndexedThrough = "indexed_through"
)

// buildBatch is how many messages are indexed in one transaction.
const buildBatch = 20_000

// checkEdition empties the index if it is of another [indexEdition].
func (w *writer) checkEdition() {
	if w.meta(metaIndexEdition) != indexEdition {
		w.emptyIndex()
	}
}

// emptyIndex overwrites the whole index. Messages that come or change from now on enter it as usual.
func (w *writer) emptyIndex() {
	w.exec(`INSERT INTO search (search) VALUES ('delete-all')`)
	w.endMerging()
	w.setMeta(metaIndexEdition, indexEdition)
	w.setMeta(metaIndexed, "0")
	w.setMeta(metaIndexedThrough, "-1")
}

// buildIndex indexes the next messages that the index lacks, and reports whether there are more.
func (w *writer) buildIndex() (more bool) {
	w.checkEdition()
	if w.meta(metaIndexed) == "" {
		return false
	}
	after := w.metaNumber(metaIndexedThrough)
	var count, last int64
	w.one(`SELECT count(*), ifnull(max(key), 0) FROM (SELECT key FROM messages WHERE key > ? ORDER BY key LIMIT ?)`, args{after, buildBatch}, &count, &last)
	w.dropEarlierQuotes(after, last)
	w.flushIndex()
	w.addEntries(w.entries(`entry_sources WHERE key > ? AND key <= ? AND NOT `+isIndexed+` ORDER BY key`, after, last))
	if count < buildBatch {
		w.exec(`DELETE FROM meta WHERE name IN (?, ?)`, metaIndexed, metaIndexedThrough)
		return false
	}
	w.setMeta(metaIndexed, strconv.FormatInt(w.metaNumber(metaIndexed)+count, 10))
	w.setMeta(metaIndexedThrough, strconv.FormatInt(last, 10))
	return true
}

// BuildIndex completes the search index, and calls report with the percentage done on the way.
// Each step is committed, so whichever process calls it next goes on from there.
func (a *Archive) BuildIndex(ctx context.Context, report func(percent int)) error {
	if progress, err := Query(ctx, a, Unrestricted, (*Reader).Indexing); err != nil || progress == nil {
		return err
	}
	return a.inSteps(ctx, func(w *writer) bool {
		more := w.buildIndex()
		report(cmp.Or(w.Indexing(), &domain.IndexProgress{Percent: 100}).Percent)
		return more
	})
}

// Indexing is the progress of building the search index, or nil once it is complete.
func (t *txn) Indexing() *domain.IndexProgress {
	if t.meta(metaIndexed) == "" {
		return nil
	}
	total := max(t.messageCount(), 1)
	return &domain.IndexProgress{Percent: int(min(99, 100*t.metaNumber(metaIndexed)/total))}
}

func (t *txn) messageCount() int64 {
	return t.number(`SELECT sum(messages) FROM parties WHERE last_key > 0`)
}

// requireIndex fails the read while the index is incomplete, since some of the hits would look like all of them.
func (r *Reader) requireIndex() {
	if progress := r.Indexing(); progress != nil {
		r.fail(domain.Errorf(domain.Indexing, "the search index is being built anew, and is %d%% done", progress.Percent).
			WithRemedy(WaitForIndex))
	}
}
