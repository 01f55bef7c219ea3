package archive

import "context"

// FTS5's secure-delete edits the pages of the index in place, which takes milliseconds for each message. Large deletions
// therefore only write delete markers, which contain the deleted words, and a merge of the whole index then drops both.

// Names in meta. metaMergeDue is set while there are delete markers that no merge has begun to remove.
const (
	metaMergeDue   = "index_merge_due"
	metaMergeBegun = "index_merge_begun"
)

// mergePages is how much of the index is rewritten in one transaction.
const mergePages = 2000

// chooseErasure switches to delete markers if merging the index costs less than erasing count messages in place.
func (w *writer) chooseErasure(count int) {
	if w.erasesInPlace() {
		if count <= 100 || int64(count) <= w.messageCount()/2000 {
			return
		}
		w.exec(`INSERT INTO search (search, rank) VALUES ('secure-delete', 0)`)
	}
	w.setMeta(metaMergeDue, "1")
}

// erasesInPlace is false until the delete markers have been merged away. Erasing an entry in place could uncover an older one that it hides.
func (t *txn) erasesInPlace() bool { return t.meta(metaMergeDue) == "" && t.meta(metaMergeBegun) == "" }

func (w *writer) endMerging() {
	w.exec(`DELETE FROM meta WHERE name IN (?, ?)`, metaMergeDue, metaMergeBegun)
	w.exec(`INSERT INTO search (search, rank) VALUES ('secure-delete', 1)`)
}

// MergeIndex rewrites the index without its delete markers and the entries that they hide, if there are any.
func (a *Archive) MergeIndex(ctx context.Context) error {
	if clean, err := Inspect(ctx, a, Bookkeeping.erasesInPlace); err != nil || clean {
		return err
	}
	return a.inSteps(ctx, func(w *writer) (more bool) {
		switch {
		case w.meta(metaMergeBegun) != "":
			w.continueMerge()
		case w.meta(metaMergeDue) != "":
			w.beginMerge()
		}
		w.noteErasure()
		return !w.erasesInPlace()
	})
}

func (w *writer) beginMerge() {
	w.exec(`UPDATE meta SET name = ? WHERE name = ?`, metaMergeBegun, metaMergeDue)
	w.exec(`INSERT INTO search (search, rank) VALUES ('merge', ?)`, -mergePages) // a negative size asks for all segments
	// FTS5 drops delete markers only in a merge into its last level. When most of the archive has gone, it may pick another.
	if levels := w.indexLevels(); len(levels) > 0 && len(levels[len(levels)-1]) == 0 {
		w.emptyIndex()
		w.buildIndex()
		return
	}
	w.continueMerge()
}

func (w *writer) continueMerge() {
	before := w.number(`SELECT total_changes()`)
	w.exec(`INSERT INTO search (search, rank) VALUES ('merge', ?)`, mergePages)
	switch {
	case w.number(`SELECT total_changes()`)-before >= 2: // FTS5's sign that it found work
	case w.meta(metaMergeDue) == "":
		w.endMerging()
	default:
		w.exec(`DELETE FROM meta WHERE name = ?`, metaMergeBegun)
	}
}
