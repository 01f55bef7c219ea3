package archive

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file reads the index's vocabulary from its pages, as index_erase.go does. The table search_terms would give the same
// terms, but it counts the messages of each one that it passes, which takes tens of milliseconds beside a common word.
//
// The vocabulary is that of every chat, and may have words that are gone. It can spare a search work, but nothing of it may be shown.

// maxTermPages bounds one reading of the vocabulary.
const maxTermPages = 4000

// termRange is the terms from its first to its second.
type termRange [2]string

func startingWith(start string) termRange { return termRange{start, start + "\U0010FFFF"} }

// pagesOfRanges is the start of a query on the rows i of search_idx under which the terms of some ranges, ?2, lie in some segments, ?1.
// It files only the pages on which a term starts, so the long lists of common words are skipped.
// Without MATERIALIZED, SQLite would parse the ranges again for each segment.
const pagesOfRanges = `WITH r (first, last) AS MATERIALIZED (
		SELECT CAST('` + wordPrefix + `' || (value ->> 0) AS BLOB), CAST('` + wordPrefix + `' || (value ->> 1) AS BLOB) FROM json_each(?2)),
	i AS (SELECT segid, term, pgno / 2 AS page FROM json_each(?1) s CROSS JOIN r CROSS JOIN search_idx
		WHERE segid = s.value AND term <= r.last AND term >= ifnull((SELECT max(term) FROM search_idx WHERE segid = s.value AND term <= r.first), x'')) `

// segmentList is the IDs of the index's segments, in JSON.
func (t *txn) segmentList() string {
	return t.encode(append([]int64{}, mapped(slices.Concat(t.indexLevels()...), func(s segment) int64 { return s.id })...))
}

// eachTerm visits the terms of some ranges, maybe several times, and others near them. It reports whether it reached them all.
// A term is valid only during its visit.
func (t *txn) eachTerm(ranges []termRange, visit func(term []byte)) (complete bool) {
	var page []byte
	pages := 0
	t.each(pagesOfRanges+`SELECT block FROM search_data WHERE id IN (SELECT (segid << ?3) + page FROM i) LIMIT ?4`,
		args{t.segmentList(), t.encode(ranges), pageBits, maxTermPages}, func() {
			pages++
			t.termsOfPage(page, visit)
		}, &page)
	return pages < maxTermPages
}

// termsOfPage visits the terms that start on a page. Its footer has their offsets, and each but the first continues a start of the one before.
func (t *txn) termsOfPage(page []byte, visit func(term []byte)) {
	if len(page) < 4 {
		return
	}
	footer := blobReader{t, page}
	footer.take(int64(binary.BigEndian.Uint16(page[2:])))
	var term []byte
	for offset := int64(0); len(footer.rest) > 0 && t.err == nil; {
		isFirst := offset == 0
		offset += footer.number()
		body, before := blobReader{t, page}, blobReader{t, term}
		body.take(offset)
		if !isFirst {
			term = before.take(body.number())
		}
		term = append(term, body.take(body.number())...)
		if len(term) > 0 && term[0] == wordPrefix[0] {
			visit(term[1:])
		}
	}
}

// rangeStart is how many letters the tokens share that are looked for in one range.
const rangeStart = 4

// missingTokens tells which of some tokens the index surely lacks. Outside ASCII, it may fold a letter otherwise than the caller did.
func (t *txn) missingTokens(tokens []string) map[string]bool {
	missing := make(map[string]bool, len(tokens))
	var ranges []termRange
	for _, token := range slices.Sorted(slices.Values(tokens)) {
		if missing[token] || len(token) != utf8.RuneCountInString(token) {
			continue
		}
		missing[token] = true
		if last := len(ranges) - 1; last >= 0 && len(token) >= rangeStart && strings.HasPrefix(ranges[last][0], token[:rangeStart]) {
			ranges[last][1] = token
		} else {
			ranges = append(ranges, termRange{token, token})
		}
	}
	if len(ranges) == 0 || !t.eachTerm(ranges, func(term []byte) { delete(missing, string(term)) }) {
		return nil
	}
	return missing
}

// fillsPages reports whether the terms with a start, and the lists of their messages, take more than so many pages of the index.
func (t *txn) fillsPages(start string, most int64) bool {
	var page []byte
	var untilNext, total int64
	// Only the first page of a segment can lack such a term, so twice as many pages are enough to tell.
	t.each(pagesOfRanges+`SELECT block, ifnull((SELECT pgno / 2 FROM search_idx WHERE segid = i.segid AND term > i.term ORDER BY term LIMIT 1) - page, 1)
		FROM i CROSS JOIN search_data ON id = (segid << ?3) + page LIMIT ?4`,
		args{t.segmentList(), t.encode([]termRange{startingWith(start)}), pageBits, 2 * most}, func() {
			var pages int64
			t.termsOfPage(page, func(term []byte) {
				// The pages up to the next term hold the list of this page's last.
				if pages = min(pages, 1); bytes.HasPrefix(term, []byte(start)) {
					pages = untilNext
				}
			})
			total += pages
		}, &page, &untilNext)
	return total > most
}
