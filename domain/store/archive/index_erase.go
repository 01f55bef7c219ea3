package archive

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
)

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

// The rest of this file knows how FTS5 lays out search_data and search_idx, which is described at the top of SQLite's fts5_index.c.
const (
	structureID = 10
	// A page's ID is that of its segment above these bits, and its number below.
	pageBits = 37
	// wordPrefix starts every term that is not a two-letter prefix.
	wordPrefix = "0"
)

// removeLeftovers removes what secure-delete leaves of the entries that it has just erased.
func (w *writer) removeLeftovers(erased []entry) {
	// A merge under way keeps the pages of a segment that it has used up, where no deletion looks.
	for _, s := range slices.Concat(w.indexLevels()...) {
		if s.lastPage == 0 {
			w.exec(`DELETE FROM search_data WHERE id >= ? AND id < ?`, s.id<<pageBits, (s.id+1)<<pageBits)
			w.exec(`DELETE FROM search_idx WHERE segid = ?`, s.id)
		}
	}
	// Each page is filed under the start, or the whole, of the term that was its first when it was written.
	var k pageKey
	for _, key := range collect(w.txn, `SELECT segid, term, pgno / 2 FROM search_idx WHERE term IN (SELECT unhex(value) FROM json_each(?))`,
		args{w.encode(w.startsOfTerms(erased))}, &k, &k.segment, &k.term, &k.page) {
		w.renewPageKey(key)
	}
}

// pageKey is a row of search_idx: the term under which a page is filed.
type pageKey struct {
	segment, page int64
	term          []byte
}

// renewPageKey files a page under its present first term, unless that starts with its key.
func (w *writer) renewPageKey(key pageKey) {
	var page []byte
	w.one(`SELECT block FROM search_data WHERE id = ?`, args{key.segment<<pageBits | key.page}, &page)
	switch term := w.firstTerm(page); {
	case term == nil: // a merge under way has taken the page
		w.exec(`DELETE FROM search_idx WHERE segid = ? AND term = ?`, key.segment, key.term)
	case !bytes.HasPrefix(term, key.term):
		w.exec(`UPDATE search_idx SET term = ? WHERE segid = ? AND term = ?`, term, key.segment, key.term)
	}
}

// startsOfTerms lists, in hexadecimal, every start of every term that FTS5 makes of some entries.
func (w *writer) startsOfTerms(entries []entry) []string {
	for _, e := range entries {
		w.exec(`INSERT INTO erased_text (rowid, words) VALUES (?, ?)`, e.key, e.words+" "+e.parts)
	}
	starts := map[string]bool{}
	for _, term := range column[string](w.txn, `SELECT term FROM erased_terms`) {
		for end := range min(len(term), longestPageKey) {
			starts[hex.EncodeToString([]byte(wordPrefix+term[:end+1]))] = true
		}
		starts[hex.EncodeToString([]byte(wordPrefix+term))] = true
	}
	w.exec(`INSERT INTO erased_text (erased_text) VALUES ('delete-all')`)
	return slices.AppendSeq([]string{}, maps.Keys(starts))
}

// longestPageKey bounds the work for a giant word. A longer key that is not a whole term needs two terms with so long a common start.
const longestPageKey = 256

// firstTerm is nil for a page that is missing or has no term.
func (t *txn) firstTerm(page []byte) []byte {
	if len(page) < 4 {
		return nil
	}
	footer := blobReader{t, page}
	footer.take(int64(binary.BigEndian.Uint16(page[2:])))
	if len(footer.rest) == 0 {
		return nil
	}
	body := blobReader{t, page}
	body.take(footer.number())
	return body.take(body.number())
}

// segment is one of the sorted runs that make up the index.
type segment struct{ id, lastPage int64 }

// indexLevels lists the segments of each level, the newest level first.
func (t *txn) indexLevels() (levels [][]segment) {
	structure := blobReader{txn: t}
	t.one(`SELECT block FROM search_data WHERE id = ?`, args{structureID}, &structure.rest)
	structure.take(4) // the version of the settings
	count := structure.number()
	structure.number() // segments in all
	structure.number() // pages written
	for ; count > 0 && t.err == nil; count-- {
		var level []segment
		structure.number() // segments being merged
		for n := structure.number(); n > 0 && t.err == nil; n-- {
			id := structure.number()
			structure.number() // its first page
			level = append(level, segment{id, structure.number()})
		}
		levels = append(levels, level)
	}
	return levels
}

// blobReader reads one of FTS5's blobs from its start, and fails the transaction if it ends too soon.
type blobReader struct {
	txn  *txn
	rest []byte
}

func (r *blobReader) take(length int64) []byte {
	if length < 0 || length > int64(len(r.rest)) {
		r.txn.fail(errors.New("the search index is damaged"))
		return nil
	}
	taken := r.rest[:length]
	r.rest = r.rest[length:]
	return taken
}

// number reads seven bits from each byte, the highest first, until a byte lacks its eighth.
func (r *blobReader) number() (n int64) {
	for {
		next := r.take(1)
		if next == nil {
			return 0
		}
		n = n<<7 | int64(next[0]&0x7F)
		if next[0] < 0x80 {
			return n
		}
	}
}
